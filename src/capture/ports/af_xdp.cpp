#include "capture/ports/af_xdp.hpp"

#include <linux/if_xdp.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <thread>

#include "capture/ports/ring_slot.hpp"
#include "capture/ports/xdp_steering.hpp"

namespace baleen {
namespace {

// One of a socket's four rings, from the side that this process is on.
template <class Entry>
class XdpRing {
 public:
  XdpRing() = default;
  XdpRing(const Descriptor& socket, u64 page_offset, const xdp_ring_offset& layout, u32 size)
      : pages_{static_cast<u32>(layout.desc + size * sizeof(Entry)), "map a ring of AF_XDP", socket, page_offset},
        producer_{reinterpret_cast<u32*>(&pages_.bytes()[layout.producer])},
        consumer_{reinterpret_cast<u32*>(&pages_.bytes()[layout.consumer])},
        entries_{reinterpret_cast<Entry*>(&pages_.bytes()[layout.desc]), size} {}

  u32 size() const { return load_shared(*producer_) - load_shared(*consumer_); }

  // Each ring has room for all the chunks that can be in it.
  void push(const Entry& entry) {
    entries_[*producer_ % entries_.size()] = entry;
    store_shared(*producer_, *producer_ + 1);
  }

  Entry pop() {
    const Entry entry = entries_[*consumer_ % entries_.size()];
    store_shared(*consumer_, *consumer_ + 1);
    return entry;
  }

 private:
  Mapping pages_;
  u32* producer_ = nullptr;
  u32* consumer_ = nullptr;
  Span<Entry> entries_;
};

// Its memory has chunks to receive in, and then some to send from. Frames are copied to those, so that the first ones
// keep their order, and whole stretches of them can go to a GPU.
class XdpQueue final : public PacketQueue {
 public:
  XdpQueue(const PortSettings& port, const NetworkInterface& interface, u32 queue)
      : name_{interface.name},
        chunk_size_{interface.mtu + frame_overhead <= 2 * kib ? 2 * kib : 4 * kib},
        chunks_{std::bit_ceil(std::clamp(port.ring_packets != 0 ? port.ring_packets : 16 * kib, 64U, 256 * kib))} {
    const std::string action = "set up AF_XDP on " + name_;
    if (!interface.is_ethernet || interface.mtu + frame_overhead > chunk_size_)
      throw Error("cannot " + action + ": it takes Ethernet, with an MTU of at most " + std::to_string(largest_mtu));
    socket_ = Descriptor{checked(socket(AF_XDP, SOCK_RAW | SOCK_CLOEXEC, 0), action + ", which takes root")};
    memory_ = {(chunks_ + sending_chunks) * chunk_size_, action};
    xdp_umem_reg region;
    std::memset(&region, 0, sizeof region);  // newer kernels read its padding
    region.addr = reinterpret_cast<std::uintptr_t>(memory().data());
    region.len = memory().size();
    region.chunk_size = chunk_size_;
    set_option(socket_, SOL_XDP, XDP_UMEM_REG, region, action);
    for (const int ring : {XDP_UMEM_FILL_RING, XDP_RX_RING}) set_option(socket_, SOL_XDP, ring, chunks_, action);
    for (const int ring : {XDP_UMEM_COMPLETION_RING, XDP_TX_RING})
      set_option(socket_, SOL_XDP, ring, sending_chunks, action);
    const auto layout = get_option<xdp_mmap_offsets>(socket_, SOL_XDP, XDP_MMAP_OFFSETS, action);
    empty_ = {socket_, XDP_UMEM_PGOFF_FILL_RING, layout.fr, chunks_};
    filled_ = {socket_, XDP_PGOFF_RX_RING, layout.rx, chunks_};
    to_send_ = {socket_, XDP_PGOFF_TX_RING, layout.tx, sending_chunks};
    sent_ = {socket_, XDP_UMEM_PGOFF_COMPLETION_RING, layout.cr, sending_chunks};
    for (u32 i = 0; i < sending_chunks; ++i) spare_.push_back(u64{chunks_ + i} * chunk_size_);
    // Drivers that do not copy take their buffers when the socket is bound.
    for (u32 chunk = 0; chunk < chunks_; ++chunk) empty_.push(u64{chunk} * chunk_size_);
    bind_queue({AF_XDP, 0, static_cast<u32>(interface.index), queue}, action);
    copies_ = (get_option<xdp_options>(socket_, SOL_XDP, XDP_OPTIONS, action).flags & XDP_OPTIONS_ZEROCOPY) == 0;
  }

  void hold(std::shared_ptr<const void> steering) { steering_ = std::move(steering); }
  void forward_to(XdpQueue& other) { other_ = &other; }

  Span<u8> memory() const override { return memory_.bytes(); }
  int descriptor() const override { return *socket_; }

  void start() override {
    for (u32 stale = filled_.size(); stale > 0; --stale) empty_.push(filled_.pop().addr / chunk_size_ * chunk_size_);
    drops_before_start_ = kernel_drops();
  }

  // A socket that is given no chunks back soon takes nothing, even before the last one lets the program go.
  void stop() override { steering_.reset(); }

