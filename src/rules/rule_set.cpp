#include "rules/rule_set.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "exec/host_threads.hpp"
#include "rules/classification.hpp"
#include "rules/image_writer.hpp"
#include "rules/rule_analysis.hpp"
#include "rules/rule_parser.hpp"
#include "rules/sets/set_library.hpp"
#include "rules/text_file.hpp"
#include "rules/threshold_file.hpp"

namespace baleen {
namespace {

struct LoadedRule {
  RuleDraft* draft;
  const std::string* file;
  u32 line;
};

SkippedRule skipped_for(const Error& error, const std::string& file, u32 line, u32 sid) {
  return {file, line, sid, dynamic_cast<const Unsupported*>(&error) == nullptr, error.what()};
}

struct RuleLine : TextLine {
  const std::string* file;
};

// Consecutive lines, which one thread parses. Its parser is costly, so small files share one.
struct Part {
  static constexpr size_t most_lines = 1024;

  std::vector<RuleLine> lines;
  std::optional<RuleParser> parser;
  std::vector<std::variant<RuleDraft, SkippedRule>> outcomes;  // for each line

  void parse(const RuleSettings& settings, const Classification& classification) {
    parser.emplace(settings);
    outcomes.reserve(lines.size());
    for (const RuleLine& line : lines) {
      try {
        RuleDraft draft = parser->parse(line.text);
        classification.apply(draft.class_name, draft.info);
        outcomes.emplace_back(std::move(draft));
      } catch (const Error& error) {
        outcomes.emplace_back(skipped_for(error, *line.file, line.number, RuleParser::find_sid(line.text)));
      }
    }
  }
};

std::deque<Part> cut_into_parts(const std::vector<RuleText>& texts) {
  std::deque<Part> parts;
  for (const RuleText& text : texts) {
    for (TextLine& line : rule_lines(text.text)) {
      if (parts.empty() || parts.back().lines.size() == Part::most_lines) parts.emplace_back();
      parts.back().lines.push_back({std::move(line), &text.file});
    }
  }
  return parts;
}

void link_sets(std::deque<Part>& parts, SetLibrary& library) {
  for (const Part& part : parts) {
    for (const auto& outcome : part.outcomes) {
      if (const auto* draft = std::get_if<RuleDraft>(&outcome)) library.survey(*draft);
    }
  }
  for (Part& part : parts) {
    for (size_t i = 0; i < part.lines.size(); ++i) {
      auto* draft = std::get_if<RuleDraft>(&part.outcomes[i]);
      if (draft == nullptr) continue;
      try {
        library.link(*draft, *part.lines[i].file);
        share_with_host(*draft);
      } catch (const Error& error) {
        part.outcomes[i] = skipped_for(error, *part.lines[i].file, part.lines[i].number, draft->info.sid);
      }
    }
  }
}

// Of two rules with one id, the later revision stays.
class LoadedRules {
 public:
  void add(LoadedRule rule, std::vector<SkippedRule>& skipped) {
    const auto [place, fresh] = places_.try_emplace({rule.draft->info.gid, rule.draft->info.sid}, rules_.size());
    if (fresh) return rules_.push_back(rule);
    LoadedRule& kept = rules_[place->second];
    const bool supersedes = rule.draft->info.revision > kept.draft->info.revision;
    if (supersedes) std::swap(kept, rule);
    skipped.push_back({*rule.file, rule.line, rule.draft->info.sid, !supersedes,
                       fmt::format("a duplicate: {}:{} has the same sid and is used", *kept.file, kept.line)});
  }

  const std::vector<LoadedRule>& all() const { return rules_; }

