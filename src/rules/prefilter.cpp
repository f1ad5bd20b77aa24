#include "rules/prefilter.hpp"

#include <bitset>
#include <set>

namespace baleen {
namespace {

struct FastPattern {
  const DraftContent* content = nullptr;
  size_t clause = 0;
  u32 score = 0;
};

bool has_few_values(Field field) {
  return field == Field::http_method || field == Field::http_status_code || field == Field::http_status_message ||
         field == Field::http_protocol;
}

// Any content that must match gives the same alerts, so this is about speed alone. The author's choice is trusted
// unless it is a single byte.
u32 score(const DraftContent& content, Field field) {
  std::bitset<256> seen;
  for (const char byte : content.pattern) seen.set(static_cast<u8>(byte));
  const auto strength = static_cast<u32>(std::min<size_t>(content.pattern.size() + 2 * seen.count(), 999));
  const bool is_telling = content.pattern.size() >= (content.fast_pattern ? 2 : 4);
  const bool is_anchored = content.operation.bounded && !content.operation.relative;
  // A short pattern in the message's raw bytes would have every message scanned once more, and be found in most.
  if (field == Field::message_stream && !is_telling) return strength;
  return (has_few_values(field) && !content.fast_pattern ? 1000 : 9000) + (is_telling ? 4000 : 0) +
         (!is_telling && is_anchored ? 2000 : 0) + (content.fast_pattern ? 1000 : 0) + strength;
}

FastPattern choose_fast_pattern(const RuleDraft& draft) {
  FastPattern best;
  for (size_t i = 0; i < draft.clauses.size(); ++i) {
    if (draft.clauses[i].absence != Absence::fails || draft.clauses[i].tests_magic()) continue;
    for (const BufferTest& test : draft.clauses[i].own_tests()) {
      const auto* content = std::get_if<DraftContent>(&test);
      if (content == nullptr || content->operation.negated) continue;
      const FastPattern candidate{content, i, score(*content, draft.clauses[i].buffer.field)};
      if (candidate.score > best.score) best = candidate;
    }
  }
  return best;
}

Literal literal_of(const DraftContent& content, const Rule& rule) {
  const Content& operation = content.operation;
  Literal literal{content.pattern, operation.nocase};
  if (rule.on_stream_frame || operation.relative || !operation.skip.is_constant()) return literal;
  literal.earliest_start = static_cast<u32>(operation.skip.value);
  if (operation.bounded && operation.span.is_constant()) {
    literal.latest_end = static_cast<u32>(operation.skip.value + operation.span.value);
  }
  return literal;
}

// More than any limit if there are IPv6 addresses.
u64 count_of(const ValueSet& set) {
  if (!set.families[1].empty()) return max_u64;
  u64 count = 0;
  for (const auto& interval : set.families[0]) count += static_cast<u64>(interval.last - interval.first) + 1;
  return count;
}

RuleIndex write_index(const std::vector<std::pair<u32, const ValueSet*>>& rules, ImageBuilder& image) {
  std::map<u64, std::vector<u32>> changes;  // the rules that begin or cease to apply at a value
  for (const auto& [rule, set] : rules) {
    for (const auto& interval : set->families[0]) {
      changes[static_cast<u64>(interval.first)].push_back(rule);
      if (interval.last < max_u32) changes[static_cast<u64>(interval.last) + 1].push_back(rule);
    }
  }
  std::vector<u32> starts;
  std::vector<Ref<u32>> lists;
  std::set<u32> active;
  for (const auto& [value, toggled] : changes) {
    for (const u32 rule : toggled) {
      if (active.erase(rule) == 0) active.insert(rule);
    }
    starts.push_back(static_cast<u32>(value));
    lists.push_back(image.add(std::vector<u32>{active.begin(), active.end()}));
  }
  return {image.add(starts), image.add(lists)};
}

}  // namespace

void PrefilterBuilder::add(u32 index, const RuleDraft& draft, const std::vector<u32>& views) {
  const FastPattern fast = choose_fast_pattern(draft);
  if (fast.content != nullptr) {
    file(index, draft.rule, views[fast.clause], literal_of(*fast.content, draft.rule));
  } else if (draft.rule.milestones != 0) {
    on_messages_.push_back(index);
  } else {
    (draft.rule.once_per_direction ? on_first_packets_ : on_packets_).add(index, draft);
  }
}

void PrefilterBuilder::file(u32 index, const Rule& rule, u32 view, const Literal& literal) {
  for (const bool is_tcp : {false, true}) {
    if (rule.ip_protocol != Rule::any_protocol && is_tcp != (rule.ip_protocol == ip_protocol::tcp)) continue;
    for (const bool to_server : {false, true}) {
      if ((rule.directions & (to_server ? direction::to_server : direction::to_client)) == 0) continue;
      const u32 variant = View::variant(to_server, is_tcp);
      const bool is_tcp_payload = is_tcp && view == View::payload;
      if (!is_tcp_payload || rule.on_payload) literals_[{view, variant}][literal].push_back(index);
      if (is_tcp_payload && rule.on_stream) literals_[{View::stream, variant}][literal].push_back(index);
    }
  }
}

void PrefilterBuilder::write(std::vector<View>& views, RuleImage& layout, ImageBuilder& image) const {
  std::vector<Ref<u32>> rules_of_literal;
  for (const auto& [place, filed] : literals_) {
    const auto first_id = static_cast<u32>(rules_of_literal.size());
    std::vector<Literal> literals;
    for (const auto& [literal, rules] : filed) {
      literals.push_back(literal);
      rules_of_literal.push_back(image.add(rules));
    }
    views[place.first].literals[place.second] = compile_literals(literals, first_id, image);
  }
  layout.rules_of_literal = image.add(rules_of_literal);
  layout.on_first_packets = on_first_packets_.write(image);
  layout.on_packets = on_packets_.write(image);
  layout.on_messages = image.add(on_messages_);
}

void PrefilterBuilder::Unfiltered::add(u32 index, const RuleDraft& draft) {
  // Wide sets would be listed in most runs of an index, which would then grow with the square of the rules.
  const auto file_under = [&](std::array<Filed, 2>& by_end, const ValueSet* source, const ValueSet* destination,
                              u64 widest) {
    const bool by_source = count_of(*source) <= count_of(*destination);
    const ValueSet* narrower = by_source ? source : destination;
    if (count_of(*narrower) >= widest) return false;
    if (by_source || draft.rule.bidirectional) by_end[0].emplace_back(index, narrower);
    if (!by_source || draft.rule.bidirectional) by_end[1].emplace_back(index, narrower);
    return true;
  };
  if (!file_under(by_address, draft.source.addresses, draft.destination.addresses, 1 << 24) &&
      !file_under(by_port, draft.source.ports, draft.destination.ports, 1 << 8)) {
    listed.push_back(index);
  }
}

UnfilteredRules PrefilterBuilder::Unfiltered::write(ImageBuilder& image) const {
  return {image.add(listed),
          {write_index(by_address[0], image), write_index(by_address[1], image)},
          {write_index(by_port[0], image), write_index(by_port[1], image)}};
}

}  // namespace baleen
