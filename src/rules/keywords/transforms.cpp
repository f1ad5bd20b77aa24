#include "rules/keywords/keyword_table.hpp"

namespace baleen {

void add_transform_keywords(KeywordTable& table) {
  const auto add = [&](std::string_view name, Transform transform) {
    table.add_flag(name, [transform](RuleDraft& draft) { draft.add_transform(transform); });
  };
  add("dotprefix", Transform::dot_prefix);
  add("to_lowercase", Transform::to_lowercase);
  add("to_uppercase", Transform::to_uppercase);
  add("strip_whitespace", Transform::strip_whitespace);
  add("compress_whitespace", Transform::compress_whitespace);
  add("url_decode", Transform::url_decode);
}

}  // namespace baleen
