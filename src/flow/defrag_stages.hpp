#pragma once

#include "decode/decode.hpp"
#include "flow/assembler.hpp"
#include "flow/flow_table.hpp"

namespace baleen {

// Apart from the size, these come from the fragment at offset 0.
struct DatagramRecord {
  u32 payload_size = 0;  // 0 until the last fragment has come
  u32 header_size = 0;   // from the frame's start; 0 until the first fragment has come
  u16 ip_offset = 0;
  u16 next_header_at = 0;
  u16 link_type = 0;
  u8 protocol = 0;
  BALEEN_FILL_TO(u64);
};

struct TrackedDatagram {
  DatagramRecord record;
  u32 deadline = no_deadline;
};

struct CompletedDatagram {
  DatagramRecord record;
  const Stream* stream;
  u64 position;
  u32 fragment;  // the one that completed it, as an index into the list of fragments
};

struct FindFragments {
  static constexpr const char* name = "defrag: find";
  Span<const Packet* const> packets;
  bool in_tunnels;
  List<u64> places;

  BALEEN_HD void operator()(u32 i) const {
    if (packets[i]->layer == Layer::fragment && (packets[i]->ends.depth > 0) == in_tunnels) places.push(i);
  }
};

struct PickPackets {
  static constexpr const char* name = "defrag: pick";
  Span<const Packet* const> packets;
  Span<const u64> places;
  Span<const Packet*> picked;

  BALEEN_HD void operator()(u32 i) const { picked[i] = packets[static_cast<u32>(places[i])]; }
};

// The first fragment's headers are held like a segment that ends where the payload starts. Overlaps go to the fragment
// with the lower offset, and then to the earlier one.
struct AssembleDatagrams {
  static constexpr const char* name = "defrag: assemble";
  static constexpr u32 largest_datagram = 65535;
  u32 timeout;
  Groups groups;
  Span<const u32> deadlines;
  Span<const DatagramRecord> records;
  Assembly assembly;
  Span<TrackedDatagram> tracked;
  List<CompletedDatagram> completed;
  Span<bool> overlaps;  // by fragment
  Tally tally;

  BALEEN_HD void operator()(u32 group) const {
    const FlowId id = groups.flows[group];
    const Span<const Packet* const> fragments = groups.packets_of(group);
    Stream* stream = assembly.streams.reserve(1);
    Assembler assembler;
    if (!assembler.open(assembly, stream, id, 2 * fragments.size())) return;

    TrackedDatagram datagram{records[id], deadlines[id]};
    for (u32 i = 0; i < fragments.size(); ++i) {
      const Packet& fragment = *fragments[i];
      if (datagram.deadline != no_deadline && fragment.own_clock() >= datagram.deadline) {
        tally.add(Counter::datagram_incomplete);
        forget(datagram, assembler);
      }
      if (datagram.deadline == no_deadline) datagram.record = {};
      datagram.deadline = fragment.own_clock() + timeout + 1;
      const auto index = static_cast<u32>(groups.origins[groups.starts[group] + i]);
      overlaps[index] = overlaps_any(fragment, assembler.held());
      add(fragment, datagram.record, assembler);
      if (!is_complete(datagram.record, assembler.held())) continue;
      completed.push({datagram.record, stream, assembler.end(), index});
      assembler.drain(0 - datagram.record.header_size);
      forget(datagram, assembler);
    }
    assembler.close(assembly.heap, assembler.end(), datagram.deadline != no_deadline);
    tracked[group] = datagram;
  }

  // From the end, since most come in order.
  BALEEN_HD static bool overlaps_any(const Packet& packet, Span<const HeldSegment> held) {
    const u32 start = packet.fragment.offset;
    u32 before = held.size();
    while (before > 0 && !sequence_before(held[before - 1].sequence, start + packet.payload_size)) --before;
    return before > 0 && sequence_before(start, held[before - 1].sequence + held[before - 1].size);
  }

  BALEEN_HD static void forget(TrackedDatagram& datagram, Assembler& assembler) {
    datagram.deadline = no_deadline;
    assembler.drop_held(assembler.held().size());
  }

  BALEEN_HD void add(const Packet& packet, DatagramRecord& record, Assembler& assembler) const {
    const u32 end = packet.fragment.offset + packet.payload_size;
    const bool ipv6 = packet.ends.ip_version == 6;
    if (end + (ipv6 ? 0 : packet.ip_header().size()) > largest_datagram) return tally.add(Counter::fragment_invalid);
    if (!assembler.hold(packet.fragment.offset, packet.payload())) return tally.add(Counter::fragment_limit);
    if (!packet.fragment.more && record.payload_size == 0) record.payload_size = end;
    if (packet.fragment.offset != 0 || record.header_size != 0) return;
    const u32 header_size = packet.payload_offset - (ipv6 ? ipv6_fragment_header_size : 0);
    if (!assembler.hold(0 - header_size, {packet.frame, header_size})) return tally.add(Counter::fragment_limit);
    record = {record.payload_size, header_size,         packet.ip_offset, packet.fragment.next_header_at,
              packet.link_type,    packet.ends.protocol};
  }

