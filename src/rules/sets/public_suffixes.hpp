#pragma once

#include "base/search.hpp"
#include "rules/sets/key_set.hpp"

namespace baleen {

// The list of publicsuffix.org. An entry's value says which of its three kinds of rule name it.
struct PublicSuffixes {
  static constexpr u16 plain = 1;
  static constexpr u16 wildcard = 2;  // each name one label below it is a suffix
  static constexpr u16 exception = 4;

  KeySet rules;

  // The suffix with the label before it, and the suffix alone. Both are empty if there is no such label.
  struct Parts {
    Bytes domain;
    Bytes suffix;
  };

  BALEEN_HD Parts split(Image image, Bytes text) const {
    const Bytes name = !text.empty() && text.back() == '.' ? text.first(text.size() - 1) : text;
    const u32 suffix = suffix_start(image, name);
    if (suffix < 2 || suffix == name.size()) return {};
    u32 domain = suffix - 1;
    while (domain > 0 && name[domain - 1] != '.') --domain;
    return {text.from(domain), text.from(suffix)};
  }

 private:
  BALEEN_HD u16 kinds_of(Image image, Bytes name) const {
    const u32 entry = rules.find(image, name);
    return entry == KeySet::none ? u16{0} : image[rules.values][entry];
  }

  // The longest rule decides, and without one the last label is the suffix.
  BALEEN_HD u32 suffix_start(Image image, Bytes name) const {
    u32 label = 0;
    for (u32 dot = find_byte(name, '.'); dot < name.size(); label = dot + 1, dot = find_byte(name, '.', label)) {
      const u16 kinds = kinds_of(image, name.from(label));
      if ((kinds & exception) != 0) return dot + 1;
      if ((kinds & plain) != 0 || (kinds_of(image, name.from(dot + 1)) & wildcard) != 0) break;
    }
    return label;
  }
};

Ref<PublicSuffixes> write_public_suffixes(std::string_view list, ImageBuilder& image);

}  // namespace baleen
