#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

// Reads the command and the name. Nothing comes of noalert, which is the only command without a name.
std::optional<SharedBit> parse_bit_command(RuleDraft& draft, const std::vector<std::string_view>& parts) {
  using enum Flowbit::Kind;
  if (lowered(parts[0]) == "noalert") {
    if (parts.size() > 1) refuse("noalert takes no name");
    draft.info.silent = true;
    return std::nullopt;
  }
  const auto kind = choose<Flowbit::Kind>(
      parts[0], {{"isset", is_set}, {"isnotset", is_not_set}, {"set", set}, {"unset", unset}, {"toggle", toggle}});
  if (parts.size() < 2 || parts[1].empty()) refuse("{} needs a name", parts[0]);
  return SharedBit{kind, std::string{parts[1]}};
}

void compile_xbits(RuleDraft& draft, std::string_view value) {
  using Track = SharedBit::Track;
  const std::vector<std::string_view> parts = split(value, ',');
  std::optional<SharedBit> bit = parse_bit_command(draft, parts);
  if (!bit) return;
  if (parts.size() > 4 || (parts.size() > 2 && split_word(parts[2]).first != "track"))
    refuse("it takes a command and a name, and then perhaps a track and an expiry");
  if (parts.size() > 2) {
    bit->track = choose<Track>(split_word(parts[2]).second, {{"ip_src", Track::source},
                                                             {"ip_dst", Track::destination},
                                                             {"ip_pair", Track::pair},
                                                             {"tx", Track::transaction}});
  }
  if (bit->track == Track::transaction && bit->kind != Flowbit::Kind::set && bit->kind != Flowbit::Kind::is_set)
    refuse("'track tx' goes only with set and isset");
  // The host does not learn when a transaction ends, so its bits get a time that outlasts it.
  bit->seconds = bit->track == Track::transaction ? 3600 : 30;
  if (parts.size() == 4) {
    const auto [word, seconds] = split_word(parts[3]);
    if (word != "expire") refuse("'expire' is expected where it has '{}'", word);
    bit->seconds = static_cast<u32>(parse_signed(seconds, 1, max_u32));
  }
  draft.info.shared_bits.push_back(std::move(*bit));
}

void compile_hostbits(RuleDraft& draft, std::string_view value) {
  using Track = SharedBit::Track;
  const std::vector<std::string_view> parts = split(value, ',');
  std::optional<SharedBit> bit = parse_bit_command(draft, parts);
  if (!bit) return;
  if (parts.size() > 3 || !split_word(bit->name).second.empty())
    refuse("it takes a command, a name without spaces, and perhaps src or dst");
  if (parts.size() == 3) bit->track = choose<Track>(parts[2], {{"src", Track::source}, {"dst", Track::destination}});
  bit->seconds = 300;
  draft.info.shared_bits.push_back(std::move(*bit));
}

}  // namespace

void add_xbits_keywords(KeywordTable& table) {
  table.add("xbits", compile_xbits);
  table.add("hostbits", compile_hostbits);
}

}  // namespace baleen
