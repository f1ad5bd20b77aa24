#include "capture/file_headers.hpp"

namespace baleen {
namespace {

constexpr u32 pcap_header_size = 24;
constexpr u32 byte_order_magic = 0x1a2b3c4d;
constexpr size_t most_interfaces = 65536;

bool is_pcap_header(Bytes header) { return FileFormat::is_pcap_magic(Cursor{header}.be32()); }

bool is_section(Bytes header) { return Cursor{header}.be32() == FileFormat::section_block; }

bool section_is_big_endian(Bytes header) {
  if (Cursor{header.from(8)}.be32() == byte_order_magic) return true;
  if (Cursor{header.from(8)}.le32() == byte_order_magic) return false;
  throw CorruptCapture("a pcapng section has no byte-order mark");
}

// The top bit picks powers of two over powers of ten.
u64 ticks_per_second(u8 resolution) {
  const u64 base = (resolution & 0x80) != 0 ? 2 : 10;
  u64 ticks = 1;
  for (int i = 0; i < (resolution & 0x7f); ++i) {
    if (ticks > max_u64 / base) throw CorruptCapture("a pcapng interface has an impossible time resolution");
    ticks *= base;
  }
  return ticks;
}

}  // namespace

u32 FileHeaders::measure(Bytes prefix) const {
  if (prefix.size() < 12) return 0;
  if (is_pcap_header(prefix)) return pcap_header_size;
  if (!seen_any_ && !is_section(prefix)) throw CorruptCapture("it is not a pcap or pcapng file");
  Cursor in{prefix.from(4)};
  const u32 size = FileFormat{true, is_section(prefix) ? section_is_big_endian(prefix) : big_endian_}.word(in);
  if (size < 20 || size % 4 != 0 || size > largest_record)
    throw CorruptCapture("a pcapng header block has an invalid length");
  return size;
}

void FileHeaders::read(Bytes header) {
  if (is_section(header)) {
    pcapng_ = true;
    big_endian_ = section_is_big_endian(header);
    interfaces_.clear();
  } else if (is_pcap_header(header)) {
    read_pcap_header(header);
  } else {
    read_interface(header);
  }
  seen_any_ = true;
}

void FileHeaders::read_pcap_header(Bytes header) {
  pcapng_ = false;
  big_endian_ = header[0] == FileFormat::pcap_microseconds >> 24;
  const FileFormat order = format({});
  Cursor in{header};
  Interface interface;
  if (order.word(in) == FileFormat::pcap_nanoseconds) interface.ticks_per_second = 1'000'000'000;
  in.skip(12);
  interface.snap_length = order.word(in);
  interface.link_type = static_cast<u16>(order.word(in));
  interfaces_ = {interface};
}

void FileHeaders::read_interface(Bytes block) {
  constexpr u16 resolution_option = 9;
  constexpr u16 offset_option = 14;
  if (interfaces_.size() == most_interfaces) throw CorruptCapture("a pcapng section has more than 65536 interfaces");
  const FileFormat order = format({});
  Cursor in{block.slice(8, block.size() - 12)};
  Interface interface;
  interface.link_type = order.half_word(in);
  in.skip(2);
  interface.snap_length = order.word(in);
  while (!in.rest.empty()) {
    const u16 code = order.half_word(in);
    const u32 size = order.half_word(in);
    Cursor value{in.take(round_up(size, 4U))};
    if (in.overrun) break;
    if (code == resolution_option) interface.ticks_per_second = ticks_per_second(value.byte());
    if (code == offset_option) {
      interface.offset_seconds = static_cast<i64>(big_endian_ ? value.big_endian(8) : value.little_endian(8));
    }
  }
  interfaces_.push_back(interface);
}

}  // namespace baleen
