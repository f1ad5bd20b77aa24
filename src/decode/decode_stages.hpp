#pragma once

#include "decode/decode.hpp"
#include "decode/icmp_quote.hpp"
#include "exec/stage.hpp"

namespace baleen {

// Gives values whose running maximum is the clock.
struct ReadClocks {
  static constexpr const char* name = "decode: clock";
  Span<const Record> records;
  u32 earlier_clock;
  u64 earlier_time_us;
  Span<u32> seconds;

  BALEEN_HD void operator()(u32 i) const {
    seconds[i] = greater(earlier_clock,
                         second_of(lesser(records[i].time_us, i == 0 ? earlier_time_us : records[i - 1].time_us)));
  }
};

struct DecodePackets {
  static constexpr const char* name = "decode";
  Span<const Record> records;
  Span<const u32> clocks;
  u64 first_number;
  u32 interfaces;  // a packet's number tells by its remainder which one it came by
  DecodeSettings settings;
  u32 lanes;
  Span<Packet> packets;
  Span<u64> labels;  // the lane above the index; `lanes` for a packet that all take, and one more for none
  Tally tally;
  Span<const u64> numbers;  // if they do not run on from the first

  void warm(u32 i) const { prefetch_start(records[i].frame.first(128)); }

  BALEEN_HD void operator()(u32 i) const {
    Packet packet = undecoded(i);
    decode_layers(packet, settings);
    store(i, packet);
  }

  BALEEN_HD Packet undecoded(u32 i) const {
    const Record& record = records[i];
    Packet packet;
    packet.frame = record.frame.data();
    packet.frame_size = record.frame.size();
    packet.wire_size = record.wire_size;
    packet.link_type = record.link_type;
    packet.time_us = record.time_us;
    packet.number = !numbers.empty() ? numbers[i] : (first_number + i) * interfaces + record.interface;
    packet.clock = clocks[i];
    return packet;
  }

  BALEEN_HD void store(u32 i, const Packet& packet) const {
    store_whole(&packets[i], packet);
    const u32 lane = packet.is_wrapped() ? lanes : lesser(owning_lane(packet, lanes, settings.shard), lanes + 1);
    labels[i] = u64{lane} << 32 | i;
    if (lane > lanes || (lane == lanes && settings.shard.index != 0)) return;  // another shard counts it
    tally.add(Counter::bytes, packet.frame_size);
    count_faults(packet, tally);
  }
};

// For the sample that decides whether to validate. Otherwise a tunnel is opened only by the lanes.
struct CountBadChecksums {
  static constexpr const char* name = "decode: sample";
  Span<const Packet> packets;
  DecodeSettings settings;
  u64* count;

  BALEEN_HD void operator()(u32 i) const {
    Packet packet = packets[i];
    while (packet.is_tunnel) packet = open_tunnel(packet, settings.tunnels);
    if (has_bad_checksum(packet, settings.checksums)) add_to(count, 1);
  }
};

}  // namespace baleen
