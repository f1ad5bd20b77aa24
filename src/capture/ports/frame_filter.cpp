#include "capture/ports/frame_filter.hpp"

#include <pcap/pcap.h>

#include <memory>

#include "base/cursor.hpp"
#include "base/error.hpp"
#include "capture/ports/ring_slot.hpp"

namespace baleen {

static_assert(sizeof(FrameFilter::Instruction) == sizeof(bpf_insn));

FrameFilter::FrameFilter(const std::string& expression, bool on_ethernet)
    : skips_tag_{expression.find("vlan") == std::string::npos} {
  if (expression.empty()) return;
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> compiler{
      pcap_open_dead(on_ethernet ? DLT_EN10MB : DLT_RAW, 256 * kib), pcap_close};
  bpf_program compiled{};
  if (pcap_compile(compiler.get(), &compiled, expression.c_str(), 1, PCAP_NETMASK_UNKNOWN) != 0)
    throw Error("the filter '" + expression + "' is invalid: " + pcap_geterr(compiler.get()));
  for (const bpf_insn& step : Span{compiled.bf_insns, compiled.bf_len})
    program_.push_back({step.code, step.jt, step.jf, step.k});
  pcap_freecode(&compiled);
}

bool FrameFilter::takes(const Record& record) const {
  constexpr u32 addresses_size = 12;
  Bytes frame = record.frame;
  const u16 type = Cursor{frame.from(addresses_size)}.be16();
  if (skips_tag_ && record.link_type == ethernet_link && (type == 0x8100 || type == 0x88a8)) {
    thread_local std::vector<u8> untagged;
    const Bytes rest = frame.from(addresses_size + vlan_tag_size);
    untagged.assign(frame.begin(), frame.begin() + addresses_size);
    untagged.insert(untagged.end(), rest.begin(), rest.end());
    frame = span_of(untagged);
  }
  return empty() || bpf_filter(reinterpret_cast<const bpf_insn*>(program_.data()), frame.data(),
                               record.wire_size - (record.frame.size() - frame.size()), frame.size()) != 0;
}

}  // namespace baleen
