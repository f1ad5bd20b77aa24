#include "live/filled_ring.hpp"

#include <sys/timerfd.h>

#include <algorithm>

#include "capture/ports/ring_slot.hpp"

namespace baleen::bench {
namespace {

// The kernel's layout.
constexpr u32 first_slot = 48;
constexpr u32 frame_offset = 86;
u32 slot_size_of(Bytes frame) { return round_up(frame_offset + frame.size(), 8U); }

u32 size_to_hold(const std::vector<Bytes>& frames) {
  u64 size = first_slot;
  for (const Bytes frame : frames) {
    if (slot_size_of(frame) >= BlockRing::block_size - first_slot) throw Error("a frame is larger than a block");
    if (size % BlockRing::block_size + slot_size_of(frame) >= BlockRing::block_size)
      size = round_up<u64>(size, BlockRing::block_size) + first_slot;
    size += slot_size_of(frame);
  }
  if (size >= max_u32 - BlockRing::block_size) throw Error("a ring holds under 4 GiB; take more queues");
  return round_up<u64>(size, BlockRing::block_size);
}

tpacket_hdr_v1& block_header(Span<u8> ring, u32 block) {
  return reinterpret_cast<tpacket_block_desc*>(&ring[block * BlockRing::block_size])->hdr.bh1;
}

}  // namespace

FilledRing::FilledRing(const Schedule::Share& share)
    : memory_{size_to_hold(share.frames), "fill a ring"},
      timer_{checked(timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK), "make a timer")},
      frames_{share.frames.size()} {
  for (u32 next = 0; next < frames_;) {
    const u32 block = block_ends_us_.size();
    const u32 first = next;
    for (u32 at = first_slot; next < frames_ && at + slot_size_of(share.frames[next]) < BlockRing::block_size; ++next) {
      const Bytes frame = share.frames[next];
      const auto time_us = static_cast<u64>(share.seconds[next] * 1e6);
      u8* slot = &memory()[block * BlockRing::block_size + at];
      *reinterpret_cast<tpacket3_hdr*>(slot) = {slot_size_of(frame),
                                                static_cast<u32>(time_us / microseconds_per_second),
                                                static_cast<u32>(time_us % microseconds_per_second * 1000),
                                                frame.size(),
                                                frame.size(),
                                                TP_STATUS_USER,
                                                frame_offset};
      std::ranges::copy(frame, slot + frame_offset);
      at += slot_size_of(frame);
    }
    block_header(memory(), block) = {TP_STATUS_KERNEL, next - first, first_slot};
    block_ends_us_.push_back(share.seconds[next - 1] * 1e6);
    longest_block_us_ = std::max(longest_block_us_, block_ends_us_.back() - share.seconds[first] * 1e6);
  }
}

void FilledRing::rewind(double gbps, u64 start_us) {
  gbps_ = gbps;
  start_us_ = last_release_us_ = start_us;
  blocks_ = {memory(), ethernet_link};
  handed_over_ = 0;
  frames_left_ = frames_;
  delays_.assign(microseconds_per_second, 0);
}

u32 FilledRing::receive(std::span<Held> places) {
  for (const u64 now_us = wall_clock_us(); handed_over_ < block_ends_us_.size(); ++handed_over_) {
    if (const u64 due_us = on_clock(block_ends_us_[handed_over_]); due_us > now_us) {
      const itimerspec due{{},
                           {static_cast<i64>(due_us / microseconds_per_second),
                            static_cast<i64>(due_us % microseconds_per_second * 1000)}};
      timerfd_settime(*timer_, TFD_TIMER_ABSTIME, &due, nullptr);
      break;
    }
    block_header(memory(), handed_over_).block_status = TP_STATUS_USER;
  }
  const u32 count = blocks_.receive(places);
  for (Held& held : places.first(count)) held.record.time_us = on_clock(static_cast<double>(held.record.time_us));
  return count;
}

u32 FilledRing::release(std::span<const Held> frames) {
  blocks_.release(frames);
  last_release_us_ = wall_clock_us();
  for (const Held& held : frames) ++delays_[lesser(last_release_us_ - held.record.time_us, delays_.size() - 1)];
  __atomic_fetch_sub(&frames_left_, frames.size(), __ATOMIC_RELEASE);
  return 0;
}

// As a share of a ring of the usual size.
double FilledRing::fill() const { return blocks_.fill() * memory().size() / (64 * mib); }

}  // namespace baleen::bench
