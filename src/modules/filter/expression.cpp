#include "modules/filter/expression.hpp"

#include "base/error.hpp"
#include "decode/link.hpp"
#include "modules/filter/host_names.hpp"
#include "modules/filter/pcap_compiler.hpp"
#include "rules/text.hpp"

namespace baleen::filter {
namespace {

bool begins_with_host_order_family(u16 type) {
  constexpr u16 ipsec_encapsulation = 109;
  return type == link_type::loopback || type == ipsec_encapsulation;
}

}  // namespace

Span<const u16> usual_link_types() {
  static const std::vector<u16> types{
      1,   240, 241, 274,                 // Ethernet, also behind a netANALYZER's header or a preamble
      0,   108, 109, 117, 18,             // BSD: two loopbacks, IPsec, and pflog and pfsync
      12,  14,  101, 228, 229,            // raw IP
      113, 276, 239, 253,                 // Linux: cooked, NFLOG and netlink
      8,   9,   50,  51,  104, 107, 204,  // SLIP, PPP, Cisco's HDLC and Frame Relay
      105, 119, 127, 163, 192,            // 802.11, bare and behind radio headers
      6,   7,   10,  100, 106, 123, 129,  // Token Ring, ARCNET, FDDI and ATM
      143, 178, 197, 226, 242, 258,       // DOCSIS, Juniper, ERF, Solaris, InfiniBand and Apple's PKTAP
      187, 201, 189, 220, 249, 195, 227,  // Bluetooth, USB, 802.15.4 and CAN
      147, 252};                          // the first for private use, and Wireshark's exported PDUs
  return span_of(types);
}

Expression::Expression(const std::string& text, Span<const u16> link_types) : image_{0} {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return;
  const auto invalid = [&](const std::string& reason) {
    return Error(abridged("the filter '" + text + "' is invalid: " + reason));
  };
  if (text.size() > mib) throw Error("the filter is longer than 1 MiB");
  std::string numeric;
  try {
    numeric = with_host_addresses(text, look_up_host);
  } catch (const Error& error) {
    throw invalid(error.what());
  }

  for (const u16 type : link_types) image_[0] = greater<u64>(image_[0], type + 1);
  image_.resize(1 + image_[0]);
  std::map<std::vector<u64>, u64> starts;
  const auto place = [&](const std::vector<u64>& program) -> u64 {
    if (program.empty()) return 0;
    const auto [known, is_new] = starts.emplace(program, image_.size());
    if (is_new) image_.insert(image_.end(), program.begin(), program.end());
    return known->second;
  };
  for (const u16 type : link_types) {
    const Compiled compiled = compile_for_file(numeric, type, std::endian::little);
    const u64 little = place(compiled.program);
    const u64 big =
        begins_with_host_order_family(type) ? place(compile_for_file(numeric, type, std::endian::big).program) : little;
    image_[1 + type] = little | big << 32;
    refusals_[type] = compiled.refusal;
  }
  if (starts.empty()) throw invalid(refusal(link_types.empty() ? link_type::ethernet : link_types[0]));
}

std::string Expression::refusal(u16 link_type) const {
  if (const auto tried = refusals_.find(link_type); tried != refusals_.end()) return tried->second;
  return image_[0] == 0 ? "" : "filters are not compiled for link type " + std::to_string(link_type);
}

}  // namespace baleen::filter
