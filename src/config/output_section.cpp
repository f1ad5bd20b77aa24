#include "config/sections.hpp"

namespace baleen::config {
namespace {

// What the outputs ask for and will not get.
struct Omissions {
  std::vector<std::string> outputs;
  std::vector<std::string> record_types;
  std::vector<std::string> options;

  void note_if_on(const Node& node, const std::string& prefix, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (node[name].is_set() && node[name].truth() != false) options.push_back(prefix + '.' + name);
    }
  }
};

LogFileSettings read_log_file(const Node& options, std::string_view default_name) {
  using enum LogFileSettings::Kind;
  const Node& type = options["filetype"];
  return {
      .path = options["filename"].text_or(default_name),
      .append = options["append"].flag_or(true),
      .kind = type.choice_or(
          regular,
          {{"regular", regular}, {"file", regular}, {"unix_stream", stream_socket}, {"unix_dgram", datagram_socket}})};
}

void read_alert_type(const Node& options, EveSettings& eve, Omissions& omitted) {
  const Node& metadata = options["metadata"];
  eve.alerts = true;
  eve.rule_metadata = metadata.is_set() ? metadata.flag_or(true) : metadata["rule.metadata"].flag_or(true);
  eve.packet = options["packet"].flag_or(false);
  omitted.note_if_on(options, "alert",
                     {"payload", "payload-printable", "payload-length", "http-body", "http-body-printable",
                      "websocket-payload", "websocket-payload-printable", "tagged-packets", "verdict", "xff.enabled",
                      "metadata.rule.raw", "metadata.rule.reference"});
}

EveSettings read_eve(const Node& options, Omissions& omitted) {
  EveSettings eve{.file = read_log_file(options, "eve.json"), .alerts = false};
  for (const Node& type : options["types"].children) {
    if (type.is_empty() || !type.item_options()["enabled"].flag_or(true)) continue;
    if (type.item_kind() == "alert") {
      read_alert_type(type.item_options(), eve, omitted);
    } else {
      omitted.record_types.push_back(type.item_kind());
    }
  }
  if (options["community-id"].flag_or(false)) {
    const Node& seed = options["community-id-seed"];
    if (seed.number_or(0) > 0xffff) seed.reject("a number up to 65535");
    eve.community_id_seed = static_cast<u16>(seed.number_or(0));
  }
  omitted.note_if_on(options, "eve-log",
                     {"ethernet", "pcap-file", "xff.enabled", "suricata-version", "prefix", "threaded",
                      "rotate-interval", "filemode"});
  return eve;
}

void read_output(const std::string& kind, const Node& options, OutputSettings& output, Omissions& omitted) {
  const std::string filetype = options["filetype"].text_or("regular");
  if (kind != "fast" && kind != "eve-log") {
    omitted.outputs.push_back(kind);
  } else if (filetype != "regular" && filetype != "file" && !filetype.starts_with("unix_")) {
    omitted.outputs.push_back(kind + " to " + filetype);
  } else if (kind == "fast") {
    output.fast.push_back(read_log_file(options, "fast.log"));
  } else {
    output.eve.push_back(read_eve(options, omitted));
  }
}

}  // namespace

OutputSettings read_output_settings(const Node& root, Notices& notices) {
  OutputSettings output{.folder = root["default-log-dir"].text_or("."), .eve = {}, .fast = {}};
  Omissions omitted;
  for (const Node& item : root["outputs"].children) {
    const Node& options = item.item_options();
    if (options["enabled"].flag_or(false)) read_output(item.item_kind(), options, output, omitted);
  }
  add_notice(notices, "outputs not written", omitted.outputs);
  add_notice(notices, "EVE record types not written", omitted.record_types);
  add_notice(notices, "EVE options not honoured", omitted.options);
  return output;
}

}  // namespace baleen::config
