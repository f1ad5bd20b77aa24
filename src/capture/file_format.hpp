#pragma once

#include "base/cursor.hpp"
#include "capture/record.hpp"

// The framing of pcap and pcapng files, as far as the device walks it.
namespace baleen {

constexpr u32 largest_record = mib;

struct Interface {
  u64 ticks_per_second = microseconds_per_second;
  i64 offset_seconds = 0;
  u32 snap_length = 0;
  u16 link_type = 0;
};

// What lies at an offset of the file.
struct Block {
  enum class Kind : u8 {
    packet,
    other,    // skipped; it may reach past the bytes at hand
    control,  // changes how later blocks are read, so the host takes over
    cut,      // continues in the next piece
    corrupt,
  };

  Kind kind = Kind::corrupt;
  u32 size = 0;
  Record record;
};

struct FileFormat {
  static constexpr u32 section_block = 0x0a0d0d0a;
  static constexpr u32 interface_block = 1;
  static constexpr u32 obsolete_packet_block = 2;
  static constexpr u32 simple_packet_block = 3;
  static constexpr u32 enhanced_packet_block = 6;

  static constexpr u32 pcap_microseconds = 0xa1b2c3d4;
  static constexpr u32 pcap_nanoseconds = 0xa1b23c4d;

  // In either byte order.
  BALEEN_HD static bool is_pcap_magic(u32 word) {
    return word == pcap_microseconds || word == pcap_nanoseconds || word == 0xd4c3b2a1 || word == 0x4d3cb2a1;
  }

  bool pcapng = false;
  bool big_endian = false;
  Span<const Interface> interfaces;

  BALEEN_HD u32 word(Cursor& in) const { return big_endian ? in.be32() : in.le32(); }
  BALEEN_HD u16 half_word(Cursor& in) const { return static_cast<u16>(big_endian ? in.be16() : in.little_endian(2)); }

  BALEEN_HD Block read(Bytes rest) const { return pcapng ? read_pcapng(rest) : read_pcap(rest); }

  // Whether a block seems to start here. Only a guess: a payload can look the same.
  BALEEN_HD bool plausible(Bytes rest) const {
    constexpr u32 blocks_checked = 3;
    constexpr u64 largest_step_us = 86'400 * microseconds_per_second;
    u64 time = 0;
    for (u32 i = 0; i < blocks_checked; ++i) {
      const Block block = read(rest);
      if (block.kind == Block::Kind::cut) return i > 0;
      if (block.kind != Block::Kind::packet) return block.kind != Block::Kind::corrupt && i > 0;
      const Record& record = block.record;
      if (record.frame.empty() || record.wire_size < record.frame.size() || record.wire_size > largest_record)
        return false;
      if (i > 0 && greater(time, record.time_us) - lesser(time, record.time_us) > largest_step_us) return false;
      if (Cursor fraction{rest.from(4)}; !pcapng && word(fraction) >= interfaces[0].ticks_per_second) return false;
      time = record.time_us;
      rest = rest.from(block.size);
    }
    return true;
  }

 private:
  BALEEN_HD Block read_pcap(Bytes rest) const {
    constexpr u32 header_size = 16;
    Cursor in{rest};
    const u32 seconds = word(in);
    const u32 fraction = word(in);
    const u32 captured = word(in);
    const u32 wire_size = word(in);
    // Files that were joined end to end have a header where a record is due. Those two fields of it are unused.
    if (!in.overrun &&
        ((captured | wire_size) == 0 ? is_pcap_magic(seconds) : seconds == section_block && captured > largest_record))
      return {Block::Kind::control};
    // A writer that dies can leave anything in its last disk block, and that is no worse than a cut.
    constexpr u32 disk_block = 4 * kib;
    if (captured > largest_record - header_size)
      return {rest.size() < disk_block ? Block::Kind::cut : Block::Kind::corrupt};
    const Bytes frame = in.take(captured);
    if (in.overrun) return {Block::Kind::cut};
    const Interface& interface = interfaces[0];
    const u32 microseconds = interface.ticks_per_second == microseconds_per_second ? fraction : fraction / 1000;
    return {Block::Kind::packet,
            header_size + captured,
            {frame, seconds * microseconds_per_second + microseconds, wire_size, interface.link_type}};
  }

  BALEEN_HD Block read_pcapng(Bytes rest) const {
    constexpr u32 framing_size = 12;
    if (rest.size() < framing_size) return {Block::Kind::cut};
    Cursor in{rest};
    const u32 type = word(in);
    if (type == section_block || type == interface_block || is_pcap_magic(type)) return {Block::Kind::control};
    const u32 size = word(in);
    if (size < framing_size || size % 4 != 0 || size > gib) return {Block::Kind::corrupt};
    if (type != enhanced_packet_block && type != simple_packet_block && type != obsolete_packet_block) {
      return {Block::Kind::other, size};
    }
    if (size > largest_record) return {Block::Kind::corrupt};
    Cursor body{in.take(size - framing_size)};
    const u32 closing_size = word(in);
    if (in.overrun) return {Block::Kind::cut};
    Block block{Block::Kind::packet, size};
    if (closing_size != size || !read_packet(type, body, block.record)) return {Block::Kind::corrupt};
    return block;
  }

  BALEEN_HD bool read_packet(u32 type, Cursor body, Record& record) const {
    u32 interface_id = 0;
    if (type == enhanced_packet_block) interface_id = word(body);
    if (type == obsolete_packet_block) {
      interface_id = half_word(body);
      body.skip(2);
    }
    if (interface_id >= interfaces.size()) return false;
    const Interface& interface = interfaces[interface_id];
    record.link_type = interface.link_type;
    if (type == simple_packet_block) {
      record.wire_size = word(body);
      record.frame =
          body.rest.first(record.wire_size).first(interface.snap_length > 0 ? interface.snap_length : max_u32);
      return !body.overrun;
    }
    const u64 high = word(body);
    record.time_us = microseconds(high << 32 | word(body), interface);
    const u32 captured = word(body);
    record.wire_size = word(body);
    record.frame = body.take(captured);
    return !body.overrun;
  }

  BALEEN_HD static u64 microseconds(u64 ticks, const Interface& interface) {
    const u64 offset = static_cast<u64>(interface.offset_seconds) * microseconds_per_second;
    u64 rate = interface.ticks_per_second;
    if (rate == microseconds_per_second) return offset + ticks;
    const u64 whole = ticks / rate * microseconds_per_second;
    u64 fraction = ticks % rate;
    for (; rate > max_u64 / microseconds_per_second; rate /= 2) fraction /= 2;
    return offset + whole + fraction * microseconds_per_second / rate;
  }
};

}  // namespace baleen
