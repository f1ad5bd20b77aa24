#include "rules/rule_draft.hpp"

#include <algorithm>

#include "rules/text.hpp"

namespace baleen {

std::span<const BufferTest> DraftClause::own_tests() const {
  const auto decoding =
      std::ranges::find_if(tests, [](const BufferTest& test) { return std::holds_alternative<Base64Decode>(test); });
  return {tests.begin(), decoding == tests.end() ? decoding : decoding + 1};
}

bool DraftClause::decodes() const { return !tests.empty() && std::holds_alternative<Base64Decode>(own_tests().back()); }

void RuleDraft::forbid(const std::string& cause) const {
  if (strict) throw Error(cause);
}

void RuleDraft::select_buffer(const BufferKind& buffer) {
  in_decoded_ = false;
  if (buffer.field != sticky_.buffer.field) end_buffer();
  require_protocols(buffer.protocols);
  sticky_ = {buffer};
  sticky_used_ = in_payload();
}

void RuleDraft::direct_buffer(u8 directions) {
  if (sticky_used_ || sticky_.buffer.milestone == 0) refuse("only a protocol's sticky buffer takes a direction");
  sticky_.buffer.directions &= directions;
  if (sticky_.buffer.directions == 0) refuse("a buffer is given a direction that does not have it");
}

void RuleDraft::end_buffer() const {
  if (!sticky_used_) refuse("a sticky buffer is followed by no test");
}

void RuleDraft::add_transform(DraftTransform transform) {
  constexpr size_t most_transforms = 16;
  if (in_payload() || in_decoded_) refuse("it needs a sticky buffer before it, other than pkt_data and base64_data");
  if (sticky_.transforms.size() == most_transforms) refuse("a buffer takes at most {} transforms", most_transforms);
  if (sticky_.buffer.milestone == 0 && !Transform::is_simple(transform.kind))
    throw Unsupported("it is not supported on addresses and packet headers");
  if (!sticky_.transforms.empty() && sticky_used_ && last_clause_ &&
      clauses[*last_clause_].transforms == sticky_.transforms)
    forbid("no test can come between two transforms");
  sticky_.transforms.push_back(std::move(transform));
}

void RuleDraft::allow_absence(Absence absence) {
  if (in_payload() || sticky_used_) refuse("it comes right after a sticky buffer");
  DraftClause& clause = clauses[clause_for(sticky_, sticky_.buffer.repeats)];
  if (!clause.tests.empty()) refuse("it comes before any test of its buffer");
  clause.absence = absence;
  sticky_used_ = true;
}

void RuleDraft::add_decoding(Base64Decode decoding) {
  add_test(decoding, true);
  decoding_clause_ = last_clause_;
}

void RuleDraft::select_decoded() {
  if (!decoding_clause_) refuse("it needs a base64_decode before it");
  end_buffer();
  in_decoded_ = true;
}

void RuleDraft::add_test(BufferTest test, bool relative) {
  if (in_decoded_) return append(*decoding_clause_, std::move(test));
  const bool follows = relative && in_payload() && last_clause_ && !clauses[*last_clause_].decodes();
  append(follows ? *last_clause_ : clause_for(sticky_, !sticky_used_ && sticky_.buffer.repeats), std::move(test));
  sticky_used_ = true;
}

void RuleDraft::add_test_to(const BufferKind& buffer, BufferTest test) {
  require_protocols(buffer.protocols);
  if (in_buffer(buffer) && sticky_.transforms.empty() && !in_decoded_) return add_test(std::move(test));
  append(clause_for({buffer}, false), std::move(test));
}

DraftContent& RuleDraft::last_content() {
  if (!last_content_) refuse("it needs a content before it");
  return std::get<DraftContent>(clauses[last_content_->first].tests[last_content_->second]);
}

void RuleDraft::move_last_content(const BufferKind& buffer) {
  if (!last_content_) refuse("it needs a content before it");
  const auto is_content = [](const BufferTest& test) { return std::holds_alternative<DraftContent>(test); };
  const auto payload = std::ranges::find_if(clauses, [&](const DraftClause& clause) {
    return clause.buffer.field == Field::payload && !clause.decodes() && std::ranges::any_of(clause.tests, is_content);
  });
  if (!in_payload() || payload == clauses.end()) refuse("its content already belongs to a buffer");
  // As in Suricata, that is the payload's last content, even if others came after it.
  const auto last = std::find_if(payload->tests.rbegin(), payload->tests.rend(), is_content);
  BufferTest content = std::move(*last);
  payload->tests.erase(std::next(last).base());
  add_test_to(buffer, std::move(content));
}

u8 RuleDraft::define_variable(std::string_view name) {
  if (name.empty()) refuse("the variable needs a name");
  const auto known = std::ranges::find(variables_, name);
  if (known != variables_.end()) return static_cast<u8>(known - variables_.begin());
  if (variables_.size() == most_variables)
    throw Unsupported(fmt::format("a rule can have {} variables", most_variables));
  variables_.emplace_back(name);
  return static_cast<u8>(variables_.size() - 1);
}

Number RuleDraft::number(std::string_view text, i64 lowest, i64 highest) const {
  text = trimmed(unquoted(text));
  if (text.empty() || !is_lower(to_lower(static_cast<u8>(text[0])))) return {parse_signed(text, lowest, highest)};
  const auto known = std::ranges::find(variables_, text);
  if (known == variables_.end()) refuse("no byte_extract or byte_math before it defines '{}'", text);
  return {0, static_cast<u8>(known - variables_.begin())};
}

void RuleDraft::require_protocols(ProtocolSet protocols) {
  if (protocols.empty()) return;
  rule.protocols = rule.protocols.empty() ? protocols : rule.protocols & protocols;
  if (rule.protocols.empty()) refuse("it belongs to another protocol than the rest of the rule");
}

void RuleDraft::require_ip_protocol(u8 protocol) {
  if (rule.ip_protocol != Rule::any_protocol && rule.ip_protocol != protocol) {
    refuse("it belongs to another protocol than the rest of the rule");
  }
  rule.ip_protocol = protocol;
}

size_t RuleDraft::clause_for(const DraftClause& wanted, bool fresh) {
  for (size_t i = fresh ? 0 : clauses.size(); i > 0; --i) {
    const DraftClause& clause = clauses[i - 1];
    if (clause.buffer.field == wanted.buffer.field && clause.transforms == wanted.transforms && !clause.decodes() &&
        (clause.buffer.directions & wanted.buffer.directions) != 0)
      return i - 1;
  }
  clauses.push_back(wanted);
  return clauses.size() - 1;
}

void RuleDraft::append(size_t clause, BufferTest test) {
  std::vector<BufferTest>& tests = clauses[clause].tests;
  if (tests.size() == Clause::most_instructions) {
    throw Unsupported(fmt::format("a buffer can have {} tests", Clause::most_instructions));
  }
  if (std::holds_alternative<DraftContent>(test)) last_content_ = {clause, tests.size()};
  if (!std::holds_alternative<BufferSize>(test) && !std::holds_alternative<DraftNumber>(test)) last_clause_ = clause;
  tests.push_back(std::move(test));
}

}  // namespace baleen
