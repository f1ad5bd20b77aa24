#include "modules/filter/pcap_compiler.hpp"

#include <pcap/pcap.h>

#include <cstdio>
#include <memory>

#include "modules/filter/interpreter.hpp"

namespace baleen::filter {
namespace {

std::string empty_capture(u16 link_type, std::endian order) {
  std::string bytes;
  const auto put = [&](u32 value, u32 size) {
    for (u32 i = 0; i < size; ++i)
      bytes += static_cast<char>(value >> 8 * (order == std::endian::big ? size - 1 - i : i));
  };
  put(0xa1b2c3d4, 4);
  put(PCAP_VERSION_MAJOR, 2);
  put(PCAP_VERSION_MINOR, 2);
  bytes.append(8, '\0');
  put(256 * kib, 4);
  put(link_type, 4);
  return bytes;
}

}  // namespace

// A handle from pcap_open_dead would not do: it takes the link type for this system's DLT number, and gives the code of
// a live capture, in which BSD loopback has this system's number for IPv6.
Compiled compile_for_file(const std::string& expression, u16 link_type, std::endian order) {
  std::string capture = empty_capture(link_type, order);
  std::FILE* file = fmemopen(capture.data(), capture.size(), "r");
  if (file == nullptr) throw std::bad_alloc{};
  char reason[PCAP_ERRBUF_SIZE] = {};
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> handle{pcap_fopen_offline(file, reason), pcap_close};
  if (!handle) {
    std::fclose(file);
    return {.refusal = reason};
  }

  constexpr u32 netmask = 0;  // tcpdump's for a file; with an unknown one, `ip broadcast` would be refused
  bpf_program code{};
  if (pcap_compile(handle.get(), &code, expression.c_str(), 1, netmask) != 0)
    return {.refusal = pcap_geterr(handle.get())};
  Compiled compiled;
  for (const bpf_insn& step : Span{code.bf_insns, code.bf_len})
    compiled.program.push_back(Instruction{step.code, step.jt, step.jf, step.k}.packed());
  pcap_freecode(&code);
  return compiled;
}

}  // namespace baleen::filter