 private:
  std::vector<LoadedRule> rules_;
  std::map<std::pair<u32, u32>, size_t> places_;
};

// Rules that set bits come before those that test them, so that both can match on one packet.
template <class Uses, class IsTest>
u8 rank_by(Uses uses, const IsTest& is_test) {
  if (uses.empty()) return 3;
  if (std::ranges::all_of(uses, is_test)) return 2;
  return std::ranges::any_of(uses, is_test) ? 1 : 0;
}

using StateRank = std::array<u8, 5>;

StateRank state_rank(const RuleDraft& draft) {
  const auto rank_of_shared = [&](bool of_pairs) {
    std::vector<SharedBit> bits = draft.info.shared_bits;
    std::erase_if(bits, [&](const SharedBit& bit) { return (bit.track == SharedBit::Track::pair) != of_pairs; });
    return rank_by(std::span{bits}, &SharedBit::is_test);
  };
  const bool tests = !draft.info.flowvar_tests.empty();
  const auto rank_of_flowvars = static_cast<u8>(draft.captures.empty() ? (tests ? 2 : 3) : (tests ? 1 : 0));
  return {rank_by(std::span{draft.flowbits}, [](const DraftFlowbit& bit) { return Flowbit{bit.kind}.is_test(); }),
          rank_by(std::span{draft.flowints}, [](const DraftFlowint& flowint) { return flowint.operation.is_test(); }),
          rank_of_flowvars, rank_of_shared(false), rank_of_shared(true)};
}

std::vector<RuleDraft*> in_order_of_application(const LoadedRules& rules, const RuleSettings& settings) {
  std::vector<std::pair<std::tuple<std::ptrdiff_t, StateRank, u32, u32, u32>, RuleDraft*>> ranked;
  for (const LoadedRule& rule : rules.all()) {
    RuleDraft& draft = *rule.draft;
    const auto action_rank = std::ranges::find(settings.action_order, draft.action) - settings.action_order.begin();
    ranked.push_back({{action_rank, state_rank(draft), draft.info.priority, draft.info.sid, draft.info.gid}, &draft});
  }
  std::ranges::sort(ranked);
  std::vector<RuleDraft*> drafts;
  drafts.reserve(ranked.size());
  for (const auto& entry : ranked) drafts.push_back(entry.second);
  return drafts;
}

std::vector<std::string> find_flowbits_never_set(const std::vector<const RuleDraft*>& drafts) {
  std::set<std::string> awaited;
  std::set<std::string> ever_set;
  for (const RuleDraft* draft : drafts) {
    for (const auto& [kind, names] : draft->flowbits) {
      if (kind == Flowbit::Kind::is_set) awaited.insert(names.begin(), names.end());
      if (kind == Flowbit::Kind::set || kind == Flowbit::Kind::toggle) ever_set.insert(names.begin(), names.end());
    }
  }
  std::vector<std::string> never_set;
  std::ranges::set_difference(awaited, ever_set, std::back_inserter(never_set));
  return never_set;
}

}  // namespace

RuleSet compile_rules(const std::vector<RuleText>& texts, const RuleSettings& settings) {
  const Classification classification{settings.classification_file};
  std::deque<Part> parts = cut_into_parts(texts);
  run_on_all_cores(parts.size(), [&](size_t i) { parts[i].parse(settings, classification); });

  RuleSet set;
  ImageBuilder image;
  SetLibrary library{settings.sets, set, image};
  link_sets(parts, library);
  LoadedRules loaded;
  for (Part& part : parts) {
    for (size_t i = 0; i < part.lines.size(); ++i) {
      if (auto* draft = std::get_if<RuleDraft>(&part.outcomes[i])) {
        loaded.add({draft, part.lines[i].file, part.lines[i].number}, set.skipped);
      } else {
        set.skipped.push_back(std::get<SkippedRule>(part.outcomes[i]));
      }
    }
  }
  const std::vector<RuleDraft*> ordered = in_order_of_application(loaded, settings);
  apply_threshold_file(settings, ordered, set);
  const std::vector<const RuleDraft*> drafts{ordered.begin(), ordered.end()};
  write_image(drafts, settings, image, set);
  set.layout.public_suffixes = library.public_suffixes();
  set.bytes = std::move(image).finish();
  set.flowbits_never_set = find_flowbits_never_set(drafts);
  set.infos.reserve(drafts.size());
  for (const RuleDraft* draft : drafts) set.infos.push_back(draft->info);
  return set;
}

}  // namespace baleen
