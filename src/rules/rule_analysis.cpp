#include "rules/rule_analysis.hpp"

#include <algorithm>

#include "proto/description.hpp"
#include "rules/keywords/protocol_rules.hpp"
#include "rules/rule_checks.hpp"
#include "rules/text.hpp"
#include "rules/transactional.hpp"

namespace baleen {
namespace {

bool is_relative(const BufferTest& test) {
  return std::visit(
      [](const auto& kind) {
        if constexpr (requires { kind.relative; }) {
          return kind.relative;
        } else if constexpr (requires { kind.operation.relative; }) {
          return kind.operation.relative;
        } else if constexpr (requires { kind.format; }) {
          return kind.format.relative;
        } else {
          return false;
        }
      },
      test);
}

bool moves_cursor(const BufferTest& test) {
  if (const auto* content = std::get_if<DraftContent>(&test)) return !content->operation.negated;
  if (const auto* pcre = std::get_if<DraftPcre>(&test)) return !pcre->operation.negated;
  return std::holds_alternative<ByteJump>(test) || std::holds_alternative<ByteMath>(test) ||
         std::holds_alternative<BerStep>(test);
}

// A content that only has to come later is served best by the earliest match before it.
bool may_need_later_match(const BufferTest& follower) {
  if (std::holds_alternative<Base64Decode>(follower)) return false;  // it takes the first match alone
  const auto* content = std::get_if<DraftContent>(&follower);
  return is_relative(follower) && (content == nullptr || content->operation.bounded || content->operation.negated);
}

void mark_retries(std::vector<BufferTest>& tests) {
  bool needed = false;
  for (auto test = tests.rbegin(); test != tests.rend(); ++test) {
    if (auto* content = std::get_if<DraftContent>(&*test)) content->operation.retries = needed;
    if (auto* pcre = std::get_if<DraftPcre>(&*test)) pcre->operation.retries = needed;
    if (std::holds_alternative<Base64Decode>(*test)) needed = false;
    needed = (needed && !moves_cursor(*test)) || may_need_later_match(*test);
  }
}

bool has_absolute_position(const BufferTest& test) {
  const auto* content = std::get_if<DraftContent>(&test);
  return content != nullptr && !content->operation.relative && (content->has_skip || content->operation.bounded);
}

// Whether the tests give the same answer wherever in the buffer their match lies. Where it is known how much came
// before the buffer, a content may ask for its position too.
bool floats(std::span<const BufferTest> tests, bool knows_base) {
  bool cursor_moved = false;
  for (const BufferTest& test : tests) {
    const auto* pcre = std::get_if<DraftPcre>(&test);
    const auto* jump = std::get_if<ByteJump>(&test);
    const bool searches =
        std::holds_alternative<DraftContent>(test) || (pcre != nullptr && !pcre->regex->uses_subject_start);
    if (is_relative(test) ? !cursor_moved
                          : !searches || (has_absolute_position(test) && !(knows_base && moves_cursor(test))))
      return false;
    if (jump != nullptr && jump->origin == ByteJump::Origin::beginning) return false;
    cursor_moved = cursor_moved || moves_cursor(test);
  }
  return cursor_moved;
}

// Authors write hexadecimal digits in either case.
void ignore_case_of_digits(DraftClause& clause) {
  const Field field = clause.buffer.field;
  if (!clause.transforms.empty()) return;
  if (field != Field::tls_serial && field != Field::tls_fingerprint && field != Field::ja3_hash &&
      field != Field::ja4_hash)
    return;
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

bool is_payload(const DraftClause& clause) { return clause.buffer.field == Field::payload; }

// Addresses belong to messages as much as to packets.
bool is_packet_header(const DraftClause& clause) {
  const Field field = clause.buffer.field;
  return clause.buffer.milestone == 0 && !is_payload(clause) && field != Field::source_address &&
         field != Field::destination_address && field != Field::app_protocol && field != Field::first_app_protocol;
}

void check_completeness(const DraftClause& clause) {
  if (clause.absence == Absence::is_required && !clause.tests.empty()) refuse("an absent buffer cannot have tests");
  if (clause.absence == Absence::suffices && clause.tests.empty()) refuse("absent: or_else needs a test after it");
}

void plan_message_rule(RuleDraft& draft) {
  Rule& rule = draft.rule;
  if (rule.on_payload) refuse("it mixes tests of single packets with protocol buffers");
  for (DraftClause& clause : draft.clauses) {
    // Raw bytes may lie anywhere in the message, and only its end shows that it has no body.
    const bool awaits_end =
        is_payload(clause) || (clause.absence != Absence::fails && clause.buffer.milestone == milestone::body);
    if (awaits_end && rule.protocols.has(AppProtocol::http)) rule.milestones = milestone::body | milestone::complete;
    if (is_payload(clause)) clause.buffer.field = Field::message_stream;
  }
}

void plan_payload_rule(RuleDraft& draft) {
  Rule& rule = draft.rule;
  bool has_position = false;
  rule.looks_back = true;
  for (const DraftClause& clause : draft.clauses) {
    if (!is_payload(clause)) continue;
    has_position = has_position || std::ranges::any_of(clause.own_tests(), has_absolute_position);
    rule.looks_back = rule.looks_back && floats(clause.own_tests(), rule.on_stream_frame);
  }
  if (rule.on_payload || rule.on_stream) return;
  rule.on_stream = true;
  rule.on_payload = has_position || std::ranges::any_of(draft.step_tests, [](const StepTest& test) {
                      return std::holds_alternative<StreamSize>(test);
                    });
}

void plan_address_rule(RuleDraft& draft) {
  Rule& rule = draft.rule;
  const bool only_sets_bits = std::ranges::all_of(
      draft.flowbits, [](const DraftFlowbit& flowbit) { return flowbit.kind == Flowbit::Kind::set; });
  const bool only_tests_ends = std::ranges::all_of(draft.step_tests, [](const StepTest& test) {
    if (const auto* lookup = std::get_if<DraftAddressLookup>(&test)) return !lookup->category.empty();
    const auto* number = std::get_if<HeaderNumber>(&test);
    return number != nullptr && number->source == HeaderNumber::Source::protocol;
  });
  rule.acts_on_flow = only_tests_ends && only_sets_bits && draft.flowints.empty() && draft.info.flowvar_tests.empty() &&
                      !draft.info.bypasses && rule.directions == direction::both && rule.protocols.empty();
  rule.once_per_direction =
      rule.acts_on_flow && !draft.source.addresses->has_negation && !draft.destination.addresses->has_negation;
}

bool needs_tcp(ProtocolSet protocols) {
  const auto is_over_udp = [&](AppProtocol own) { return protocols.has(own) && describe(own).takes_datagrams; };
  return !protocols.empty() && !protocols.has(AppProtocol::dns) && std::ranges::none_of(dialogues(), is_over_udp);
}

void analyse_one_way(RuleDraft& draft) {
  Rule& rule = draft.rule;
  rule.sid = draft.info.sid;
  rule.action = draft.info.action;
  rule.silent = draft.info.silent && draft.info.files_to_store.scope == FileRequest::Scope::none;

  if (draft.strict) check_consistency(draft);
  if (draft.uses("base64_decode") && !draft.uses("base64_data"))
    throw Unsupported("base64_decode is not supported without base64_data, with which alone it can match");
  check_frames(draft);
  face_response_events(draft);
  plan_app_protocol_tests(draft);
  const bool has_header_buffer = std::ranges::any_of(draft.clauses, is_packet_header);
  for (DraftClause& clause : draft.clauses) {
    check_completeness(clause);
    ignore_case_of_digits(clause);
    fold_end_tests(clause.tests);
    mark_retries(clause.tests);
    rule.directions &= clause.buffer.directions;
    rule.milestones = std::max(rule.milestones, clause.buffer.milestone);
  }
  if (rule.directions == 0) refuse("its buffers and its flow keyword do not share a direction");
  if (rule.milestones != 0 && has_header_buffer) refuse("it mixes packet headers with protocol buffers");
  if (needs_tcp(rule.protocols)) {
    draft.require_ip_protocol(ip_protocol::tcp);
  }
  rule.on_payload = rule.on_payload || has_header_buffer;

  if (rule.milestones != 0) {
    plan_message_rule(draft);
  } else if (std::ranges::any_of(draft.clauses, is_payload)) {
    plan_payload_rule(draft);
  } else if (draft.clauses.empty()) {
    plan_address_rule(draft);
  }
  rule.acts_on_flow = rule.acts_on_flow || rule.milestones != 0 || (!rule.protocols.empty() && !rule.on_payload);
}

}  // namespace

void analyse(RuleDraft& draft) {
  std::erase_if(draft.clauses,
                [](const DraftClause& clause) { return clause.tests.empty() && clause.absence == Absence::fails; });
  if (draft.transactional) {
    split_transactional(draft);
    analyse_one_way(*draft.request_half);
  }
  analyse_one_way(draft);
}

void share_with_host(RuleDraft& draft) {
  const RuleInfo& info = draft.info;
  Rule& rule = draft.rule;
  const bool changes_flow =
      info.bypasses ||
      std::ranges::any_of(draft.flowbits, [](const auto& bit) { return !Flowbit{bit.kind}.is_test(); }) ||
      std::ranges::any_of(draft.flowints, [](const auto& flowint) { return !flowint.operation.is_test(); });
  if (changes_flow && info.tests_shared_state()) {
    throw Unsupported(
        "a change to flowbits or flowints, or bypass, is not supported after a test of xbits, hostbits, flowvar, "
        "file.magic or a changing dataset");
  }
  if (rule.milestones == 0 &&
      std::ranges::count(info.shared_bits, SharedBit::Track::transaction, &SharedBit::track) > 0)
    throw Unsupported("xbits: 'track tx' is not supported without a protocol's buffer");
  rule.awaits_count = info.awaits_count();
  rule.may_drop = info.action == Action::drop;
  rule.may_pass = info.action == Action::pass;
  rule.bypasses = info.bypasses;
  rule.defers_lookups = info.needs_values();
  rule.concerns_host = info.bypasses || info.shares_state() || !info.tags.empty();
}

}  // namespace baleen
