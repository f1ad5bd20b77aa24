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
void add_app_protocol_keywords(KeywordTable& table);
void add_asn1_keywords(KeywordTable& table);
void add_base64_keywords(KeywordTable& table);
void add_buffer_keywords(KeywordTable& table);
void add_byte_value_keywords(KeywordTable& table);
void add_certificate_time_keywords(KeywordTable& table);
void add_checksum_keywords(KeywordTable& table);
void add_content_keywords(KeywordTable& table);
void add_description_keywords(KeywordTable& table);
void add_dialogue_keywords(KeywordTable& table);
void add_dialogue_value_keywords(KeywordTable& table);
void add_entropy_keywords(KeywordTable& table);
void add_event_keywords(KeywordTable& table);
void add_file_keywords(KeywordTable& table);
void add_flow_keywords(KeywordTable& table);
void add_flowbits_keywords(KeywordTable& table);
void add_flowint_keywords(KeywordTable& table);
void add_frame_keywords(KeywordTable& table);
void add_length_keywords(KeywordTable& table);
void add_lookup_keywords(KeywordTable& table);
void add_packet_header_keywords(KeywordTable& table);
void add_pcre_keywords(KeywordTable& table);
void add_protocol_number_keywords(KeywordTable& table);
void add_tag_keywords(KeywordTable& table);
void add_threshold_keywords(KeywordTable& table);
void add_transform_keywords(KeywordTable& table);
void add_xbits_keywords(KeywordTable& table);

// By its dotted name.
const BufferKind& buffer_named(std::string_view name);

// The bytes of a content's text, without its quotes.
std::string parse_pattern(std::string_view text);

}  // namespace baleen
