#include "rules/keywords/keyword_table.hpp"

#include "rules/keywords/missing_keywords.hpp"

namespace baleen {
namespace {

bool comes_once(std::string_view name) {
  return name == "dsize" || name == "flow" || name == "msg" || name == "rev" || name == "sid" || name == "smb.version";
}

}  // namespace

KeywordTable::KeywordTable() {
#define BALEEN_ADD_FAMILY(name) add_##name##_keywords(*this);
  BALEEN_KEYWORD_FAMILIES(BALEEN_ADD_FAMILY)
#undef BALEEN_ADD_FAMILY
  add("requires", [](RuleDraft& /*draft*/, std::string_view /*value*/) {});  // judged before all other options
}

void KeywordTable::add(std::string_view name, Compile compile) { keywords_.emplace(name, std::move(compile)); }

std::vector<std::string_view> KeywordTable::names() const {
  std::vector<std::string_view> names;
  names.reserve(keywords_.size());
  for (const auto& [name, compile] : keywords_) names.emplace_back(name);
  return names;
}

void KeywordTable::add_flag(std::string_view name, std::function<void(RuleDraft&)> compile) {
  add(name, [compile = std::move(compile)](RuleDraft& draft, std::string_view value) {
    if (!value.empty()) refuse("it takes no value");
    compile(draft);
  });
}

void KeywordTable::compile(RuleDraft& draft, const std::string& name, std::string_view value) const {
  const auto keyword = keywords_.find(name);
  if (keyword == keywords_.end()) {
    if (const std::string_view reason = why_missing(name); !reason.empty())
      throw Unsupported(fmt::format("the keyword {} is not supported: {}", name, reason));
    refuse("'{}' is not a keyword", name);
  }
  try {
    if (comes_once(name) && draft.uses(name)) draft.forbid("a rule can have only one");
    draft.note_use(keyword->first);
    keyword->second(draft, value);
  } catch (const Unsupported& error) {
    throw Unsupported(fmt::format("{}: {}", name, error.what()));
  } catch (const Error& error) {
    refuse("{}: {}", name, error.what());
  }
}

}  // namespace baleen
