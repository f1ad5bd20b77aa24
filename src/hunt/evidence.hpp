#pragma once

#include <map>
#include <set>

#include "capture/timeline.hpp"
#include "engine/engine_settings.hpp"
#include "modules/detect/host_tables.hpp"
#include "modules/detect/log_entry.hpp"
#include "output/capture_writer.hpp"

namespace baleen {

// Notes which flows alerted, and afterwards copies their packets out of the captures. It also takes the flows without
// which those alerts would not come again: the ones that a threshold counted, or that set a shared bit.
class Evidence {
 public:
  // Throws Error if the file cannot be made.
  Evidence(const std::filesystem::path& path, const EngineSettings& settings, std::span<const u16> ftp_ports);

  // The candidates have to be among them.
  void note(std::span<const LogEntry> entries);
  // Gives the number of packets. A capture that can no longer be read is a fault, and does not stop it.
  u64 write(const CaptureTimeline& timeline, std::vector<std::string>& faults);

 private:
  using Pair = std::pair<HostKey, HostKey>;    // the lower first
  using Key = std::tuple<Pair, u16, u16, u8>;  // with their ports, and the protocol
  using Cause =
      std::tuple<u32, u32, u32, HostKey, HostKey>;  // a capture, and a rule or none; the hosts that it goes by

  struct Flow {
    Key key;
    u64 first_number;
    std::optional<Pair> tunnel;

    auto operator<=>(const Flow&) const = default;
  };

  static Pair pair_of(const Endpoints& ends);
  static Key key_of(const Endpoints& ends);
  static Flow flow_of(const Event& event);
  std::vector<Cause> causes_of(const LogEntry& match) const;
  void note_alert(const LogEntry& alert);
  void want(const Flow& flow);

  void copy_from(const CaptureStart& start, u64 end, CaptureWriter& writer, std::vector<std::string>& faults);
  bool takes(const Packet& packet, u64 time_us, std::vector<std::string>& comments);

  std::filesystem::path path_;
  Descriptor claim_;  // shows at the start that the file can be written, without emptying it
  EngineSettings settings_;
  std::vector<u16> ftp_ports_;
  u64 longest_silence_us_;

  std::map<Cause, std::set<Flow>> contributors_;
  std::set<Cause> effective_;                                     // in an alert
  std::multimap<u64, std::string> comments_;                      // by packet
  std::multimap<std::pair<Key, u64>, std::string> end_comments_;  // by flow and its last packet's time
  std::set<std::pair<u64, Key>> starts_;
  std::set<std::pair<u64, Pair>> ftp_hosts_;  // with where their data connection starts
  std::set<Pair> fragmenting_;

  std::map<Key, u64> open_;  // with the time of the latest packet
  std::set<Pair> open_ftp_;
};

}  // namespace baleen
