#pragma once

#include <functional>
#include <memory>
#include <string>

#include "baleen/table.hpp"
#include "base/error.hpp"

// The host's side of a module.
namespace baleen {

// A line of the closing summary, which hooks add to through Visit::count.
struct ModuleCounter {
  u32 index = 0;
};

// One of a live sensor's links, for PacketVisit::came_by. By default it stands for all, and for captures.
struct LinkId {
  u32 index = 0;
  u32 count = 1;
};

// Given to a module's constructor, which runs once, on the host. All that it hands out lasts for the run. To refuse its
// options, the constructor throws Error.
class Setup {
 public:
  virtual ~Setup() = default;

  // Each value of `--option MODULE.KEY=VALUE`. An option that no module asks for is an error.
  virtual std::vector<std::string> options(const std::string& key) = 0;
  // The last of them.
  std::string option(const std::string& key, const std::string& fallback = "");
  // The same as a whole number, or else an Error.
  u64 number(const std::string& key, u64 fallback, u64 highest = max_u64);

  // The last of them, or else an Error that says how it is given.
  std::string required_option(const std::string& key, const std::string& flag = "");
  // It is `yes` or `no`, and by default the latter.
  bool flag(const std::string& key);

  // A copy that hooks and the host can read. Each card has its own, to which the pointers in the module's struct are
  // led. Those among the items are not, so items refer to each other by index.
  template <class T>
  Span<const T> place(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {static_cast<const T*>(place_bytes(items.data(), items.size() * sizeof(T))), static_cast<u32>(items.size())};
  }

  // Any object, for the module's host functions alone.
  template <class T>
  T* keep(T object) {
    const auto kept = std::make_shared<T>(std::move(object));
    keep_alive(kept);
    return kept.get();
  }

  // Modules that give the same name get the same table, with the capacity that the first gave.
  virtual Table table(const std::string& name, u32 capacity) = 0;

  // By the name of its interface, or as NFQ#0. An empty name is any link, and an unknown one an Error.
  virtual LinkId link(const std::string& name) = 0;

  // The text follows the number, as in "packets with a low TTL".
  virtual ModuleCounter counter(const std::string& text) = 0;
  // If this one counts anything, the run ends with status 1.
  virtual ModuleCounter fault_counter(const std::string& text) = 0;

  // For what must not happen if the run is refused after all, such as writing a file.
  virtual void before_start(std::function<void()> action) = 0;

 private:
  virtual const std::string& module_name() const = 0;
  virtual const void* place_bytes(const void* bytes, u64 size) = 0;
  virtual void keep_alive(std::shared_ptr<void> object) = 0;
};

// As `inet_ntop` writes it.
std::string to_text(Address address, u32 ip_version);

// The members of an event's JSON object. Keys and texts may hold any bytes.
class EventRecord {
 public:
  virtual ~EventRecord() = default;

  virtual void number(std::string_view key, u64 value) = 0;
  virtual void text(std::string_view key, std::string_view value) = 0;
  virtual void truth(std::string_view key, bool value) = 0;
};

}  // namespace baleen
