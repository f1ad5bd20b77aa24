#include "rules/sets/public_suffixes.hpp"

#include <map>

#include "rules/sets/key_set_builder.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen {

Ref<PublicSuffixes> write_public_suffixes(std::string_view list, ImageBuilder& image) {
  std::map<std::string, u16> kinds;
  for (const TextLine& line : logical_lines(list)) {
    std::string_view rule = text_of(first_word(bytes_of(line.text)));
    if (rule.starts_with("//")) continue;
    u16 kind = PublicSuffixes::plain;
    if (take_prefix(rule, "*.")) kind = PublicSuffixes::wildcard;
    if (take_prefix(rule, "!")) kind = PublicSuffixes::exception;
    kinds[std::string{rule}] |= kind;
  }
  KeySetBuilder rules;
  for (const auto& [name, kind] : kinds) rules.add(name, kind);
  return image.add(std::vector{PublicSuffixes{rules.write(image)}});
}

}  // namespace baleen
