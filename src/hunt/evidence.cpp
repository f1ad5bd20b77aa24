#include "hunt/evidence.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "capture/record_reader.hpp"
#include "flow/flow_key.hpp"
#include "hunt/decoded_frame.hpp"

namespace baleen {
Evidence::Evidence(const std::filesystem::path& path, const EngineSettings& settings, std::span<const u16> ftp_ports)
    : path_{path},
      claim_{checked(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), "write to " + path.string())},
      settings_{settings},
      ftp_ports_{ftp_ports.begin(), ftp_ports.end()},
      longest_silence_us_{longest_silence_us(settings.flow)} {
  std::erase(ftp_ports_, 0);
}

Evidence::Pair Evidence::pair_of(const Endpoints& ends) {
  return std::minmax({host_key(ends, ends.source), host_key(ends, ends.destination)});
}

Evidence::Key Evidence::key_of(const Endpoints& ends) {
  const Endpoints lower = is_from_lower(ends) ? ends : ends.reversed();
  return {pair_of(ends), ends.has_ports ? lower.source_port : 0, ends.has_ports ? lower.destination_port : 0,
          ends.protocol};
}

// A packet without a flow stands for itself, under a key that no flow has.
Evidence::Flow Evidence::flow_of(const Event& event) {
  return {event.has_flow() ? key_of(event.ends) : Key{pair_of(event.ends), 0, 0, 0},
          event.has_flow() ? event.totals.first_number() : event.stamp.number,
          event.tunnel.ip_version != 0 ? std::optional{pair_of(event.tunnel)} : std::nullopt};
}

std::vector<Evidence::Cause> Evidence::causes_of(const LogEntry& match) const {
  using Track = Threshold::Track;
  const RuleInfo& rule = *match.rule;
  const Endpoints& ends = match.event->ends;
  const u32 capture = settings_.flow.separates_captures ? ordinal_in(match.event->place.number) : 0;
  const HostKey source = host_key(ends, ends.source);
  const HostKey destination = host_key(ends, ends.destination);
  std::vector<Cause> causes;
  for (const Threshold& threshold : rule.thresholds) {
    if (threshold.kind == Threshold::Kind::limit || threshold.track == Track::by_flow) continue;
    const Pair hosts = threshold.track == Track::by_both ? pair_of(ends)
                       : threshold.track == Track::by_rule
                           ? Pair{}
                           : Pair{threshold.track == Track::by_source ? source : destination, {}};
    causes.emplace_back(capture, rule.gid, rule.sid, hosts.first, hosts.second);
  }
  for (const SharedBit& bit : rule.shared_bits) {
    if (bit.track == SharedBit::Track::transaction || bit.is_test() == match.is_candidate) continue;
    const Pair hosts = bit.track == SharedBit::Track::pair
                           ? pair_of(ends)
                           : Pair{bit.track == SharedBit::Track::source ? source : destination, {}};
    causes.emplace_back(capture, 0, static_cast<u32>(std::hash<std::string>{}(bit.name)), hosts.first, hosts.second);
  }
  return causes;
}

void Evidence::note(std::span<const LogEntry> entries) {
  for (const LogEntry& entry : entries) {
    if (entry.rule == nullptr) continue;
    if (!entry.is_candidate) note_alert(entry);
    for (const Cause& cause : causes_of(entry)) {
      if (entry.is_candidate) contributors_[cause].insert(flow_of(*entry.event));
      if (!entry.is_candidate) effective_.insert(cause);
    }
  }
}

void Evidence::note_alert(const LogEntry& alert) {
  const Event& event = *alert.event;
  const RuleInfo& rule = *alert.rule;
  const Flow flow = flow_of(event);
  want(flow);
  std::string comment = fmt::format("[{}:{}:{}] {}", rule.gid, rule.sid, rule.revision, rule.message);
  if (event.stamp.number != 0)
    comments_.emplace(event.stamp.number, std::move(comment));
  else
    end_comments_.emplace(std::pair{flow.key, event.stamp.time_us}, std::move(comment));
  if (event.protocol == AppProtocol::ftp_data) ftp_hosts_.emplace(flow.first_number, pair_of(event.ends));
}

