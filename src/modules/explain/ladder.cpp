#include "modules/explain/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rules/rule_parser.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) != 0;
}

bool is_stateful(const RuleOption& option) {
  return is_among(option.name, "flowbits flowint flowvar xbits hostbits threshold detection_filter noalert") ||
         (option.name == "dataset" &&
          (!option.value.starts_with("is") || option.value.find("load") == std::string::npos));
}

std::string spelled(const RuleOption& option) {
  return option.value.empty() ? option.name + "; " : fmt::format("{}:{}; ", option.name, option.value);
}

size_t test_count(const RuleDraft& draft) {
  size_t count = draft.step_tests.size();
  for (const DraftClause& clause : draft.clauses)
    count += clause.tests.size() + (clause.absence == Absence::fails ? 0 : 1);
  return count;
}

std::string rule_line(const std::vector<std::string>& header, u32 sid, const std::string& options) {
  return fmt::format("{} (sid:{}; {})\n", fmt::join(header, " "), sid, options);
}

class LadderBuilder {
 public:
  LadderBuilder(const RuleSyntax& rule, RuleParser& parser, const RuleSettings& settings)
      : parser_{parser}, settings_{settings}, wanted_header_{rule.header}, header_{"alert", rule.header[1]} {
    if (wanted_header_.size() > 2) header_.insert(header_.end(), {"any", "any", "->", "any", "any"});
    RuleOptions tests;
    std::string flow;
    for (const RuleOption& option : rule.options) {
      if (option.name == "flow") {
        flow = option.value;
      } else if (is_stateful(option)) {
        ladder_.stateful += spelled(option);
      } else if (is_among(option.name, "metadata reference rem service")) {
        options_ += spelled(option);  // they tell a dialect
      } else if (!is_among(option.name,
                           "alert bypass classtype filestore gid msg priority requires rev sid tag target")) {
        tests.push_back(option);
      }
    }
    add_rung("the protocol " + header_[1]);
    add_tests(tests);
    add_flow(flow);
    add_ends();
  }

  // The rungs take the file's name, since a dataset is looked for beside it.
  Ladder finish(const std::string& rule, const std::string& file) && {
    ladder_.rule = rule;
    ladder_.rungs = compile_rules({{file, text_}}, settings_);
    if (!ladder_.rungs.skipped.empty())
      throw Error("--explain: the rule cannot be taken apart: " + ladder_.rungs.skipped.front().cause);
    return std::move(ladder_);
  }

 private:
  void add_rung(const std::string& condition) {
    ladder_.conditions.emplace_back(trimmed(condition));
    text_ += rule_line(header_, ladder_.height(), options_);
  }

  // A condition is a test, with the buffer that is named before it and the modifiers that follow it. So it ends with
  // the last option that leaves a valid rule and adds no test.
  void add_tests(const RuleOptions& tests) {
    std::string condition;
    std::string undecided;
    for (size_t count = 0; const RuleOption& option : tests) {
      undecided += spelled(option);
      const std::optional<size_t> new_count = count_tests(options_ + condition + undecided);
      if (!new_count) continue;
      if (*new_count > count && count > 0) add_condition(std::exchange(condition, {}));
      condition += std::exchange(undecided, {});
      count = std::max(count, *new_count);
    }
    condition += undecided;
    if (!condition.empty()) add_condition(condition);
  }

  std::optional<size_t> count_tests(const std::string& options) try {
    return test_count(parser_.parse(rule_line(header_, 1, options)));
  } catch (const Error&) {
    return std::nullopt;
  }

  void add_condition(const std::string& options) {
    options_ += options;
    add_rung(options);
  }

  void add_flow(const std::string& value) {
    if (value.empty()) return;
    const std::string others = options_;
    for (std::vector<std::string_view> taken; const std::string_view part : split(value, ',')) {
      taken.push_back(part);
      options_ = fmt::format("flow:{}; {}", fmt::join(taken, ","), others);
      add_rung(fmt::format("flow:{};", part));
    }
  }

  void add_ends() {
    if (header_.size() == 2) return;
    if (wanted_header_[4] == "=>")
      throw Error("--explain: a rule with => cannot be taken apart; explain its two halves");
    header_[4] = wanted_header_[4];
    for (const auto& [word, name] :
         {std::pair{2, "the source"}, {3, "the source port"}, {5, "the destination"}, {6, "the destination port"}}) {
      if (wanted_header_[word] == "any") continue;
      header_[word] = wanted_header_[word];
      const Variables& variables = word % 3 == 0 ? settings_.port_groups : settings_.address_groups;
      const auto variable = variables.find(std::string_view{header_[word]}.substr(1));
      add_rung(fmt::format("{} {}{}", name, header_[word],
                           variable == variables.end() ? "" : ", which is " + variable->second));
    }
    header_[1] = "ip";
    header_[4] = "<>";
    text_ += rule_line(header_, ladder_.ends_sid(), "");
  }

  RuleParser& parser_;
  const RuleSettings& settings_;
  std::vector<std::string> wanted_header_;
  std::vector<std::string> header_;
  std::string options_;
  std::string text_;
  Ladder ladder_;
};

}  // namespace

std::optional<Ladder> build_ladder(u32 sid, const std::vector<RuleText>& texts, RuleSettings settings) {
  settings.threshold_file.clear();
  RuleParser parser{settings};
  std::optional<Ladder> ladder;
  u32 revision = 0;
  u32 gid = 0;
  for (const RuleText& text : texts) {
    for (const TextLine& line : rule_lines(text.text)) {
      if (RuleParser::find_sid(line.text) != sid) continue;
      try {
        const RuleInfo own = parser.parse(line.text).info;
        if (ladder && (own.gid != gid || own.revision <= revision)) continue;
        revision = own.revision;
        gid = own.gid;
      } catch (const Error&) {
        continue;  // loading the rules has reported it
      }
      ladder = LadderBuilder{split_rule(line.text), parser, settings}.finish(line.text, text.file);
      ladder->gid = gid;
    }
  }
  return ladder;
}

}  // namespace baleen
