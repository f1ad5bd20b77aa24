#include "hunt/shard_journal.hpp"

#include "hunt/stored_json.hpp"
#include "output/fast_alert.hpp"

namespace baleen {
namespace {

std::string name_when_merged(const LogFileSettings& file, const char* usual) {
  return file.kind == LogFileSettings::Kind::regular && !file.path.string().starts_with("/dev/")
             ? file.path.filename().string()
             : usual;
}

}  // namespace

ShardJournal::ShardJournal(const Header& header, const OutputSettings& output, const RuleFacts& rules,
                           const CaptureTimeline& timeline, bool goes_on)
    : shares_flows_{header.hunt.shares_flows()}, file_{output.folder, {name, goes_on}}, fast_logs_{output.fast.size()} {
  nlohmann::json logs = nlohmann::json::array();
  for (const EveSettings& eve : output.eve) {
    eve_.emplace_back(eve, rules, &timeline);
    logs.push_back({{"name", name_when_merged(eve.file, "eve.json")}, {"stats", eve.stats}, {"host", eve.sensor_name}});
  }
  for (const LogFileSettings& fast : output.fast) logs.push_back({{"name", name_when_merged(fast, "fast.log")}});
  if (goes_on && file_size(output.folder / name) != 0) return;
  file_.write(stored_line({{"version", version},
                           {"shard", header.hunt.shard->index},
                           {"shards", header.hunt.shard->count},
                           {"identity", header.identity},
                           {"packet_alert_max", header.packet_alert_max},
                           {"logs", logs}}));
}

// A capture that is on its own has its thresholds to itself, so its alerts stand as they are.
void ShardJournal::write(std::span<const LogEntry> entries) {
  out_.clear();
  std::vector<std::string_view> texts;
  std::string fast;
  for (const LogEntry& entry : entries) {
    const bool is_match = entry.rule != nullptr;
    if (is_match && (entry.is_candidate != shares_flows_ || entry.rule->silent)) continue;
    texts.clear();
    fast.clear();
    for (EveFormat& format : eve_) texts.push_back(format.lines({&entry, 1}));
    if (is_match) append_fast_alert(entry, fast);
    texts.insert(texts.end(), fast_logs_, fast);
    if (!is_match && std::ranges::all_of(texts, &std::string_view::empty)) continue;

    out_.open_object();
    put_place(*entry.event);
    if (entry.is_candidate) put_match(entry);
    if (shares_flows_ && entry.event->kind == Event::Kind::flow)
      out_.key("flow").number(entry.event->totals.first_packet);
    if (is_match) out_.key("is_alert").truth(true);
    out_.key("texts").open_array();
    for (const std::string_view text : texts) out_.text(bytes_of(text));
    out_.close_array();
    out_.close_line();
  }
  file_.write(out_.written());
}

void ShardJournal::finish(const RunStats& stats, const std::vector<std::string>& faults) {
  file_.write(stored_line({{"stats", stored_stats(stats)}, {"faults", faults}}));
}

void ShardJournal::put_place(const Event& event) {
  const EventPlace& place = event.place;
  out_.key("at").open_array();
  for (const u64 rank :
       {shares_flows_ ? 0 : u64{ordinal_in(place.number)}, u64{place.clock}, u64{place.by_packet}, place.number,
        u64{place.tunnels_to_spare}, static_cast<u64>(place.cause), static_cast<u64>(event.kind)}) {
    out_.number(rank);
  }
  out_.close_array();
}

void ShardJournal::put_match(const LogEntry& match) {
  const Event& event = *match.event;
  const Endpoints& ends = event.ends;
  out_.key("match").open_array();
  for (const u64 fact :
       {u64{match.rule->gid}, u64{match.rule->sid}, event.stamp.time_us, event.totals.first_packet,
        u64{ends.ip_version}, ends.source.high, ends.source.low, ends.destination.high, ends.destination.low}) {
    out_.number(fact);
  }
  out_.close_array();
  out_.key("thresholds").open_array();
  for (const Threshold& threshold : match.rule->thresholds) {
    out_.open_array();
    out_.word(threshold_kinds.at(static_cast<size_t>(threshold.kind)));
    out_.word(threshold_tracks.at(static_cast<size_t>(threshold.track)));
    for (const u32 number : {threshold.count, threshold.seconds, threshold.multiplier}) out_.number(number);
    out_.close_array();
  }
  out_.close_array();
}

}  // namespace baleen
