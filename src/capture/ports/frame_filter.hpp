#pragma once

#include <string>
#include <vector>

#include "capture/record.hpp"

namespace baleen {

// An expression in tcpdump's language, compiled to classic BPF by libpcap.
class FrameFilter {
 public:
  struct Instruction {
    u16 code;
    u8 if_true;
    u8 if_false;
    u32 operand;
  };

  FrameFilter() = default;
  // Throws Error.
  FrameFilter(const std::string& expression, bool on_ethernet);

  bool empty() const { return program_.empty(); }
  const std::vector<Instruction>& program() const { return program_; }
  // Unless the expression speaks of VLANs, it sees frames as the kernel's filters do: without their outer tag.
  bool sees_tags() const { return !skips_tag_; }
  bool takes(const Record& record) const;

 private:
  std::vector<Instruction> program_;
  bool skips_tag_ = true;
};

}  // namespace baleen
