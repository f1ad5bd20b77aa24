#include "support/capture_writers.hpp"

namespace baleen::test {

std::string pcap(const Traffic& traffic, FileStyle style) {
  const auto number = style.big_endian ? big_endian : little_endian;
  std::string file = number(style.nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4, 4) + number(2, 2) + number(4, 2) +
                     number(0, 8) + number(262144, 4) + number(style.link_type, 4);
  for (const auto& [bytes, time_us] : traffic.frames) {
    file += number(time_us / 1'000'000, 4) + number(time_us % 1'000'000 * (style.nanoseconds ? 1000 : 1), 4) +
            number(bytes.size(), 4) + number(bytes.size(), 4) + bytes;
  }
  return file;
}

void PcapngWriter::start_section(bool is_big_endian) {
  big_endian_ = is_big_endian;
  ticks_per_microsecond_.clear();
  add_block(0x0a0d0d0a, number(0x1a2b3c4d, 4) + number(1, 2) + number(0, 2) + number(max_u64, 8));
}

void PcapngWriter::add_interface(u16 link_type, bool nanoseconds) {
  const std::string resolution = number(9, 2) + number(1, 2) + hex("09000000 00000000");
  add_block(1, number(link_type, 2) + number(0, 6) + (nanoseconds ? resolution : ""));
  ticks_per_microsecond_.push_back(nanoseconds ? 1000 : 1);
}

void PcapngWriter::add_packet(u32 interface, const TimedFrame& frame) {
  const u64 ticks = frame.time_us * ticks_per_microsecond_.at(interface);
  const std::string size = number(frame.bytes.size(), 4);
  add_block(6, number(interface, 4) + number(ticks >> 32, 4) + number(ticks, 4) + size + size + frame.bytes);
}

void PcapngWriter::add_simple_packet(std::string_view frame) { add_block(3, number(frame.size(), 4).append(frame)); }

void PcapngWriter::add_block(u32 type, std::string body) {
  body.resize(round_up<size_t>(body.size(), 4));
  const std::string size = number(body.size() + 12, 4);
  bytes_ += number(type, 4) + size + body + size;
}

std::string PcapngWriter::number(u64 value, u32 size) const {
  return big_endian_ ? big_endian(value, size) : little_endian(value, size);
}

}  // namespace baleen::test
