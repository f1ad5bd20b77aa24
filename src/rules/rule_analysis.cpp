#include "rules/rule_analysis.hpp"

#include <algorithm>

#include "rules/text.hpp"

namespace baleen {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

bool is_relative(const BufferTest& test) {
  return std::visit(
      Overloaded{[](const DraftContent& content) { return content.operation.relative; },
                 [](const DraftPcre& pcre) { return pcre.operation.relative; },
                 [](const IsDataAt& is_data_at) { return is_data_at.relative; },
                 [](const BufferSize& /*size*/) { return false; }, [](const FieldNumber& /*number*/) { return false; },
                 [](const auto& byte_value) { return byte_value.format.relative; }},
      test);
}

bool moves_cursor(const BufferTest& test) {
  if (const auto* content = std::get_if<DraftContent>(&test)) return !content->operation.negated;
  if (const auto* pcre = std::get_if<DraftPcre>(&test)) return !pcre->operation.negated;
  return std::holds_alternative<ByteJump>(test) || std::holds_alternative<ByteMath>(test);
}

// A content that only has to come later is served best by the earliest match before it.
bool may_need_later_match(const BufferTest& follower) {
  const auto* content = std::get_if<DraftContent>(&follower);
  return is_relative(follower) && (content == nullptr || content->operation.bounded || content->operation.negated);
}

void mark_retries(std::vector<BufferTest>& tests) {
  bool needed = false;
  for (auto test = tests.rbegin(); test != tests.rend(); ++test) {
    if (auto* content = std::get_if<DraftContent>(&*test)) content->operation.retries = needed;
    if (auto* pcre = std::get_if<DraftPcre>(&*test)) pcre->operation.retries = needed;
    needed = (needed && !moves_cursor(*test)) || may_need_later_match(*test);
  }
}

bool has_absolute_position(const BufferTest& test) {
  const auto* content = std::get_if<DraftContent>(&test);
  return content != nullptr && !content->operation.relative && (content->has_skip || content->operation.bounded);
}

// Whether the tests give the same answer wherever in the buffer their match lies.
bool floats(const std::vector<BufferTest>& tests) {
  bool cursor_moved = false;
  for (const BufferTest& test : tests) {
    const auto* pcre = std::get_if<DraftPcre>(&test);
    const auto* jump = std::get_if<ByteJump>(&test);
    const bool searches =
        std::holds_alternative<DraftContent>(test) || (pcre != nullptr && !pcre->regex->uses_subject_start);
    if (is_relative(test) ? !cursor_moved : !searches || has_absolute_position(test)) return false;
    if (jump != nullptr && jump->origin == ByteJump::Origin::beginning) return false;
    cursor_moved = cursor_moved || moves_cursor(test);
  }
  return cursor_moved;
}

// Authors write hexadecimal digits in either case.
void ignore_case_of_digits(DraftClause& clause) {
  const Field field = clause.buffer.field;
  if (field != Field::tls_serial && field != Field::tls_fingerprint && field != Field::ja3_hash) return;
  for (BufferTest& test : clause.tests) {
    if (auto* content = std::get_if<DraftContent>(&test)) content->operation.nocase = true;
  }
}

// `isdataat:!1,relative` is the old way to write endswith, and means that even after a negated content.
void fold_end_tests(std::vector<BufferTest>& tests) {
  for (size_t i = 1; i < tests.size(); ++i) {
    auto* content = std::get_if<DraftContent>(&tests[i - 1]);
    const auto* test = std::get_if<IsDataAt>(&tests[i]);
    if (content == nullptr || test == nullptr || !test->negated || !test->relative || test->position.value != 1)
      continue;
    content->operation.at_end = true;
    tests.erase(tests.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void check_sizes(const DraftClause& clause) {
  u64 least = 0;
  u64 most = max_u64;
  for (const BufferTest& test : clause.tests) {
    const auto* content = std::get_if<DraftContent>(&test);
    const auto* size = std::get_if<BufferSize>(&test);
    if (content != nullptr && !content->operation.negated) least = std::max<u64>(least, content->pattern.size());
    if (size != nullptr && !size->allowed.negated && size->allowed.mask == max_u64)
      most = std::min(most, size->allowed.high);
  }
  if (least > most) refuse("a buffer of at most {} bytes cannot hold a content of {}", most, least);
}

void plan_message_rule(RuleDraft& draft, DraftClause* payload) {
  Rule& rule = draft.rule;
  if (rule.on_payload) refuse("it mixes tests of single packets with protocol buffers");
  if (payload == nullptr) return;
  payload->buffer.field = Field::message_stream;
  // Raw bytes may lie anywhere in the message, so they are looked for as the whole of it arrives.
  if (rule.app_protocol == AppProtocol::http) rule.milestones = milestone::body | milestone::complete;
}

void plan_payload_rule(RuleDraft& draft, const DraftClause& payload) {
  Rule& rule = draft.rule;
  if (!rule.on_payload && !rule.on_stream) {
    rule.on_stream = true;
    rule.on_payload = std::ranges::any_of(payload.tests, has_absolute_position) ||
                      std::ranges::any_of(draft.step_tests, [](const StepTest& test) {
                        return std::holds_alternative<StreamSize>(test);
                      });
  }
  rule.looks_back = floats(payload.tests);
}

void plan_address_rule(RuleDraft& draft) {
  Rule& rule = draft.rule;
  const bool only_sets_bits = std::ranges::all_of(
      draft.flowbits, [](const DraftFlowbit& flowbit) { return flowbit.kind == Flowbit::Kind::set; });
  const bool only_tests_protocol = std::ranges::all_of(draft.step_tests, [](const StepTest& test) {
    const auto* number = std::get_if<HeaderNumber>(&test);
    return number != nullptr && number->source == HeaderNumber::Source::protocol;
  });
  rule.acts_on_flow = only_tests_protocol && only_sets_bits && rule.directions == direction::both &&
                      rule.app_protocol == AppProtocol::unknown;
  rule.once_per_direction =
      rule.acts_on_flow && !draft.source.addresses->has_negation && !draft.destination.addresses->has_negation;
}

}  // namespace

void analyse(RuleDraft& draft) {
  Rule& rule = draft.rule;
  rule.sid = draft.info.sid;
  rule.action = draft.info.action;
  rule.silent = draft.info.silent;
  rule.awaits_count = draft.info.awaits_count();

  std::erase_if(draft.clauses, [](const DraftClause& clause) { return clause.tests.empty(); });
  DraftClause* payload = nullptr;
  bool has_header_buffer = false;
  for (DraftClause& clause : draft.clauses) {
    check_sizes(clause);
    ignore_case_of_digits(clause);
    fold_end_tests(clause.tests);
    mark_retries(clause.tests);
    rule.directions &= clause.buffer.directions;
    rule.milestones = std::max(rule.milestones, clause.buffer.milestone);
    if (clause.buffer.field == Field::payload) payload = &clause;
    has_header_buffer = has_header_buffer || (clause.buffer.milestone == 0 && payload != &clause);
  }
  if (rule.directions == 0) refuse("its buffers and its flow keyword do not share a direction");
  if (rule.milestones != 0 && has_header_buffer) refuse("it mixes packet headers with protocol buffers");
  if (rule.app_protocol == AppProtocol::http || rule.app_protocol == AppProtocol::tls) {
    draft.require_ip_protocol(ip_protocol::tcp);
  }
  rule.on_payload = rule.on_payload || has_header_buffer;

  if (rule.milestones != 0) {
    plan_message_rule(draft, payload);
  } else if (payload != nullptr) {
    plan_payload_rule(draft, *payload);
  } else if (draft.clauses.empty()) {
    plan_address_rule(draft);
  }
  rule.acts_on_flow =
      rule.acts_on_flow || rule.milestones != 0 || (rule.app_protocol != AppProtocol::unknown && !rule.on_payload);
}

}  // namespace baleen
