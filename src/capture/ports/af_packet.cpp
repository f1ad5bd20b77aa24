#include "capture/ports/af_packet.hpp"

#include <arpa/inet.h>
#include <linux/filter.h>
#include <linux/if_ether.h>
#include <net/if_arp.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "capture/ports/block_ring.hpp"
#include "capture/ports/ring_slot.hpp"

namespace baleen {
namespace {

using Program = std::vector<FrameFilter::Instruction>;

constexpr FrameFilter::Instruction refuse_frame{BPF_RET | BPF_K, 0, 0, 0};
constexpr u32 largest_ring = gib;

// Loopback shows each frame twice, as sent and as received, and an inline sensor would see its own.
Program kernel_program(const FrameFilter& filter, bool is_inline) {
  Program program{{BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<u32>(SKF_AD_OFF + SKF_AD_PKTTYPE)},
                  {BPF_JMP | BPF_JEQ | BPF_K, 0, 3, PACKET_OUTGOING},
                  {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<u32>(SKF_AD_OFF + SKF_AD_HATYPE)},
                  {BPF_JMP | BPF_JEQ | BPF_K, 0, static_cast<u8>(is_inline ? 0 : 1), ARPHRD_LOOPBACK},
                  refuse_frame};
  program.insert(program.end(), filter.program().begin(), filter.program().end());
  if (filter.empty()) program.push_back({BPF_RET | BPF_K, 0, 0, max_u32});
  return program;
}

// What the two kinds of ring share. All are bound and in their group from the first, but refuse frames until started.
class PacketSocket : public PacketQueue {
 public:
  Span<u8> memory() const override { return ring_.bytes(); }
  int descriptor() const override { return *socket_; }
  void start() override { attach(program_); }
  void stop() override { attach({refuse_frame}); }

  u64 kernel_drops() override {
    add_up_statistics();
    return drops_;
  }

  // The first has the kernel find a group that no other process has.
  u32 join(std::optional<u32> group, Fanout fanout) {
    static constexpr u32 modes[] = {PACKET_FANOUT_HASH, PACKET_FANOUT_CPU, PACKET_FANOUT_QM};
    const u32 fresh = (modes[static_cast<size_t>(fanout)] | PACKET_FANOUT_FLAG_UNIQUEID) << 16;
    set_option(socket_, SOL_PACKET, PACKET_FANOUT, group.value_or(fresh), "share " + name_);
    return get_option<u32>(socket_, SOL_PACKET, PACKET_FANOUT, "share " + name_);
  }

 protected:
  PacketSocket(const PortSettings& port, const NetworkInterface& interface, Program program, tpacket_versions version,
               const tpacket_req3& shape)
      : name_{interface.name}, socket_{open_packet_socket(interface)}, program_{std::move(program)} {
    const std::string action = "set up a ring for " + name_;
    set_option(socket_, SOL_PACKET, PACKET_VERSION, int{version}, action);
    set_option(socket_, SOL_PACKET, PACKET_RESERVE, vlan_tag_size, action);
    set_option(socket_, SOL_PACKET, PACKET_RX_RING, shape, action);
    ring_ = {shape.tp_block_size * shape.tp_block_nr, action, socket_};
    attach(program_);  // to hear now if the kernel will not have it
    attach({refuse_frame});
    bind_to(socket_, sockaddr_ll{AF_PACKET, htons(ETH_P_ALL), interface.index}, "listen on " + name_);
    if (port.promiscuous) interface.make_promiscuous(socket_);
  }

  static tpacket_req3 shape_of(u64 size, u32 slot_size, u32 block_ms) {
    const u32 blocks = std::clamp<u64>(size, 8 * BlockRing::block_size, largest_ring) / BlockRing::block_size;
    return {BlockRing::block_size, blocks, slot_size, blocks * (BlockRing::block_size / slot_size), block_ms};
  }

  u64 frames_taken() {
    add_up_statistics();
    return taken_;
  }

 private:
  // Reading them sets them back.
  void add_up_statistics() {
    const auto fresh = get_option<tpacket_stats>(socket_, SOL_PACKET, PACKET_STATISTICS, "count drops");
    drops_ += fresh.tp_drops;
    taken_ += fresh.tp_packets - fresh.tp_drops;
  }

  void attach(Program program) const {
    const sock_fprog whole{static_cast<u16>(program.size()), reinterpret_cast<sock_filter*>(program.data())};
    set_option(socket_, SOL_SOCKET, SO_ATTACH_FILTER, whole, "filter " + name_);
  }

