#include "make_trace/sources.hpp"

#include <map>

#include "base/ascii.hpp"
#include "capture/record_reader.hpp"
#include "decode/decoded.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen::bench {
namespace {

constexpr double longest_flow_seconds = 20;

// The bytes of an address and a port: the source's, or the destination's.
std::string end_of(const Packet& packet, u32 index) {
  const u32 width = packet.ends.ip_version == 6 ? 16 : 4;
  std::string end{text_of(packet.ip_header().slice((width == 16 ? 8 : 12) + index * width, width))};
  return end.append(text_of(packet.transport_header().slice(2 * index, 2)));
}

// Its link layer becomes plain Ethernet.
Template template_of(const Packet& packet, bool from_client) {
  const double seconds =
      second_of(packet.time_us) + static_cast<double>(packet.time_us % microseconds_per_second) * 1e-6;
  Template result{std::vector<u8>(ethernet_size + packet.frame_size - packet.ip_offset), seconds, from_client,
                  packet.ends.ip_version == 6, ethernet_size + packet.payload_offset - packet.ip_offset};
  if (packet.ip_offset == ethernet_size) std::copy_n(packet.frame, ethernet_size, result.frame.begin());
  write_16(&result.frame[12], result.is_ipv6 ? 0x86dd : 0x0800);
  std::copy(packet.frame + packet.ip_offset, packet.frame + packet.frame_size, &result.frame[ethernet_size]);
  result.prepare_checksums(ethernet_size + packet.ip_header().size(),
                           packet.transport_header().size() + packet.payload_size, packet.ends.protocol);
  return result;
}

void start_at_zero(Flow& flow) {
  const double start = flow.front().seconds;
  const double scale = lesser(1.0, longest_flow_seconds / greater(flow.back().seconds - start, 1e-6));
  double latest = 0;
  for (Template& packet : flow) packet.seconds = latest = greater(latest, (packet.seconds - start) * scale);
}

std::vector<Flow> read_flows(const std::filesystem::path& path) {
  std::map<std::string, std::pair<std::string, Flow>> by_key;
  for_each_record(list_captures(path), [&](const Record& record) {
    const Packet packet = decoded(record);
    if ((packet.layer != Layer::tcp && packet.layer != Layer::udp) || packet.fault != Counter::none) return;
    const Endpoints& ends = packet.ends;
    const std::string source = end_of(packet, 0);
    const std::string destination = end_of(packet, 1);
    auto& [client, flow] =
        by_key[std::min(source, destination) + std::max(source, destination) + static_cast<char>(ends.protocol)];
    if (flow.empty()) client = ends.source_port < 1024 && ends.destination_port >= 1024 ? destination : source;
    flow.push_back(template_of(packet, source == client));
  });
  if (by_key.empty()) refuse("{} holds no TCP or UDP flow", path.string());
  std::vector<Flow> flows;
  for (auto& [key, entry] : by_key) start_at_zero(flows.emplace_back(std::move(entry.second)));
  return flows;
}

}  // namespace

std::vector<Source> read_sources(const std::filesystem::path& path) {
  if (path.extension() != ".mix") return {{read_flows(path)}};
  std::vector<Source> sources;
  for (const TextLine& line : logical_lines(read_text_file(path, "mix"))) {
    const size_t blank = line.text.find_last_of(" \t");
    char* end = nullptr;
    const double weight = std::strtod(line.text.c_str() + blank + 1, &end);
    if (blank == std::string::npos || *end != '\0' || !(weight > 0 && weight < 1e100))
      refuse("{}:{}: expected a capture and a weight above 0", path.string(), line.number);
    sources.push_back({read_flows(path.parent_path() / text_of(trim(bytes_of(line.text).first(blank)))), weight});
  }
  if (sources.empty()) refuse("{} lists no capture", path.string());
  return sources;
}

}  // namespace baleen::bench
