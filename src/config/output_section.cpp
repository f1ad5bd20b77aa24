#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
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

// The dots in a property's name have made a tree of it.
void collect_kafka_properties(const Node& parent, const std::string& prefix, KafkaSettings& kafka) {
  for (const Node& node : parent.children) {
    const std::string name = prefix + node.name;
    if (name == "brokers") continue;
    if (node.is_set() && name != "topic" && name != "partition" && name != "patience")
      kafka.properties.emplace_back(name, node.value);
    collect_kafka_properties(node, name + '.', kafka);
  }
}

LogFileSettings read_kafka_log(const Node& options) {
  const Node& section = options["kafka"];
  KafkaSettings kafka{.topic = section["topic"].value};
  for (const std::string& broker : section["brokers"].texts())
    kafka.brokers.append(kafka.brokers.empty() ? "" : ",").append(broker);
  if (kafka.brokers.empty() || kafka.topic.empty())
    throw Error(options["filetype"].origin + ": " + options.key + " needs kafka.brokers and kafka.topic");
  if (const Node& partition = section["partition"]; partition.is("any")) {
    kafka.partition.reset();
  } else {
    kafka.partition = partition.is_set() ? parse_number<u32>(partition.value) : 0;
    if (!kafka.partition || *kafka.partition > u32{std::numeric_limits<int32_t>::max()})
      partition.reject("a partition's number, or any");
  }
  kafka.patience = std::chrono::seconds{section["patience"].number_or(kafka.patience.count())};
  // librdkafka itself refuses whatever does not go with idempotence, such as fewer acks.
  if (const Node& node = section["enable.idempotence"]; !node.flag_or(true)) node.reject("true");
  if (const Node& node = section["delivery.report.only.error"]; node.flag_or(false)) node.reject("false");
  collect_kafka_properties(section, "", kafka);
  return {.kind = LogFileSettings::Kind::kafka, .kafka = std::move(kafka)};
}

void read_output(const Node& root, const std::string& kind, const Node& options, OutputSettings& output,
                 Omissions& omitted) {
  const std::string filetype = options["filetype"].text_or("regular");
  if (kind == "file-store" && options["version"].is("2")) {
    output.file_store = {options["dir"].text_or("filestore"), options["force-filestore"].flag_or(false)};
    omitted.note_if_on(options, "file-store",
                       {"write-fileinfo", "stream-depth", "force-hash", "force-magic", "xff.enabled"});
    return;
  }
  if ((kind == "fast" || kind == "eve-log") && options["filename"].value.find('%') != std::string::npos)
    omitted.options.push_back("dates in " + kind + ".filename");
  const bool is_kafka = kind == "eve-log" && filetype == "kafka";
  if (kind != "fast" && kind != "eve-log") {
    omitted.outputs.push_back(kind);
  } else if (filetype != "regular" && filetype != "file" && !filetype.starts_with("unix_") && !is_kafka) {
    omitted.outputs.push_back(kind + " to " + filetype);
  } else if (kind == "fast") {
    output.fast.push_back(read_log_file(options, "fast.log"));
  } else {
    output.eve.push_back(read_eve(root, options, omitted));
    output.eve.back().file = is_kafka ? read_kafka_log(options) : read_log_file(options, "eve.json");
  }
}

}  // namespace

OutputSettings read_output_settings(const Node& root, Notices& notices) {
  OutputSettings output{.folder = root["default-log-dir"].text_or("."), .eve = {}, .fast = {}};
  Omissions omitted;
  for (const Node& item : omitted.items_with_kinds(root["outputs"])) {
    const Node& options = item.item_options();
    if (options["enabled"].flag_or(false)) read_output(root, item.item_kind(), options, output, omitted);
  }
  add_notice(notices, misplaced_heading, omitted.misplaced);
  add_notice(notices, "outputs not written", omitted.outputs);
  add_notice(notices, "EVE record types not written", omitted.record_types);
  add_notice(notices, "EVE options not honoured", omitted.options);
  return output;
}

}  // namespace baleen::config