  std::string name_;
  Descriptor socket_;
  Program program_;
  Mapping ring_;
  u64 drops_ = 0;
  u64 taken_ = 0;
};

class BlockQueue final : public PacketSocket {
 public:
  BlockQueue(const PortSettings& port, const NetworkInterface& interface, const FrameFilter& filter, u32 block_ms)
      : PacketSocket{port, interface, kernel_program(filter, false), TPACKET_V3,
                     shape_of(port.ring_packets != 0 ? u64{port.ring_packets} * 2 * kib : 64 * mib, 2 * kib, block_ms)},
        blocks_{memory(), interface.is_ethernet ? ethernet_link : raw_ip_link},
        block_ms_{block_ms} {}

  // The kernel's timer may have to fire twice, and goes by ticks of up to 10 ms.
  u64 delay_us() const override { return (2 * block_ms_ + 10) * 1000; }
  bool is_owed_frames() override { return received_ < frames_taken(); }
  u32 receive(std::span<Held> places) override {
    const u32 count = blocks_.receive(places);
    received_ += count;
    return count;
  }
  u32 release(std::span<const Held> frames) override {
    blocks_.release(frames);
    return 0;
  }
  double fill() const override { return blocks_.fill(); }

 private:
  BlockRing blocks_;
  u32 block_ms_;
  u64 received_ = 0;
};

class SlotQueue final : public PacketSocket {
 public:
  SlotQueue(const PortSettings& port, const NetworkInterface& interface, const NetworkInterface& other)
      : PacketSocket{port, interface, kernel_program({}, true), TPACKET_V2,
                     shape_of(port.ring_packets != 0 ? u64{port.ring_packets} * slot_size_for(interface) : 32 * mib,
                              slot_size_for(interface), 0)},
        slot_size_{slot_size_for(interface)},
        sender_{other} {}

  u32 receive(std::span<Held> places) override {
    u32 count = 0;
    for (; count < places.size() && received_ - released_ < slots(); ++received_) {
      tpacket2_hdr& header = slot(received_);
      if ((load_shared(header.tp_status) & TP_STATUS_USER) == 0) break;
      places[count++] = {record_in_slot(header, ethernet_link, header.tp_vlan_tpid, header.tp_vlan_tci)};
    }
    return count;
  }

  u32 release(std::span<const Held> frames) override {
    u32 cut = 0;
    leaving_.clear();
    for (const Held& held : frames) {
      if (held.is_blocked) continue;
      if (held.record.frame.size() < held.record.wire_size) {
        ++cut;
      } else {
        leaving_.push_back(held.record.frame);
      }
    }
    const u32 unsent = sender_.send(leaving_);
    for (size_t i = 0; i < frames.size(); ++i) store_shared(slot(released_++).tp_status, TP_STATUS_KERNEL);
    return cut + unsent;
  }

  double fill() const override { return static_cast<double>(received_ - released_) / slots(); }

 private:
  // With room for the slot's header, Ethernet's, and tags.
  static u32 slot_size_for(const NetworkInterface& interface) {
    return lesser(std::bit_ceil(interface.mtu + 128), BlockRing::block_size);
  }
  u32 slots() const { return memory().size() / slot_size_; }
  tpacket2_hdr& slot(u64 number) const {
    return *reinterpret_cast<tpacket2_hdr*>(&memory()[number % slots() * slot_size_]);
  }

  u32 slot_size_;
  FrameSender sender_;
  std::vector<Bytes> leaving_;
  u64 received_ = 0;
  u64 released_ = 0;
};

template <class Queue, class... Arguments>
PacketQueues open_group(const PortSettings& port, const Arguments&... arguments) {
  PacketQueues queues;
  for (std::optional<u32> group; queues.size() < port.queues;) {
    auto queue = std::make_unique<Queue>(port, arguments...);
    if (port.queues > 1) group = queue->join(group, port.fanout);
    queues.push_back(std::move(queue));
  }
  return queues;
}

}  // namespace

PacketQueues open_passive_af_packet(const PortSettings& port, const NetworkInterface& interface,
                                    const FrameFilter& filter, u32 block_ms) {
  return open_group<BlockQueue>(port, interface, filter, block_ms);
}

PacketQueues open_inline_af_packet(const PortSettings& port, const NetworkInterface& interface,
                                   const NetworkInterface& other) {
  return open_group<SlotQueue>(port, interface, other);
}

}  // namespace baleen
