#include "modules/filter/pcap_compiler.hpp"

#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <memory>

#include "modules/filter/interpreter.hpp"

namespace baleen::filter {
namespace {

// libpcap's time grows with the square of an expression's length, and with the cube if it optimises. A list of 1,000
// hosts, which is 3,000 tokens, takes it 3 s for each link type even if it does not.
constexpr size_t most_tokens = 4096;
constexpr size_t most_tokens_optimised = 1024;
constexpr size_t most_tokens_on_any_link = 512;
constexpr std::array<u16, 4> commonest_links{1, 101, 113, 276};  // Ethernet, raw IP, and Linux's cooked 1 and 2

// Words, numbers, addresses and signs.
size_t count_tokens(std::string_view expression) {
  size_t count = 0;
  bool in_word = false;
  for (const char letter : expression) {
    const bool of_word = std::isalnum(static_cast<u8>(letter)) != 0 || letter == '.' || letter == ':';
    if (of_word ? !in_word : std::isspace(static_cast<u8>(letter)) == 0) ++count;
    in_word = of_word;
  }
  return count;
}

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
  const size_t tokens = count_tokens(expression);
  if (tokens > most_tokens) return {.refusal = "it has more than 4096 words and signs; the firewall takes long lists"};
  if (tokens > most_tokens_on_any_link && std::ranges::count(commonest_links, link_type) == 0)
    return {.refusal =
                "with more than 512 words and signs, it applies only to Ethernet, raw IP and Linux cooked links"};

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
  if (pcap_compile(handle.get(), &code, expression.c_str(), tokens <= most_tokens_optimised ? 1 : 0, netmask) != 0)
    return {.refusal = pcap_geterr(handle.get())};
  Compiled compiled;
  for (const bpf_insn& step : Span{code.bf_insns, code.bf_len})
    compiled.program.push_back(Instruction{step.code, step.jt, step.jf, step.k}.packed());
  pcap_freecode(&code);
  return compiled;
}

}  // namespace baleen::filter
