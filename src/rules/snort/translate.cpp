#include "rules/snort/translate.hpp"

#include <algorithm>
#include <utility>

#include "rules/rule_protocols.hpp"
#include "rules/snort/buffer_tests.hpp"
#include "rules/snort/buffers.hpp"
#include "rules/snort/upgrade.hpp"
#include "rules/snort/values.hpp"
#include "rules/text.hpp"

namespace baleen::snort {
namespace {

void check_keywords(const RuleOptions& options, Version version) {
  for (const auto& [name, value] : options) {
    if (!is_keyword_of(version, name)) refuse("'{}' is not a keyword", name);
  }
  for (const auto& [name, value] : options) {
    const bool is_stub = name == "metadata" && value.find("engine shared") != std::string::npos;
    const std::string_view obstacle = obstacle_to(is_stub ? "soid" : name);
    if (!obstacle.empty()) throw Unsupported(fmt::format("{}: {}", name, obstacle));
  }
}

bool lists(const RuleOptions& options, std::string_view name, std::string_view entry) {
  return std::ranges::any_of(options, [&](const RuleOption& option) {
    return option.name == name && std::ranges::count(split(lowered(option.value), ','), entry) > 0;
  });
}

u8 flow_directions(const RuleOptions& options) {
  if (lists(options, "flow", "to_server") || lists(options, "flow", "from_client")) return direction::to_server;
  if (lists(options, "flow", "to_client") || lists(options, "flow", "from_server")) return direction::to_client;
  return direction::both;
}

bool tests_single_packets(const RuleOptions& options) {
  static const Words keywords{"ack dsize flags fragbits fragoffset id ipopts sameip seq tos ttl window"};
  return lists(options, "flow", "no_stream") ||
         std::ranges::any_of(options, [](const RuleOption& option) { return keywords.has(option.name); });
}

std::string translate_action(const std::string& action) {
  if (action == "activate" || action == "dynamic") throw Unsupported(std::string{obstacle_to("activates")});
  if (action == "file_id") throw Unsupported(std::string{obstacle_to("file_meta")});
  return choose<std::string>(action, {{"alert", "alert"},
                                      {"log", "alert"},
                                      {"rewrite", "alert"},
                                      {"pass", "pass"},
                                      {"drop", "drop"},
                                      {"block", "drop"},
                                      {"sdrop", "drop"},
                                      {"reject", "reject"},
                                      {"react", "reject"}});
}

// Snort 3 may leave out the ports, or the addresses too.
std::vector<std::string> translate_header(std::vector<std::string> words) {
  words[0] = translate_action(words[0]);
  if (words.size() == 1) throw Unsupported("it only enables an event of Snort's own decoders and inspectors");
  if (words.size() == 2) words = {words[0], words[1], "any", "->", "any"};
  if (words.size() == 5) words = {words[0], words[1], words[2], "any", words[3], words[4], "any"};
  if (words[1] == "ssl") {
    words[1] = "tls";
  } else if (words[1] == "file") {
    words[1] = "tcp";
  } else if (words[1] == "kerberos") {
    words[1] = "krb5";
  } else if (words[1] == "netbios-ssn") {
    words[1] = "smb";
  } else if (is_service(words[1]) && protocols_named(words[1]).empty()) {
    throw Unsupported(fmt::format("the service {} is not recognised in traffic", words[1]));
  }
  return words;
}

// Follows the current buffer through the options of a Snort 3 rule.
class OptionTranslator {
 public:
  OptionTranslator(const RuleOptions& options, bool on_files) : flow_{flow_directions(options)}, directions_{flow_} {
    if (on_files) name_buffer({"file.data"});
    for (std::span rest{options}; !rest.empty(); rest = rest.subspan(1)) add_first(rest);
    end_buffer();
    if (directions_ == 0) throw Unsupported("it tests a request together with its response");
    if (uses_http && tests_single_packets(options)) throw Unsupported("it tests single packets together with HTTP");
    if (directions_ != flow_) narrow_flow();
  }

  RuleOptions translated;
  bool uses_http = false;

 private:
  void add_first(std::span<const RuleOption> options) try {
    const RuleOption& option = options.front();
    if (const std::optional<Buffer> buffer = find_buffer(options, flow_)) return name_buffer(*buffer);
    uses_http = uses_http || option.name == "urilen";
    if (!is_buffer_test(option.name)) return append(translate_plain_option(option));
    if (option.name == "absent" && !buffer_.part.empty()) throw Unsupported("it needs a whole buffer");
    append(tests_.translate(option));
    is_tested_ = true;
  } catch (const Unsupported& error) {
    throw Unsupported(fmt::format("{}: {}", options.front().name, error.what()));
  } catch (const Error& error) {
    refuse("{}: {}", options.front().name, error.what());
  }

  void name_buffer(const Buffer& buffer) {
    end_buffer();
    buffer_ = buffer;
    tests_ = BufferTests{buffer.is_payload()};
    is_tested_ = buffer.is_payload();
    directions_ &= buffer.directions;
    uses_http = uses_http || buffer.is_http();
    append(buffer.selection());
  }

  // Naming a buffer is a test in itself: that the message has it.
  void end_buffer() {
    if (!is_tested_) translated.push_back({"isdataat", "0"});
  }

  void narrow_flow() {
    const std::string side = directions_ == direction::to_server ? "to_server" : "to_client";
    const auto flow = std::ranges::find(translated, "flow", &RuleOption::name);
    if (flow == translated.end()) return translated.push_back({"flow", side});
    flow->value += ',' + side;
  }

  // A fast pattern is a hint, which Suricata takes once, and not for decoded bytes.
  void append(const RuleOptions& options) {
    for (const RuleOption& option : options) {
      if (option.name == "fast_pattern" && (buffer_.name == "base64_data" || std::exchange(has_fast_pattern_, true)))
        continue;
      translated.push_back(option);
    }
  }

  u8 flow_;
  u8 directions_;
  Buffer buffer_{"pkt_data"};
  BufferTests tests_{true};
  bool is_tested_ = true;
  bool has_fast_pattern_ = false;
};

// Snort 3 applies a rule to its services on any port, and its HTTP buffers imply that service.
bool is_for_http_service(const RuleOptions& options) {
  return lists(options, "service", "http") || std::ranges::count(options, "service", &RuleOption::name) == 0;
}

}  // namespace

RuleSyntax translate(const RuleSyntax& rule, Version version) {
  std::vector<std::string> header = translate_header(rule.header);
  check_keywords(rule.options, version);
  OptionTranslator options{version == Version::snort2 ? upgrade(rule.options) : rule.options, rule.header[1] == "file"};
  if (version == Version::snort3 && rule.header[1] == "tcp" && options.uses_http && is_for_http_service(rule.options)) {
    header[3] = header[6] = "any";
  }
  if (rule.header[0] == "log" || rule.header[0] == "sdrop") options.translated.push_back({"noalert"});
  return {std::move(header), std::move(options.translated)};
}

}  // namespace baleen::snort
