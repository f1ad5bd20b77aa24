#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "match/regex/regex_compiler.hpp"
#include "rules/keywords/instruction_sets.hpp"
#include "rules/rule_info.hpp"
#include "rules/value_set.hpp"

// A rule while its keywords are read.
namespace baleen {

// A field as rules name it.
struct BufferKind {
  Field field = Field::payload;
  ProtocolSet protocols;  // empty: part of a packet
  u8 directions = direction::both;
  u8 milestone = 0;
  bool repeats = false;  // it can have several values, and naming it again lets the next tests take another
};

struct DraftContent {
  Content operation;
  std::string pattern;
  bool has_skip = false;
  bool fast_pattern = false;
  bool only_fast_pattern = false;
  bool raw_bytes = false;
};

struct DraftPcre {
  Pcre operation;
  const CompiledRegex* regex = nullptr;
};

struct DraftNumber {
  std::vector<Range> ranges;
  bool negated = false;
};

struct DraftCapture {
  std::vector<u32> words;
  u8 variable = 0;
};

struct DraftSetLookup {
  SetLookup operation;
  std::string name;
  DatasetOptions options;
  SetAccess::Kind kind = SetAccess::Kind::test;
};

struct DraftAddressLookup {
  AddressLookup operation;
  std::string category;  // of reputation; empty for countries
  std::vector<Range> ranges;
};

struct DraftTransform {
  Transform::Kind kind;
  Base64Mode mode = Base64Mode::rfc4648;
  u32 offset = 0;
  u32 size = 0;
  std::vector<u32> words;

  auto operator<=>(const DraftTransform&) const = default;
};

// An instruction is its own draft, unless it will point at something in the image.
template <class Operation>
Operation draft_of(Operation);
DraftContent draft_of(Content);
DraftPcre draft_of(Pcre);
DraftNumber draft_of(FieldNumber);
DraftSetLookup draft_of(SetLookup);
DraftAddressLookup draft_of(AddressLookup);
template <class... Operations>
std::variant<decltype(draft_of(std::declval<Operations>()))...> draft_of_any(InstructionSet<Operations...>);

using BufferTest = decltype(draft_of_any(BufferInstructions{}));
using StepTest = decltype(draft_of_any(StepInstructions{}));

struct DraftClause {
  BufferKind buffer;
  std::vector<DraftTransform> transforms;
  std::vector<BufferTest> tests;
  Absence absence = Absence::fails;

  // Those that see the buffer itself: up to and including the first base64_decode.
  std::span<const BufferTest> own_tests() const;
  bool decodes() const;
  // Its tests are of what libmagic says of the buffer, which only the host can ask.
  bool tests_magic() const { return buffer.field == Field::file_start; }
};

struct DraftFlowbit {
  Flowbit::Kind kind;
  std::vector<std::string> names;
};

struct DraftFlowint {
  Flowint operation;
  std::string name;
  std::string operand_name;
};

struct DraftEnd {
  const ValueSet* addresses = nullptr;
  const ValueSet* ports = nullptr;
};

class RuleDraft {
 public:
  RuleInfo info;
  Rule rule;  // all but its references into the image
  std::string action;
  std::string class_name;
  DraftEnd source;
  DraftEnd destination;
  u8 ip_version = 0;  // 0: both
  std::vector<std::pair<AppProtocol, Anomaly>> events;
  std::vector<StepTest> step_tests;
  std::vector<DraftClause> clauses;
  std::vector<DraftFlowbit> flowbits;
  std::vector<DraftFlowint> flowints;
  std::vector<DraftCapture> captures;
  bool transactional = false;
  std::shared_ptr<RuleDraft> request_half;  // of a transactional rule, which keeps the response's buffers
  bool strict = true;                       // what Suricata rejects is refused, even where it has a meaning

  void forbid(const std::string& cause) const;

  void note_use(std::string_view keyword) { keywords_.emplace(keyword); }
  bool uses(std::string_view keyword) const { return keywords_.contains(keyword); }

  // A sticky buffer takes the tests that follow it; the payload is the first.
  void select_buffer(const BufferKind& buffer);
  void direct_buffer(u8 directions);
  void add_transform(DraftTransform transform);
  void allow_absence(Absence absence);
  bool in_payload() const { return sticky_.buffer.field == Field::payload && !in_decoded_; }
  bool in_decoded() const { return in_decoded_; }
  bool in_buffer(const BufferKind& buffer) const { return sticky_.buffer.field == buffer.field; }

  // Nothing follows a decoding in its clause but the tests of the decoded bytes, once those are selected.
  void add_decoding(Base64Decode decoding);
  void select_decoded();

  // A relative test with no sticky buffer follows the last test, even if a modifier moved that.
  void add_test(BufferTest test, bool relative = false);
  void add_test_to(const BufferKind& buffer, BufferTest test);
  DraftContent& last_content();
  void move_last_content(const BufferKind& buffer);

  u8 define_variable(std::string_view name);
  // A number in the bounds, or a variable's name.
  Number number(std::string_view text, i64 lowest, i64 highest) const;

  void require_protocols(ProtocolSet protocols);
  void require_ip_protocol(u8 protocol);

  // Throws if the last sticky buffer got no test.
  void end_buffer() const;

 private:
  size_t clause_for(const DraftClause& wanted, bool fresh);
  void append(size_t clause, BufferTest test);

  DraftClause sticky_;
  bool sticky_used_ = true;
  std::optional<size_t> decoding_clause_;
  bool in_decoded_ = false;
  std::set<std::string, std::less<>> keywords_;
  std::optional<size_t> last_clause_;
  std::optional<std::pair<size_t, size_t>> last_content_;
  std::vector<std::string> variables_;
};

}  // namespace baleen
