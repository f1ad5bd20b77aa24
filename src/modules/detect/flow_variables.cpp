#include "modules/detect/flow_variables.hpp"

#include "modules/detect/set_value_stage.hpp"

namespace baleen {

std::shared_ptr<const NamedTexts> FlowVariables::of(const Event& event) const {
  const auto known = by_flow_.find(event.totals.first_packet);
  return known == by_flow_.end() ? nullptr : known->second.texts;
}

bool FlowVariables::tests_hold(const RuleInfo& rule, const Event& event) const {
  return std::ranges::all_of(rule.flowvar_tests, [&](const NamedText& test) {
    const auto texts = of(event);
    return texts && std::ranges::any_of(*texts, [&](const NamedText& text) {
             return text.first == test.first && text.second.find(test.second) != std::string::npos;
           });
  });
}

void FlowVariables::store(const RuleInfo& rule, const Event& event, Span<const u32> values) {
  if (rule.captured_names.empty() || !event.has_flow()) return;
  by_flow_.forget_expired(event.stamp.time_us);
  Stored& stored = by_flow_[event.totals.first_packet];
  NamedTexts texts = stored.texts ? *stored.texts : NamedTexts{};
  for (auto number = static_cast<u32>(rule.set_accesses.size()); const std::string& name : rule.captured_names) {
    for (const std::string_view value : SetValues::numbered(values, number++)) {
      auto known = std::ranges::find(texts, name, &NamedText::first);
      if (known == texts.end()) known = texts.insert(known, {name, ""});
      known->second = value;
    }
  }
  stored = {texts.empty() ? nullptr : std::make_shared<const NamedTexts>(std::move(texts)),
            event.stamp.time_us + flow_state_lifetime_us};
}

}  // namespace baleen
