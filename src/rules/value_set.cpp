#include "rules/value_set.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "rules/text.hpp"

namespace baleen {
namespace {

using Value = ValueSet::Value;
using Intervals = ValueSet::Intervals;

constexpr u32 deepest_nesting = 64;
constexpr u32 most_terms = 1'000'000;
constexpr size_t most_expanded_bytes = 32 * mib;

Intervals merged(Intervals intervals) {
  std::ranges::sort(intervals, {}, &Interval<Value>::first);
  Intervals result;
  for (const auto& next : intervals) {
    if (result.empty() || (next.first > result.back().last && next.first - result.back().last > 1)) {
      result.push_back(next);
    } else {
      result.back().last = std::max(result.back().last, next.last);
    }
  }
  return result;
}

Intervals without(const Intervals& included, const Intervals& excluded) {
  Intervals result;
  auto hole = excluded.begin();
  for (auto [first, last] : included) {
    while (hole != excluded.end() && hole->last < first) ++hole;
    for (; hole != excluded.end() && hole->last < last; ++hole) {
      if (hole->first > first) result.push_back({first, hole->first - 1});
      first = hole->last + 1;
    }
    if (hole == excluded.end() || hole->first > last) {
      result.push_back({first, last});
    } else if (hole->first > first) {
      result.push_back({first, hole->first - 1});
    }
  }
  return result;
}

void add(ValueSet& target, const ValueSet& more) {
  for (size_t i = 0; i < 2; ++i) {
    target.families[i].insert(target.families[i].end(), more.families[i].begin(), more.families[i].end());
  }
}

Value parse_address(std::string_view text, bool ipv6) {
  std::array<u8, 16> bytes{};
  if (inet_pton(ipv6 ? AF_INET6 : AF_INET, std::string{trimmed(text)}.c_str(), bytes.data()) != 1) {
    refuse("'{}' is not an address", text);
  }
  Value value = 0;
  for (size_t i = 0; i < (ipv6 ? 16U : 4U); ++i) value = value << 8 | bytes[i];
  return value;
}

Value host_bits(std::string_view mask, bool ipv6) {
  if (!ipv6 && mask.find('.') != std::string_view::npos) return ~parse_address(mask, false) & max_u32;
  const u64 width = ipv6 ? 128 : 32;
  const u64 bits = width - parse_unsigned(mask, width);
  return bits == 0 ? 0 : ~Value{0} >> (128 - bits);
}

void add_addresses(std::string_view text, ValueSet& set) {
  const bool ipv6 = text.find(':') != std::string_view::npos;
  const size_t mark = text.find_first_of("/-");
  const Value address = parse_address(text.substr(0, mark), ipv6);
  Interval<Value> interval{address, address};
  if (mark != std::string_view::npos && text[mark] == '-') interval.last = parse_address(text.substr(mark + 1), ipv6);
  if (mark != std::string_view::npos && text[mark] == '/') {
    const Value hosts = host_bits(text.substr(mark + 1), ipv6);
    interval = {address & ~hosts, address | hosts};
  }
  if (interval.last < interval.first) refuse("the range {} runs backwards", text);
  set.families[ipv6 ? 1 : 0].push_back(interval);
}

void add_ports(std::string_view text, ValueSet& set) {
  const std::vector<std::string_view> ends = split(text, ':');
  if (ends.size() > 2 || text.empty() || text == ":") refuse("'{}' is not a port or a range of ports", text);
  const u64 first = ends.front().empty() ? 0 : parse_unsigned(ends.front(), 0xffff);
  const u64 last = ends.back().empty() ? 0xffff : parse_unsigned(ends.back(), 0xffff);
  if (last < first) refuse("the range {} runs backwards", text);
  set.families[0].push_back({first, last});
}

}  // namespace

const ValueSet* ValueSetParser::parse(std::string_view text) {
  if (const auto found = known_.find(text); found != known_.end()) return &found->second;
  if (const auto refusal = refusals_.find(text); refusal != refusals_.end()) throw Error(refusal->second);
  terms_left_ = most_terms;
  expanded_bytes_ = 0;
  try {
    ValueSet set = resolve(text, 0);
    if (set.families[0].empty() && set.families[1].empty()) refuse("{} leaves nothing to match", text);
    return &known_.emplace(text, std::move(set)).first->second;
  } catch (const Error& error) {
    refusals_.emplace(text, error.what());
    throw;
  }
}

void ValueSetParser::check_literals(Kind kind, std::string_view text) {
  ValueSetParser parser{kind, {}};
  parser.follows_variables_ = false;
  parser.terms_left_ = most_terms;
  parser.resolve(text, 0);
}

// Exclusions alone leave the rest of the address families that they name, and nothing of the other.
ValueSet ValueSetParser::resolve(std::string_view text, u32 depth) {
  Terms terms;
  collect_list(text, terms, depth);
  const bool only_excludes = terms.included.families[0].empty() && terms.included.families[1].empty();
  ValueSet set;
  for (size_t i = 0; i < 2; ++i) {
    const Intervals excluded = merged(terms.excluded.families[i]);
    set.has_negation = set.has_negation || !excluded.empty();
    const bool takes_all = only_excludes && !excluded.empty();
    set.families[i] = without(takes_all ? everything().families[i] : merged(terms.included.families[i]), excluded);
  }
  return set;
}

void ValueSetParser::collect_list(std::string_view list, Terms& terms, u32 depth) {
  if (depth > deepest_nesting) refuse("lists or variables nest more than {} deep", deepest_nesting);
  int open = 0;
  size_t start = 0;
  for (size_t at = 0; at < list.size() && open >= 0; ++at) {
    open += static_cast<int>(list[at] == '[') - static_cast<int>(list[at] == ']');
    if (open != 0 || list[at] != ',') continue;
    collect(trimmed(list.substr(start, at - start)), terms, depth);
    start = at + 1;
  }
  if (open != 0) refuse("the brackets of {} do not pair up", list);
  collect(trimmed(list.substr(start)), terms, depth);
}

void ValueSetParser::collect(std::string_view term, Terms& terms, u32 depth) {
  const bool is_list = term.starts_with('[') && term.ends_with(']');
  if (!is_list && terms_left_-- == 0) refuse("a list has more than {} entries", most_terms);
  if (take_prefix(term, "!")) {
    add(terms.excluded, resolve(term, depth + 1));
  } else if (is_list) {
    collect_list(term.substr(1, term.size() - 2), terms, depth + 1);
  } else if (take_prefix(term, "$")) {
    if (!follows_variables_) return;
    const auto variable = variables_.find(term);
    if (variable == variables_.end()) {
      refuse("${} is not set in vars.{}-groups", term, kind_ == Kind::ports ? "port" : "address");
    }
    expanded_bytes_ += variable->second.size();
    if (expanded_bytes_ > most_expanded_bytes)
      refuse("the variables of a list come to more than {} MiB", most_expanded_bytes / mib);
    collect_list(variable->second, terms, depth + 1);
  } else if (lowered(term) == "any") {
    add(terms.included, everything());
  } else {
    kind_ == Kind::ports ? add_ports(term, terms.included) : add_addresses(term, terms.included);
  }
}

ValueSet ValueSetParser::everything() const {
  if (kind_ == Kind::ports) return {{Intervals{{0, 0xffff}}, Intervals{}}};
  return {{Intervals{{0, max_u32}}, Intervals{{0, ~Value{0}}}}};
}

}  // namespace baleen