  BALEEN_HD static bool is_complete(const DatagramRecord& record, Span<const HeldSegment> held) {
    if (record.payload_size == 0 || record.header_size == 0) return false;
    u32 covered = 0;
    for (const HeldSegment& segment : held.from(1)) {
      if (segment.sequence > covered) break;
      covered = greater(covered, segment.sequence + segment.size);
    }
    return covered >= record.payload_size;
  }
};

// The decoded packets may be shared by lanes, so a copy bears the mark.
struct MarkOverlaps {
  static constexpr const char* name = "defrag: mark overlaps";
  Span<const bool> overlaps;
  Span<const u64> places;
  Span<Packet> copies;
  Span<const Packet*> packets;

  BALEEN_HD void operator()(u32 i) const {
    if (!overlaps[i]) return;
    const Packet*& packet = packets[static_cast<u32>(places[i])];
    copies[i] = *packet;
    copies[i].fragment.overlaps = true;
    packet = &copies[i];
  }
};

// The datagram takes the place of the fragment that completed it. That fragment has no flow, so it can go last.
struct DecodeDatagrams {
  static constexpr const char* name = "defrag: decode";
  Span<const CompletedDatagram> completed;
  Span<const u64> places;
  DecodeSettings settings;
  Span<Packet> rebuilt;
  Span<const Packet*> packets;
  Tally tally;

  BALEEN_HD void operator()(u32 i) const {
    const CompletedDatagram& datagram = completed[i];
    const auto place = static_cast<u32>(places[datagram.fragment]);
    const Packet& last = *packets[place];
    u8* frame = datagram.stream->data + (datagram.position - datagram.stream->begin);
    mend_header(frame + datagram.record.ip_offset, datagram.record, last.ends.ip_version);

    Packet packet{frame, last.number, last.time_us, last.clock};
    packet.frame_size = packet.wire_size = datagram.record.header_size + datagram.record.payload_size;
    packet.link_type = datagram.record.link_type;
    packet.rebuilt = true;
    packet.is_unshared = last.is_unshared;
    packet.came_by = last.came_by;
    packet.outermost = last.outermost;
    packet.ends.depth = last.ends.depth;
    if (packet.link_type == link_type::raw_ip) packet.ends = last.ends;  // for the tags that its frame has lost
    decode_layers(packet, settings);
    if (packet.layer == Layer::fragment) {
      packet.layer = Layer::link;
      packet.fault = Counter::ipv6_extension_invalid;
    }
    count_faults(packet, tally);
    rebuilt[i] = packet;
    packets[packets.size() - 1 - i] = &last;
    packets[place] = &rebuilt[i];
  }

  BALEEN_HD static void put_be16(u8* at, u32 value) {
    at[0] = static_cast<u8>(value >> 8);
    at[1] = static_cast<u8>(value);
  }

  BALEEN_HD static void mend_header(u8* ip, const DatagramRecord& record, u8 version) {
    const u32 header_size = record.header_size - record.ip_offset;
    if (version == 6) {
      put_be16(ip + 4, lesser(header_size - ipv6_header_size + record.payload_size, 0xffffU));
      ip[record.next_header_at] = record.protocol;
      return;
    }
    put_be16(ip + 2, lesser(header_size + record.payload_size, 0xffffU));
    put_be16(ip + 6, 0);
    put_be16(ip + 10, 0);
    put_be16(ip + 10, ~sum_words({ip, header_size}));
  }
};

struct CommitDatagrams {
  static constexpr const char* name = "defrag: commit";
  Span<const FlowId> ids;
  Span<const TrackedDatagram> tracked;
  Span<u32> deadlines;
  Span<DatagramRecord> records;

  BALEEN_HD void operator()(u32 group) const {
    deadlines[ids[group]] = tracked[group].deadline;
    records[ids[group]] = tracked[group].record;
  }
};

struct ExpireDatagrams {
  static constexpr const char* name = "defrag: expire";
  Span<u32> deadlines;
  Span<Carry> carries;
  u32 cutoff;
  Tally tally;

  BALEEN_HD void operator()(FlowId id) const {
    if (deadlines[id] == no_deadline || deadlines[id] > cutoff) return;
    deadlines[id] = no_deadline;
    carries[id] = {};
    tally.add(Counter::datagram_incomplete);
  }
};

}  // namespace baleen
