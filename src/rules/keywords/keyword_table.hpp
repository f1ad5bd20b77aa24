#pragma once

#include <functional>
#include <map>
#include <string>

#include "rules/rule_draft.hpp"
#include "rules/text.hpp"

namespace baleen {

// The host side of the keywords: each reads its value into the rule, or throws Error or Unsupported.
class KeywordTable {
 public:
  using Compile = std::function<void(RuleDraft& draft, std::string_view value)>;

  KeywordTable();

  void add(std::string_view name, Compile compile);
  // A keyword that takes no value.
  void add_flag(std::string_view name, std::function<void(RuleDraft&)> compile);

  std::vector<std::string_view> names() const;
  bool has(std::string_view name) const { return keywords_.contains(name); }
  void compile(RuleDraft& draft, const std::string& name, std::string_view value) const;

 private:
  std::map<std::string, Compile, std::less<>> keywords_;
};

// One for each file of this folder.
// clang-format off
#define BALEEN_KEYWORD_FAMILIES(X) \
  X(app_protocol) X(asn1) X(base64) X(buffer) X(byte_value) X(certificate_time) X(checksum) X(content) \
  X(description) X(dialogue) X(dialogue_value) X(entropy) X(event) X(file) X(flow) X(flowbits) X(flowint) X(frame) \
  X(length) X(lookup) X(packet_header) X(pcre) X(protocol_number) X(tag) X(threshold) X(transform) X(xbits)
// clang-format on

#define BALEEN_DECLARE_FAMILY(name) void add_##name##_keywords(KeywordTable& table);
BALEEN_KEYWORD_FAMILIES(BALEEN_DECLARE_FAMILY)
#undef BALEEN_DECLARE_FAMILY

// By its dotted name.
const BufferKind& buffer_named(std::string_view name);

// The bytes of a content's text, without its quotes.
std::string parse_pattern(std::string_view text);

}  // namespace baleen