void Evidence::want(const Flow& flow) {
  starts_.emplace(flow.first_number, flow.key);
  fragmenting_.insert(std::get<Pair>(flow.key));
  if (flow.tunnel) fragmenting_.insert(*flow.tunnel);
}

// Only the captures are read in which a wanted flow starts, or may go on.
u64 Evidence::write(const CaptureTimeline& timeline, std::vector<std::string>& faults) {
  CaptureWriter writer{path_};
  for (const Cause& cause : effective_) {
    for (const Flow& flow : contributors_[cause]) want(flow);
  }
  for (size_t i = 0; i < timeline.starts.size(); ++i) {
    const CaptureStart& start = timeline.starts[i];
    const u64 end = i + 1 < timeline.starts.size() ? timeline.starts[i + 1].first_number : max_u64;
    std::erase_if(open_, [&](const auto& flow) {
      return timeline.is_separate || flow.second + longest_silence_us_ < start.capture->first_time_us;
    });
    const bool has_start = !starts_.empty() && starts_.begin()->first < end;
    const auto comment = comments_.lower_bound(start.first_number);
    if (has_start || !open_.empty() || (comment != comments_.end() && comment->first < end))
      copy_from(start, end, writer, faults);
  }
  writer.finish();
  return writer.frames();
}

void Evidence::copy_from(const CaptureStart& start, u64 end, CaptureWriter& writer, std::vector<std::string>& faults) {
  open_ftp_.clear();
  for (auto own = ftp_hosts_.lower_bound({start.first_number, {}}); own != ftp_hosts_.end() && own->first < end; ++own)
    open_ftp_.insert(own->second);

  std::vector<std::string> comments;
  u64 number = start.first_number;
  bool is_writing = false;
  const auto copy = [&](const Record& record) {
    bool is_wanted = false;
    comments.clear();
    for (; !starts_.empty() && starts_.begin()->first <= number; starts_.erase(starts_.begin())) {
      open_[starts_.begin()->second] = record.time_us;
      is_wanted = true;
    }
    for (auto [own, last] = comments_.equal_range(number++); own != last; ++own) comments.push_back(own->second);
    for_each_packet_in(record, settings_.tunnels,
                       [&](const Packet& packet) { is_wanted = takes(packet, record.time_us, comments) || is_wanted; });
    is_writing = true;
    if (is_wanted || !comments.empty()) writer.add(record, comments);
    is_writing = false;
  };
  try {
    for_each_record({{*start.capture}}, copy);
  } catch (const Error& error) {
    if (is_writing) throw;
    // The run has already named a capture that is damaged after its last alert.
    if (comments_.lower_bound(number) != comments_.lower_bound(end))
      faults.push_back(std::string{"some evidence is missing: "} + error.what());
    starts_.erase(starts_.begin(), starts_.lower_bound({end, {}}));
  }
}

// A datagram's first fragments come before the packet with which its flow starts, and only one of them has the ports.
bool Evidence::takes(const Packet& packet, u64 time_us, std::vector<std::string>& comments) {
  if (packet.ends.ip_version == 0) return false;
  if (packet.layer == Layer::fragment) return fragmenting_.contains(pair_of(packet.ends));
  const auto is_ftp_port = [&](u16 port) { return std::ranges::count(ftp_ports_, port) != 0; };
  bool is_taken = !open_ftp_.empty() && open_ftp_.contains(pair_of(packet.ends)) &&
                  (is_ftp_port(packet.ends.source_port) || is_ftp_port(packet.ends.destination_port));
  for (const Endpoints& ends : {packet.ends, flow_ends(packet)}) {
    const auto flow = open_.find(key_of(ends));
    if (flow == open_.end() || flow->second + longest_silence_us_ < time_us) continue;
    flow->second = std::max(flow->second, time_us);
    is_taken = true;
    while (auto comment = end_comments_.extract({flow->first, time_us})) comments.push_back(comment.mapped());
  }
  return is_taken;
}

}  // namespace baleen
