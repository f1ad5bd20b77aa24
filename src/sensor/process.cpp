#include "sensor/process.hpp"

#include <cap-ng.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>

#include "base/text.hpp"

namespace baleen {

std::optional<Account> account_to_run_as(const SensorSettings& settings) {
  if (settings.user.empty() && settings.group.empty()) return std::nullopt;
  Account account{geteuid(), getegid()};
  if (const std::string& name = settings.user; !name.empty()) {
    const std::optional<uid_t> number = parse_number<uid_t>(name);
    const passwd* user = number ? getpwuid(*number) : getpwnam(name.c_str());
    if (user == nullptr && !number) throw Error("there is no user named '" + name + "'");
    account = user != nullptr ? Account{user->pw_uid, user->pw_gid} : Account{*number, *number};
  }
  if (const std::string& name = settings.group; !name.empty()) {
    const std::optional<gid_t> number = parse_number<gid_t>(name);
    const group* named = number ? nullptr : getgrnam(name.c_str());
    if (named == nullptr && !number) throw Error("there is no group named '" + name + "'");
    account.group = number ? *number : named->gr_gid;
  }
  return account;
}

// Root keeps its way into other users' files, without which it could not write where an operator expects it to.
void drop_privileges(const std::optional<Account>& account, bool answers_netfilter) {
  capng_get_caps_process();
  const bool overrides =
      (account ? account->user : geteuid()) == 0 && capng_have_capability(CAPNG_EFFECTIVE, CAP_DAC_OVERRIDE) != 0;
  capng_clear(CAPNG_SELECT_CAPS);
  const auto kept = static_cast<capng_type_t>(CAPNG_EFFECTIVE | CAPNG_PERMITTED);
  if (answers_netfilter) capng_update(CAPNG_ADD, kept, CAP_NET_ADMIN);
  if (overrides) capng_update(CAPNG_ADD, kept, CAP_DAC_OVERRIDE);
  if (account && (account->user != geteuid() || account->group != getegid())) {
    checked(capng_change_id(static_cast<int>(account->user), static_cast<int>(account->group), CAPNG_INIT_SUPP_GRP),
            "change to user " + std::to_string(account->user));
  } else {
    checked(capng_apply(CAPNG_SELECT_CAPS), "drop privileges");
  }
  checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "drop privileges");
}

PidFile::PidFile(std::filesystem::path path) : path_{std::move(path)} {
  const std::string action = "write " + path_.string();
  file_ = Descriptor{checked(open(path_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644), action)};
  if (flock(*file_, LOCK_EX | LOCK_NB) != 0)
    throw Error("another sensor is running with the pid file " + path_.string());
  const std::string line = std::to_string(getpid()) + '\n';
  checked(ftruncate(*file_, 0), action);
  checked(write(*file_, line.data(), line.size()), action);
}

// By now the folder may be out of reach. An empty file at least names no other process.
PidFile::~PidFile() {
  if (unlink(path_.c_str()) != 0) std::ignore = ftruncate(*file_, 0);
}

Daemon::Daemon() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "become a daemon");
  const Descriptor from_child{ends[0]};
  to_parent_ = Descriptor{ends[1]};
  const pid_t child = checked(fork(), "become a daemon");
  if (child == 0) {
    setsid();
    return;
  }
  to_parent_ = {};
  if (char ready = 0; read(*from_child, &ready, 1) == 1) std::_Exit(0);
  waitpid(child, nullptr, 0);
  std::_Exit(1);
}

void Daemon::report_ready() {
  const Descriptor nowhere{checked(open("/dev/null", O_RDWR | O_CLOEXEC), "become a daemon")};
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(*nowhere, stream);
  std::ignore = write(*std::exchange(to_parent_, {}), "", 1);
}

}  // namespace baleen
