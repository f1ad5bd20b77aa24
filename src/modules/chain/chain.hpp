#pragma once

#include <deque>
#include <map>

#include "modules/chain/layout.hpp"
#include "modules/chain/shared_table.hpp"

namespace baleen::chain {

// By MODULE.KEY.
using ModuleOptions = std::multimap<std::string, std::string>;

// The modules of a layout, set up for one run, with all that they asked for.
class Chain {
 public:
  struct Count {
    std::string text;
    bool is_fault = false;
    u64 value = 0;
  };

  // Leaves the first card selected. Throws Error.
  Chain(Layout layout, Backend backend, const std::vector<u32>& cards, const ModuleOptions& options,
        std::vector<std::string> interfaces = {});

  const Layout& layout() const { return layout_; }
  // Of a live sensor. A packet's number, modulo their count, picks its own.
  const std::vector<std::string>& interfaces() const { return interfaces_; }
  // Not of detection. The first is for a module's host functions, and the second for its hooks.
  const ModuleInstance& instance(const Link& link) const { return *instances_[link.seat.module]; }
  const ModuleInstance& instance_on(u32 card, const Link& link) const { return *on_cards_.at(card)[link.seat.module]; }
  std::deque<SharedTable>& tables() { return tables_; }
  std::vector<Count>& counts() { return counts_; }

  // Once its lanes are gone. Tables on a card go back to what they held at the start.
  void move_to_cpu();

  // Before the first batch, and after the last.
  void start() const;
  void finish(std::ostream& out) const;

 private:
  class ModuleSetup;
  using Instances = std::vector<std::unique_ptr<ModuleInstance>>;  // by module

  Instances copy_to_selected_card(Backend backend, Relocation relocation);

  Layout layout_;
  std::vector<std::string> interfaces_;
  std::vector<std::shared_ptr<void>> kept_;
  std::vector<Memory> placed_;
  std::vector<Memory> copies_;  // of those, for all cards
  std::deque<SharedTable> tables_;
  std::vector<Count> counts_;
  std::vector<std::function<void()>> at_start_;
  Instances instances_;
  std::map<u32, Instances> on_cards_;
};

}  // namespace baleen::chain
