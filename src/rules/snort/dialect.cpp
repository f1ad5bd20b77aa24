#include "rules/snort/dialect.hpp"

#include <algorithm>

#include "rules/snort/stock_variables.hpp"
#include "rules/snort/values.hpp"
#include "rules/text.hpp"

namespace baleen::snort {
namespace {

// Where names such as http_uri stand among the contents.
struct ModifierPlaces {
  bool lacks_content = false;   // one has no content of its own before it
  bool ends_tests = false;      // no test follows the last
  bool follows_sticky = false;  // one of them, or rawbytes, comes after file_data or base64_data

  explicit ModifierPlaces(const RuleOptions& options) {
    bool has_content = false;
    bool in_sticky = false;
    for (const auto& [name, value] : options) {
      if (name == "content") has_content = true;
      if (is_buffer_test(name)) ends_tests = false;
      if (name == "file_data" || name == "base64_data" || name == "pkt_data") in_sticky = name != "pkt_data";
      if (name == "rawbytes" || is_http_modifier(name)) follows_sticky = follows_sticky || in_sticky;
      if (!is_http_modifier(name)) continue;
      lacks_content = lacks_content || !has_content;
      has_content = false;
      ends_tests = true;
    }
  }
};

bool is_transport(std::string_view protocol) {
  return protocol == "tcp" || protocol == "udp" || protocol == "icmp" || protocol == "ip";
}

bool has_snort3_header(const std::vector<std::string>& header) {
  static const Words actions{"block file_id react rewrite"};
  static const Words services{"file netbios-dgm netbios-ns netbios-ssn ssl sunrpc"};
  return header.size() < 7 || actions.has(header[0]) || services.has(header[1]);
}

bool is_snort3_syntax(const RuleOption& option) {
  const auto& [name, value] = option;
  if (name == "content") return !split_quoted(value).settings.empty();
  if (name == "stream_size") return value.find_first_of("<>=!0123456789") == 0;
  if (name == "tag") return is_snort3_tag(value);
  if (name == "dce_iface") return value.starts_with("uuid");
  if (is_http_modifier(name)) return !value.empty();
  if (largest_value(name) != 0 && value.find("<=>") != std::string::npos) return true;
  return is_foreign_to_suricata(name) && !is_keyword_of(Version::snort2, name);
}

// In Suricata, names of variables may follow the flags after a comma.
bool has_pcre_flag(const RuleOption& option, std::string_view letters) {
  if (option.name != "pcre") return false;
  const std::string_view flags = split(split(option.value, '/').back(), ',').front();
  return flags.find_first_of(letters) != std::string_view::npos;
}

bool is_snort2_syntax(const RuleOption& option) {
  const auto& [name, value] = option;
  if (name == "pcre") return has_pcre_flag(option, "K");
  if (name == "flowbits") return value.starts_with("setx") || value.starts_with("reset");
  if (name == "file_data") return !value.empty();
  if (name == "ttl") return value.starts_with('-') || value.ends_with('-');
  if (name == "urilen" || name == "dsize") return is_empty_without_ends(split(value, ',')[0]);
  return is_foreign_to_suricata(name);
}

bool has_metadata(const RuleOptions& options, const Words& keys) {
  const auto is_wanted = [&](std::string_view entry) { return keys.has(split_word(entry).first); };
  return std::ranges::any_of(options, [&](const RuleOption& option) {
    return option.name == "metadata" && std::ranges::any_of(split(option.value, ','), is_wanted);
  });
}

// A misspelt keyword does not count against a version, so that it is what gets reported.
bool has_words_of(Version version, const RuleOptions& options) {
  const Version other = version == Version::snort2 ? Version::snort3 : Version::snort2;
  return std::ranges::all_of(options, [&](const RuleOption& option) {
    return is_keyword_of(version, option.name) ||
           (!is_keyword_of(other, option.name) && option.name.find('.') == std::string::npos);
  });
}

bool has_only_snort2_keywords(const RuleOptions& options) {
  return std::ranges::all_of(options,
                             [](const RuleOption& option) { return is_keyword_of(Version::snort2, option.name); });
}

bool has_buffer_flag(const RuleOption& option) { return has_pcre_flag(option, "UIPHDMCKSYB"); }

}  // namespace

bool may_be_snort2(const RuleSyntax& rule) {
  const auto& [header, options] = rule;
  return header.size() == 7 && is_transport(header[1]) && has_only_snort2_keywords(options) &&
         std::ranges::none_of(options, is_snort3_syntax);
}

std::optional<Version> recognise(const RuleSyntax& rule, const RuleSettings& settings, bool invalid_for_suricata) {
  const auto& [header, options] = rule;
  const size_t words = header.size();
  if (words != 1 && words != 2 && words != 5 && words != 7) return {};
  if (words > 1 && !is_transport(header[1]) && !is_service(header[1])) return {};
  const ModifierPlaces modifiers{options};
  const bool lacks_variable =
      std::ranges::any_of(header, [&](const std::string& word) { return needs_stock_variable(word, settings); });

  const bool fits_snort3 = has_words_of(Version::snort3, options) && std::ranges::none_of(options, has_buffer_flag);
  const bool fits_snort2 = words == 7 && is_transport(header[1]) && has_words_of(Version::snort2, options);
  if (fits_snort3 && (has_snort3_header(header) || std::ranges::any_of(options, is_snort3_syntax) ||
                      (modifiers.lacks_content && !modifiers.ends_tests))) {
    return Version::snort3;
  }
  if (!fits_snort2) return {};

  static const Words actions{"activate dynamic log sdrop"};
  static const Words service{"service"};
  static const Words talos_keys{"impact_flag policy ruleset service"};
  if (fits_snort3 && modifiers.follows_sticky && !modifiers.ends_tests && !has_metadata(options, service)) {
    refuse(
        "an http_ keyword after file_data applies to the content before it in Snort 2, and after it in Snort 3; "
        "add metadata:service http for the first, or service:http for the second");
  }
  // Suricata's authors use these variables and this metadata too, so they count only if all else is Snort's.
  const bool is_hinted = (lacks_variable || (invalid_for_suricata && has_metadata(options, talos_keys))) &&
                         has_only_snort2_keywords(options);
  if (is_hinted || actions.has(header[0]) || modifiers.follows_sticky ||
      std::ranges::any_of(options, is_snort2_syntax)) {
    return Version::snort2;
  }
  return {};
}

}  // namespace baleen::snort
