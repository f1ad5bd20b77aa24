#pragma once

#include <sys/types.h>

#include <optional>

#include "base/descriptor.hpp"
#include "config/sensor_settings.hpp"

// What a sensor does to its own process. All of it comes before the first thread, and throws Error.
namespace baleen {

struct Account {
  uid_t user;
  gid_t group;
};

// Nothing if the sensor is to stay who it is. A user alone brings their own group.
std::optional<Account> account_to_run_as(const SensorSettings& settings);

// Leaves no capability, except the one that each verdict to netfilter needs.
void drop_privileges(const std::optional<Account>& account, bool answers_netfilter);

// Holds a lock on the file, so that one that a crash has left is told from one in use.
class PidFile {
 public:
  explicit PidFile(std::filesystem::path path);
  ~PidFile();
  PidFile(const PidFile&) = delete;
  PidFile& operator=(const PidFile&) = delete;

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

// Goes on in a child. The parent exits once that is ready or has failed, so errors still reach the caller.
class Daemon {
 public:
  Daemon();

  void report_ready();

 private:
  Descriptor to_parent_;
};

}  // namespace baleen
