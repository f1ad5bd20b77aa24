#pragma once

#include <CLI/App.hpp>
#include <map>

#include "config/live_section.hpp"
#include "replay/replay.hpp"

namespace baleen {

// The flags of a live sensor, as they were typed.
class LiveFlags {
 public:
  void add_to(CLI::App& app);

  // The rest throw Error. This gives the settings that flags stand for, as --set takes them.
  std::vector<std::string> assignments() const;
  std::string expression() const;
  const std::string& expression_file() const { return filter_file_; }
  // The expression is the links' filter, unless a module takes it.
  config::LiveRequest request(bool with_filter) const;
  bool is_daemon() const { return is_daemon_; }

 private:
  std::vector<std::string> interfaces_;
  std::map<std::string, std::vector<std::string>> by_section_;
  std::vector<u16> netfilter_queues_;
  std::vector<std::string> filter_words_;
  std::string filter_file_;
  std::map<std::string, std::string> by_key_;
  bool fails_open_ = false;
  bool is_daemon_ = false;
};

CLI::App* add_replay_command(CLI::App& app, std::string& capture, ReplaySettings& settings);

}  // namespace baleen
