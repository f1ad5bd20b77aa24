#include "rules/keywords/threshold.hpp"

#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

void compile_threshold(RuleDraft& draft, std::string_view value, bool is_filter) {
  const Threshold threshold = parse_threshold(value, is_filter);
  std::vector<Threshold>& thresholds = draft.info.thresholds;
  if (!thresholds.empty() && (is_filter || thresholds.front().kind == Threshold::Kind::detection_filter)) {
    refuse("a detection_filter cannot go with a threshold or another filter");
  }
  // Suricata overlooks a second one after a sticky buffer, and published rules count on that.
  if (!thresholds.empty() && draft.in_payload()) draft.forbid("a rule can have only one");
  thresholds.push_back(threshold);
}

}  // namespace

Threshold parse_threshold(std::string_view value, bool is_filter) {
  using Track = Threshold::Track;
  std::map<std::string, std::string_view> named;
  for (const std::string_view part : split(value, ',')) {
    if (!named.insert(split_word(part)).second) refuse("'{}' is given twice", split_word(part).first);
  }
  const auto take = [&](const std::string& name) {
    const auto node = named.extract(name);
    if (node.empty()) refuse("it needs '{}'", name);
    return node.mapped();
  };
  const auto take_count = [&](const std::string& name) {
    return static_cast<u32>(parse_signed(take(name), 1, max_u32));
  };

  Threshold threshold{Threshold::Kind::detection_filter};
  if (!is_filter) {
    threshold.kind = choose<Threshold::Kind>(take("type"), {{"limit", Threshold::Kind::limit},
                                                            {"threshold", Threshold::Kind::every},
                                                            {"both", Threshold::Kind::both},
                                                            {"backoff", Threshold::Kind::backoff}});
  }
  threshold.track = choose<Track>(take("track"), {{"by_src", Track::by_source},
                                                  {"by_dst", Track::by_destination},
                                                  {"by_both", Track::by_both},
                                                  {"by_rule", Track::by_rule},
                                                  {"by_flow", Track::by_flow}});
  threshold.count = take_count("count");
  if (threshold.kind == Threshold::Kind::backoff) {
    if (threshold.track != Track::by_flow) refuse("backoff needs 'track by_flow'");
    threshold.multiplier = take_count("multiplier");
  } else {
    threshold.seconds = static_cast<u32>(parse_unsigned(take("seconds"), max_u32));
  }
  if (!named.empty()) refuse("'{}' is not one of its options", named.begin()->first);
  return threshold;
}

void add_threshold_keywords(KeywordTable& table) {
  table.add("threshold", [](RuleDraft& draft, std::string_view value) { compile_threshold(draft, value, false); });
  table.add("detection_filter",
            [](RuleDraft& draft, std::string_view value) { compile_threshold(draft, value, true); });
}

}  // namespace baleen