  u32 receive(std::span<Held> places) override {
    const auto count = static_cast<u32>(lesser<size_t>(filled_.size(), places.size()));
    const u64 now_us = count == 0 ? 0 : wall_clock_us();
    for (Held& place : places.first(count)) {
      const xdp_desc frame = filled_.pop();
      place = {{memory().slice(frame.addr, frame.len), now_us, frame.len, ethernet_link}, static_cast<u32>(frame.addr)};
    }
    held_ += count;
    return count;
  }

  u32 release(std::span<const Held> frames) override {
    const u32 unsent = other_ == nullptr ? 0 : other_->transmit(frames);
    for (const Held& frame : steering_ ? frames : frames.first(0)) empty_.push(frame.token - frame.token % chunk_size_);
    held_ -= frames.size();
    return unsent;
  }

  double fill() const override { return static_cast<double>(held_) / chunks_; }

  u64 kernel_drops() override {
    const auto counts = get_option<xdp_statistics>(socket_, SOL_XDP, XDP_STATISTICS, "count drops on " + name_);
    return counts.rx_dropped + counts.rx_invalid_descs + counts.rx_ring_full - drops_before_start_;
  }

 private:
  static constexpr u32 frame_overhead = 256 + 22;  // the kernel's headroom, and Ethernet with two tags
  static constexpr u32 largest_mtu = 4 * kib - frame_overhead;
  static constexpr u32 sending_chunks = 2 * kib;

  // The kernel frees a queue a moment after its last socket has closed, which a restart would run into.
  void bind_queue(const sockaddr_xdp& address, const std::string& action) const {
    for (u32 tries = 0; tries < 100; ++tries) {
      if (bind(*socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
      if (errno != EBUSY) break;
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    bind_to(socket_, address, action);
  }

  // Without zero copy, one call has the kernel send only a few.
  void flush() {
    for (u32 waiting = to_send_.size(); waiting > 0;) {
      if (sendto(*socket_, nullptr, 0, MSG_DONTWAIT, nullptr, 0) < 0 && errno == EBUSY) ++refused_;
      const u32 before = std::exchange(waiting, to_send_.size());
      if (waiting == before) break;
    }
    while (sent_.size() > 0) spare_.push_back(sent_.pop());
  }

  // A card sends at its link's pace. One that has stalled is to lose frames, and not to hold up the sensor for good.
  template <class Done>
  bool flush_until(const Done& is_done) {
    using Clock = std::chrono::steady_clock;
    for (Clock::time_point progressed = Clock::now(); Clock::now() - progressed < std::chrono::milliseconds{10};) {
      const size_t spare = spare_.size();
      flush();
      if (is_done()) return true;
      if (spare_.size() > spare) progressed = Clock::now();
      std::this_thread::yield();
    }
    return false;
  }

  u32 transmit(std::span<const Held> frames) {
    const std::scoped_lock lock{sending_};
    bool moves = true;
    for (const Held& held : frames) {
      if (held.is_blocked) continue;
      const Record& record = held.record;
      if (spare_.empty() && moves) moves = flush_until([&] { return !spare_.empty(); });
      if (spare_.empty() || record.frame.size() > chunk_size_) {
        ++refused_;
        continue;
      }
      std::memcpy(&memory()[spare_.back()], record.frame.data(), record.frame.size());
      to_send_.push({spare_.back(), record.frame.size()});
      spare_.pop_back();
    }
    // In copy mode, what is left in the ring stays there until the next call.
    flush_until([&] { return !moves || !copies_ || to_send_.size() == 0; });
    return std::exchange(refused_, 0);
  }

  std::string name_;
  u32 chunk_size_;
  u32 chunks_;
  Mapping memory_;
  Descriptor socket_;
  XdpRing<u64> empty_;
  XdpRing<xdp_desc> filled_;
  std::shared_ptr<const void> steering_;
  XdpQueue* other_ = nullptr;
  u64 held_ = 0;
  u64 drops_before_start_ = 0;

  std::mutex sending_;  // the other interface may have more queues
  XdpRing<xdp_desc> to_send_;
  XdpRing<u64> sent_;
  std::vector<u64> spare_;
  bool copies_ = true;
  u32 refused_ = 0;
};

}  // namespace

PacketQueues open_af_xdp(const PortSettings& port, const NetworkInterface& interface) {
  PacketQueues queues;
  std::vector<int> sockets;
  for (u32 queue = 0; queue < interface.receive_queues; ++queue)
    sockets.push_back(queues.emplace_back(std::make_unique<XdpQueue>(port, interface, queue))->descriptor());
  const auto steering = std::make_shared<std::pair<XdpSteering, Descriptor>>(XdpSteering{interface, sockets},
                                                                             open_packet_socket(interface));
  if (port.promiscuous) interface.make_promiscuous(steering->second);
  for (const auto& queue : queues) static_cast<XdpQueue&>(*queue).hold(steering);
  return queues;
}

void forward_af_xdp(PacketQueues& from, PacketQueues& to) {
  for (size_t i = 0; i < from.size(); ++i)
    static_cast<XdpQueue&>(*from[i]).forward_to(static_cast<XdpQueue&>(*to[i % to.size()]));
}

}  // namespace baleen
