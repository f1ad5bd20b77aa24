#include "rules/requirements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace baleen {
namespace {

using VersionNumbers = std::array<u64, 3>;

constexpr VersionNumbers matched_release{8, 0, 8};  // of Suricata

// Missing numbers are 0, and a suffix such as -dev does not count.
VersionNumbers parse_release(std::string_view text) {
  const std::vector<std::string_view> numbers = split(text.substr(0, text.find('-')), '.');
  VersionNumbers release{};
  if (numbers.size() > release.size()) refuse("'{}' is not a version", text);
  std::ranges::transform(numbers, release.begin(), [](std::string_view number) { return parse_unsigned(number); });
  return release;
}

// Such as ">= 7.0.3 < 8".
bool meets_all_bounds(std::string_view bounds) {
  bool met = true;
  do {
    const bool from_below = take_prefix(bounds, ">");
    if (!from_below && !take_prefix(bounds, "<")) refuse("a version follows >, >=, < or <=");
    const bool inclusive = take_prefix(bounds, "=");
    const auto [word, rest] = split_word(bounds);
    const VersionNumbers bound = parse_release(word);
    met = met && (matched_release == bound ? inclusive : (matched_release > bound) == from_below);
    bounds = rest;
  } while (!bounds.empty());
  return met;
}

bool is_met(const std::string& kind, std::string_view subject, const KeywordTable& keywords) {
  static const std::map<std::string_view, std::string> keyword_of_feature{
      {"ja3", "ja3.hash"}, {"ja4", "ja4.hash"}, {"geoip", "geoip"}};
  if (kind == "version") return std::ranges::count_if(split(subject, '|'), meets_all_bounds) > 0;
  if (kind == "keyword") return keywords.has(lowered(subject));
  // A kind that a later version invents is one that is not met.
  return kind == "feature" && keyword_of_feature.contains(subject) && keywords.has(keyword_of_feature.at(subject));
}

std::vector<std::string_view> find_unmet(std::string_view value, const KeywordTable& keywords) try {
  if (value.empty()) refuse("it takes a version, a feature or a keyword");
  std::vector<std::string_view> unmet;
  u32 versions = 0;
  for (const std::string_view requirement : split(value, ',')) {
    if (requirement.empty()) continue;
    const auto [kind, subject] = split_word(requirement);
    if (kind == "version" && ++versions > 1) refuse("it takes one version; join bounds with a space or |");
    if (!is_met(kind, subject, keywords)) unmet.push_back(requirement);
  }
  return unmet;
} catch (const Error& error) {
  refuse("requires: {}", error.what());
}

}  // namespace

void check_requirements(std::string_view value, const KeywordTable& keywords) {
  const std::vector<std::string_view> unmet = find_unmet(value, keywords);
  if (!unmet.empty()) throw Unsupported(fmt::format("it requires {}", fmt::join(unmet, ", ")));
}

}  // namespace baleen
