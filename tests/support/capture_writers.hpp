#pragma once

#include "support/traffic.hpp"

namespace baleen::test {

struct FileStyle {
  bool big_endian = false;
  bool nanoseconds = false;
  u16 link_type = 1;
};

std::string pcap(const Traffic& traffic, FileStyle style = {});

class PcapngWriter {
 public:
  void start_section(bool is_big_endian);
  void add_interface(u16 link_type, bool nanoseconds);
  void add_packet(u32 interface, const TimedFrame& frame);
  void add_simple_packet(std::string_view frame);
  void add_block(u32 type, std::string body);

  const std::string& bytes() const { return bytes_; }

 private:
  std::string number(u64 value, u32 size) const;

  std::string bytes_;
  bool big_endian_ = false;
  std::vector<u32> ticks_per_microsecond_;
};

}  // namespace baleen::test
