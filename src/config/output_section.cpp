#include "config/eve_section.hpp"

namespace baleen::config {
namespace {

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

void read_output(const Node& root, const std::string& kind, const Node& options, OutputSettings& output,
                 Omissions& omitted) {
  const std::string filetype = options["filetype"].text_or("regular");
  if (kind == "file-store" && options["version"].is("2")) {
    output.file_store = {options["dir"].text_or("filestore"), options["force-filestore"].flag_or(false)};
    omitted.note_if_on(options, "file-store", {"write-fileinfo", "stream-depth", "force-magic", "xff.enabled"});
    return;
  }
  if (kind != "fast" && kind != "eve-log") {
    omitted.outputs.push_back(kind);
  } else if (filetype != "regular" && filetype != "file" && !filetype.starts_with("unix_")) {
    omitted.outputs.push_back(kind + " to " + filetype);
  } else if (kind == "fast") {
    output.fast.push_back(read_log_file(options, "fast.log"));
  } else {
    output.eve.push_back(read_eve(root, options, omitted));
    output.eve.back().file = read_log_file(options, "eve.json");
  }
}

}  // namespace

OutputSettings read_output_settings(const Node& root, Notices& notices) {
  OutputSettings output{.folder = root["default-log-dir"].text_or("."), .eve = {}, .fast = {}};
  Omissions omitted;
  for (const Node& item : root["outputs"].children) {
    const Node& options = item.item_options();
    if (options["enabled"].flag_or(false)) read_output(root, item.item_kind(), options, output, omitted);
  }
  add_notice(notices, "outputs not written", omitted.outputs);
  add_notice(notices, "EVE record types not written", omitted.record_types);
  add_notice(notices, "EVE options not honoured", omitted.options);
  return output;
}

}  // namespace baleen::config
