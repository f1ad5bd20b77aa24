#include "support/filter_samples.hpp"

#include <pcap/pcap.h>

#include <map>

#include "modules/filter/interpreter.hpp"
#include "modules/filter/pcap_compiler.hpp"

namespace baleen::test {

bool libpcap_takes(const char* expression, Bytes frame, u32 wire_size) {
  static std::map<std::string, std::vector<bpf_insn>> programs;
  std::vector<bpf_insn>& program = programs[expression];
  if (program.empty()) {
    for (const u64 word : filter::compile_for_file(expression, 1, std::endian::little).program) {
      const auto step = filter::Instruction::unpack(word);
      program.push_back({step.code, step.if_true, step.if_false, step.operand});
    }
  }
  return bpf_filter(program.data(), frame.data(), wire_size, frame.size()) != 0;
}

}  // namespace baleen::test
