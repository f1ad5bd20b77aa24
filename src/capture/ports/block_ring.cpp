#include "capture/ports/block_ring.hpp"

#include "capture/ports/ring_slot.hpp"
#include "capture/ports/sockets.hpp"

namespace baleen {
namespace {

tpacket_hdr_v1& header_of(u8* block) { return reinterpret_cast<tpacket_block_desc*>(block)->hdr.bh1; }

}  // namespace

// A frame's token says whether it is the last of its block.
u32 BlockRing::receive(std::span<Held> places) {
  u32 count = 0;
  while (count < places.size()) {
    if (frames_left_ == 0) {
      tpacket_hdr_v1& header = header_of(block(opened_));
      if (opened_ - freed_ == blocks() || (load_shared(header.block_status) & TP_STATUS_USER) == 0) break;
      next_ = block(opened_++) + header.offset_to_first_pkt;
      frames_left_ = header.num_pkts;
      free_empty_blocks();
      continue;
    }
    auto& slot = *reinterpret_cast<tpacket3_hdr*>(next_);
    next_ += slot.tp_next_offset;
    places[count++] = {record_in_slot(slot, link_type_, slot.hv1.tp_vlan_tpid, slot.hv1.tp_vlan_tci),
                       --frames_left_ == 0 ? 1U : 0U};
  }
  return count;
}

void BlockRing::release(std::span<const Held> frames) {
  for (const Held& frame : frames) {
    if (frame.token == 0) continue;
    store_shared(header_of(block(freed_++)).block_status, TP_STATUS_KERNEL);
    free_empty_blocks();
  }
}

// Older kernels hand a block over when its time is up, even if nothing came.
void BlockRing::free_empty_blocks() {
  while (freed_ < opened_ && header_of(block(freed_)).num_pkts == 0)
    store_shared(header_of(block(freed_++)).block_status, TP_STATUS_KERNEL);
}

}  // namespace baleen
