#include "rules/rule_checks.hpp"

#include <algorithm>

#include "rules/text.hpp"

namespace baleen {
namespace {

i64 constant_or_zero(Number number) { return number.is_constant() ? number.value : 0; }

// The window of a negated content has to fit as well.
u64 bytes_needed(const DraftClause& clause) {
  i64 needed = 0;
  i64 cursor = 0;
  for (const BufferTest& test : clause.own_tests()) {
    if (std::holds_alternative<ByteJump>(test) || std::holds_alternative<DraftPcre>(test)) cursor = 0;
    const auto* content = std::get_if<DraftContent>(&test);
    if (content == nullptr) continue;
    const Content& place = content->operation;
    const i64 start = std::max<i64>((place.relative ? cursor : 0) + constant_or_zero(place.skip), 0);
    const i64 end =
        start + (place.negated && place.relative ? constant_or_zero(place.span) : std::ssize(content->pattern));
    if (!place.negated) cursor = end;
    needed = std::max(needed, end);
  }
  return static_cast<u64>(needed);
}

// Suricata measures by the bound as it is written, which for <10 is one more than fits.
void check_room(const Range& sizes, u64 needed) {
  if (sizes.negated || sizes.mask != max_u64 || needed <= sizes.high) return;
  if (sizes.low == sizes.high || needed > sizes.high + 1)
    refuse("a buffer of at most {} bytes cannot hold contents that need {}", sizes.high, needed);
}

void check_sizes(const RuleDraft& draft, const DraftClause& clause) {
  for (const BufferTest& test : clause.own_tests()) {
    const auto* size = std::get_if<BufferSize>(&test);
    if (size == nullptr) continue;
    if (draft.uses("bsize")) check_room(size->allowed, bytes_needed(clause));
    for (const BufferTest& other : clause.own_tests()) {
      const auto* content = std::get_if<DraftContent>(&other);
      if (content != nullptr && !content->operation.negated) check_room(size->allowed, content->pattern.size());
    }
  }
  if (clause.buffer.field != Field::payload) return;
  for (const StepTest& test : draft.step_tests) {
    const auto* number = std::get_if<HeaderNumber>(&test);
    if (number != nullptr && number->source == HeaderNumber::Source::payload_size)
      check_room(number->allowed, bytes_needed(clause));
  }
}

void check_against_transform(Bytes pattern, Transform::Kind kind) {
  using Kind = Transform::Kind;
  const auto both_spaces = [](u8 a, u8 b) { return is_space(a) && is_space(b); };
  if (kind == Kind::to_lowercase && std::ranges::any_of(pattern, is_upper))
    refuse("a content after to_lowercase cannot have capitals");
  if (kind == Kind::to_uppercase && std::ranges::any_of(pattern, is_lower))
    refuse("a content after to_uppercase cannot have small letters");
  if (kind == Kind::strip_whitespace && std::ranges::any_of(pattern, is_space))
    refuse("a content after strip_whitespace cannot have white space");
  if (kind == Kind::compress_whitespace && std::ranges::adjacent_find(pattern, both_spaces) != pattern.end())
    refuse("a content after compress_whitespace cannot have a run of white space");
}

void check_against_field(const DraftContent& content, Field field) {
  const Bytes pattern = bytes_of(content.pattern);
  const bool has_colon = content.pattern.find(':') != std::string::npos;
  const auto is_hex = [](u8 byte) { return digit_value(byte) < 16; };
  if (field == Field::http_host && (content.operation.nocase || std::ranges::any_of(pattern, is_upper)))
    refuse("http.host is in lower case, so its contents take neither capitals nor nocase");
  if (field == Field::http_method && (is_blank(pattern[0]) || is_blank(pattern.back())))
    refuse("a method neither starts nor ends with white space");
  if (field == Field::ja3_hash && (pattern.size() != 32 || !std::ranges::all_of(pattern, is_hex)))
    refuse("a JA3 hash has 32 hexadecimal digits");
  if (field == Field::tls_fingerprint && (pattern.size() != 59 || !has_colon))
    refuse("a certificate's fingerprint has 20 pairs of digits with colons between them");
  if (field == Field::tls_serial && pattern.size() > 2 && !has_colon)
    refuse("a serial number has colons between its pairs of digits");
}

void check_patterns(const DraftClause& clause) {
  for (const BufferTest& test : clause.own_tests()) {
    const auto* content = std::get_if<DraftContent>(&test);
    if (content == nullptr) continue;
    if (content->raw_bytes && clause.buffer.field != Field::payload) refuse("rawbytes goes only with the payload");
    if (clause.transforms.empty()) check_against_field(*content, clause.buffer.field);
    if (content->operation.negated) continue;
    for (const DraftTransform& transform : clause.transforms)
      check_against_transform(bytes_of(content->pattern), transform.kind);
  }
}

void check_fast_pattern(const DraftClause& clause) {
  const DraftContent* previous = nullptr;
  bool chosen = false;
  for (size_t i = 0; i < clause.tests.size(); ++i) {
    const auto* content = std::get_if<DraftContent>(&clause.tests[i]);
    if (std::holds_alternative<DraftPcre>(clause.tests[i])) previous = nullptr;
    if (content == nullptr) continue;
    if (content->operation.relative && previous != nullptr && previous->only_fast_pattern)
      refuse("a content cannot be relative to one with fast_pattern:only");
    previous = content;
    if (!content->fast_pattern) continue;
    const bool placed = content->has_skip || content->operation.bounded;
    if (i >= clause.own_tests().size()) refuse("fast_pattern cannot go with base64_data");
    if (clause.absence != Absence::fails) refuse("fast_pattern cannot go with absent");
    if (std::exchange(chosen, true) && clause.buffer.field == Field::payload)
      refuse("only one content can be the fast_pattern");
    if (content->operation.negated && placed)
      refuse("a negated fast_pattern takes no offset, depth, distance or within");
    if (content->only_fast_pattern && (placed || content->operation.negated))
      refuse("fast_pattern:only takes no negation, offset, depth, distance or within");
  }
}

// A sticky buffer may open with a relative expression, which then counts from its start.
void check_relative_tests(const DraftClause& clause) {
  bool has_cursor = false;
  bool has_search = false;
  for (const BufferTest& test : clause.own_tests()) {
    const auto* pcre = std::get_if<DraftPcre>(&test);
    const auto* math = std::get_if<ByteMath>(&test);
    if (pcre != nullptr && pcre->operation.relative && !has_search && clause.buffer.field == Field::payload)
      refuse("a relative pcre needs a content or a pcre before it");
    if (math != nullptr && math->needs_cursor && !has_cursor && clause.buffer.field != Field::payload)
      refuse("a relative byte_math needs a match before it in its buffer");
    has_search = has_search || pcre != nullptr || std::holds_alternative<DraftContent>(test);
    has_cursor = has_cursor || !std::holds_alternative<BufferSize>(test);
  }
}

void check_protocol_tests(const RuleDraft& draft) {
  std::vector<Range> ranges;
  for (const StepTest& test : draft.step_tests) {
    const auto* number = std::get_if<HeaderNumber>(&test);
    if (number != nullptr && number->source == HeaderNumber::Source::protocol) ranges.push_back(number->allowed);
  }
  if (!ranges.empty() && draft.rule.ip_protocol != Rule::any_protocol) refuse("ip_proto needs the protocol ip");
  const auto is_exact = [](const Range& range) { return range.low == range.high && !range.negated; };
  if (ranges.size() > 1 && std::ranges::any_of(ranges, is_exact)) refuse("an exact ip_proto cannot go with another");
}

}  // namespace

void check_consistency(const RuleDraft& draft) {
  for (const DraftClause& clause : draft.clauses) {
    check_sizes(draft, clause);
    check_patterns(clause);
    check_fast_pattern(clause);
    check_relative_tests(clause);
  }
  check_protocol_tests(draft);
  if (draft.rule.on_payload && draft.rule.on_stream) refuse("it mixes tests of single packets with the stream");
}

}  // namespace baleen
