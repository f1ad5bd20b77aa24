#pragma once

#include <CLI/App.hpp>

#include "cli/chain_request.hpp"
#include "config/settings.hpp"

namespace baleen {

// The flags of the applications and of `run`, as they were typed.
class ChainFlags {
 public:
  static const char* help_on_commands();
  static bool is_command(std::string_view word);

  // Takes the command off the arguments, if they start with one of these.
  void take_command(std::vector<std::string>& arguments);
  const std::string& command() const { return command_; }
  void add_to(CLI::App& app);

  // The rest throw Error. This loads the libraries, and gives none if detection runs alone.
  std::optional<chain::Layout> layout() const;
  // The capture is empty for live links. Suits the settings to the chain.
  ChainRequest request(const chain::Layout& layout, const std::string& expression, const std::string& capture,
                       Settings& settings) const;

 private:
  chain::ModuleOptions module_options(const chain::Layout& layout, const std::string& expression,
                                      const std::string& capture) const;
  bool prints_packets() const { return command_ == "filter" && leaving_.empty() && !counts_protocols_; }

  std::string command_;
  std::string chain_;
  std::vector<std::string> libraries_;
  std::vector<std::string> assignments_;
  std::map<std::string, std::vector<std::string>> by_flag_;
  std::string leaving_;
  std::string dump_;
  std::string events_;
  std::string tap_;
  std::string scheduling_;
  bool counts_protocols_ = false;
};

}  // namespace baleen
