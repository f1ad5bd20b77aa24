#include "rules/keywords/keyword_table.hpp"

namespace baleen {

void add_tag_keywords(KeywordTable& table) {
  table.add("tag", [](RuleDraft& draft, std::string_view value) {
    using Scope = Tag::Scope;
    using Metric = Tag::Metric;
    const std::vector<std::string_view> parts = split(value, ',');
    if (parts.size() == 2 || parts.size() > 4)
      refuse("it takes session or host, perhaps a count and what it counts, and then perhaps src or dst");
    Tag tag{choose<Scope>(parts[0], {{"session", Scope::session}, {"host", Scope::destination}})};
    if (parts.size() > 2) {
      tag.count = static_cast<u32>(parse_unsigned(parts[1], max_u32));
      tag.metric = choose<Metric>(
          parts[2], {{"packets", Metric::packets}, {"bytes", Metric::bytes}, {"seconds", Metric::seconds}});
    }
    if (parts.size() > 3) {
      const auto end = choose<Scope>(parts[3], {{"src", Scope::source}, {"dst", Scope::destination}});
      if (tag.scope != Scope::session) tag.scope = end;
    }
    draft.info.tags.push_back(tag);
  });
}

}  // namespace baleen
