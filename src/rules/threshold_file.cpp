#include "rules/threshold_file.hpp"

#include <map>

#include "rules/keywords/threshold.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

// Takes `name VALUE` and the comma after it off the text.
std::string_view take_option(std::string_view& text, std::string_view name) {
  const size_t comma = std::min(text.find(','), text.size());
  const auto [word, value] = split_word(trimmed(text.substr(0, comma)));
  if (word != name) refuse("'{}' is expected where it has '{}'", name, word);
  text = trimmed(text.substr(std::min(comma + 1, text.size())));
  return trimmed(value);
}

class ThresholdFile {
 public:
  ThresholdFile(const RuleSettings& settings, const std::vector<RuleDraft*>& drafts, RuleSet& set)
      : addresses_{ValueSetParser::Kind::addresses, settings.address_groups}, set_{set} {
    for (RuleDraft* draft : drafts) rules_[{draft->info.gid, draft->info.sid}] = draft;
  }

  void apply(std::string_view line) {
    auto [kind, rest] = split_word(line.substr(0, line.find('#')));
    const bool suppresses =
        choose<bool>(kind, {{"suppress", true}, {"threshold", false}, {"event_filter", false}, {"rate_filter", false}});
    if (suppresses && trimmed(rest).ends_with(',')) refuse("it ends with a comma, as though it were cut off");
    const auto gid = static_cast<u32>(parse_unsigned(take_option(rest, "gen_id"), max_u32));
    const auto sid = static_cast<u32>(parse_unsigned(take_option(rest, "sig_id"), max_u32));
    if (gid == 0 && sid != 0) refuse("a sig_id needs its gen_id");
    if (sid == 0 && ++lines_for_all_ > most_lines_for_all)
      refuse("at most {} lines may have sig_id 0; one line takes a list of addresses", most_lines_for_all);
    const std::vector<RuleDraft*> meant = find_rules(gid, sid);
    if (sid != 0 && meant.empty()) refuse("no rule with sid {} is loaded", sid);
    if (kind == "rate_filter") return filter_rate(meant, rest, sid != 0);
    suppresses ? suppress(meant, rest) : limit(meant, parse_threshold(rest, false), sid != 0);
  }

 private:
  static constexpr u32 most_lines_for_all = 4096;  // each costs every rule some time and memory

  // A zero stands for any.
  std::vector<RuleDraft*> find_rules(u32 gid, u32 sid) const {
    std::vector<RuleDraft*> found;
    const auto end = rules_.upper_bound({gid != 0 ? gid : max_u32, sid != 0 ? sid : max_u32});
    for (auto rule = rules_.lower_bound({gid, sid}); rule != end; ++rule) found.push_back(rule->second);
    return found;
  }

  // A line for one rule replaces that rule's threshold or rate_filter, and a line for many yields to it.
  static void limit(const std::vector<RuleDraft*>& meant, const Threshold& threshold, bool replaces) {
    for (RuleDraft* draft : meant) {
      if (!replaces && !(draft->info.thresholds.empty() && draft->info.rate_filters.empty())) continue;
      draft->info.thresholds = {threshold};
      draft->info.rate_filters.clear();
      draft->rule.awaits_count = draft->info.awaits_count();
    }
  }

  // It yields to a rule's threshold.
  static void filter_rate(const std::vector<RuleDraft*>& meant, std::string_view rest, bool for_one) {
    const size_t split_at = rest.find("new_action");
    const size_t comma = rest.rfind(',', split_at);
    if (split_at == std::string_view::npos || comma == std::string_view::npos)
      refuse("it needs track, count and seconds, and then new_action and timeout");
    RateFilter filter{parse_threshold(rest.substr(0, comma), true)};
    rest.remove_prefix(split_at);
    using Outcome = std::pair<Action, Rejection>;
    std::tie(filter.action, filter.rejection) =
        choose<Outcome>(take_option(rest, "new_action"), {{"alert", {Action::alert, Rejection::none}},
                                                          {"drop", {Action::drop, Rejection::none}},
                                                          {"reject", {Action::drop, Rejection::source}},
                                                          {"pass", {Action::pass, Rejection::none}}});
    filter.timeout = static_cast<u32>(parse_unsigned(take_option(rest, "timeout"), max_u32));
    if (!rest.empty()) refuse("'{}' follows the timeout", rest);
    for (RuleDraft* draft : meant) {
      if (draft->info.thresholds.empty() && draft->info.rate_filters.empty()) {
        draft->info.rate_filters = {filter};
        draft->rule.awaits_count = draft->rule.concerns_host = true;
        draft->rule.may_drop = draft->rule.may_drop || filter.action == Action::drop;
        draft->rule.may_pass = draft->rule.may_pass || filter.action == Action::pass;
      } else if (for_one) {
        refuse("the rule already has a threshold or a rate_filter");
      }
    }
  }

  void suppress(const std::vector<RuleDraft*>& meant, std::string_view rest) {
    using Track = Suppression::Track;
    Suppression suppression;
    if (!rest.empty()) {
      suppression.track = choose<Track>(
          take_option(rest, "track"),
          {{"by_src", Track::by_source}, {"by_dst", Track::by_destination}, {"by_either", Track::by_either}});
      const auto [word, list] = split_word(rest);
      if (word != "ip") refuse("'ip' is expected after the track");
      const ValueSet& values = *addresses_.parse(fmt::format("[{}]", trimmed(list)));
      const auto address = [](ValueSet::Value value) {
        return Address{static_cast<u64>(value >> 64), static_cast<u64>(value)};
      };
      for (u32 family = 0; family < 2; ++family) {
        for (const auto& [first, last] : values.families[family])
          suppression.families[family].push_back({address(first), address(last)});
      }
    }
    for (RuleDraft* draft : meant) draft->info.suppressions.push_back(static_cast<u32>(set_.suppressions.size()));
    set_.suppressions.push_back(std::move(suppression));
  }

  ValueSetParser addresses_;
  RuleSet& set_;
  std::map<std::pair<u32, u32>, RuleDraft*> rules_;
  u32 lines_for_all_ = 0;
};

}  // namespace

void apply_threshold_file(const RuleSettings& settings, const std::vector<RuleDraft*>& drafts, RuleSet& set) {
  if (settings.threshold_file.empty()) return;
  ThresholdFile file{settings, drafts, set};
  for (const TextLine& line : logical_lines(read_text_file(settings.threshold_file, "threshold file"))) {
    try {
      file.apply(line.text);
    } catch (const Error& error) {
      set.notices.push_back(fmt::format("{}:{}: the line is not applied: {}", settings.threshold_file.string(),
                                        line.number, error.what()));
    }
  }
}

}  // namespace baleen
