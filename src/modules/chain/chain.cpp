#include "modules/chain/chain.hpp"

#include <algorithm>
#include <set>

namespace baleen::chain {

class Chain::ModuleSetup final : public Setup {
 public:
  ModuleSetup(Chain& chain, Backend backend, const ModuleOptions& options)
      : chain_{chain}, backend_{backend}, options_{options} {}

  std::unique_ptr<ModuleInstance> make(const ModuleKind& kind) {
    module_ = kind.name;
    if (backend_ == Backend::gpu && !kind.runs_on_gpu)
      throw Error("the module " + module_ + " was not compiled by nvcc, so it needs --backend cpu");
    return kind.make(*this);
  }

  void refuse_unread_options() const {
    for (const auto& [key, value] : options_) {
      if (!read_.contains(key)) throw Error("no module of the chain has the option " + key);
    }
  }

  std::vector<std::string> options(const std::string& key) override {
    std::vector<std::string> values;
    const auto [first, last] = options_.equal_range(*read_.insert(module_ + '.' + key).first);
    for (auto option = first; option != last; ++option) values.push_back(option->second);
    return values;
  }

  Table table(const std::string& name, u32 capacity) override {
    std::deque<SharedTable>& tables = chain_.tables_;
    const auto known = std::ranges::find(tables, name, &SharedTable::name);
    return (known != tables.end() ? *known : tables.emplace_back(backend_, name, capacity, tables.size())).handle();
  }

  LinkId link(const std::string& name) override {
    if (name.empty()) return {};
    const std::vector<std::string>& known = chain_.interfaces_;
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) throw Error(module_ + " is to work on " + name + ", on which Baleen does not listen");
    return {static_cast<u32>(found - known.begin()), static_cast<u32>(known.size())};
  }

  ModuleCounter counter(const std::string& text) override { return add_counter(text, false); }
  ModuleCounter fault_counter(const std::string& text) override { return add_counter(text, true); }

  void before_start(std::function<void()> action) override { chain_.at_start_.push_back(std::move(action)); }

 private:
  const std::string& module_name() const override { return module_; }

  ModuleCounter add_counter(const std::string& text, bool is_fault) {
    chain_.counts_.push_back({module_ + ": " + text, is_fault});
    return {static_cast<u32>(chain_.counts_.size() - 1)};
  }

  const void* place_bytes(const void* bytes, u64 size) override {
    // One byte more, so that a pointer to the end is relocated too.
    u8* block = chain_.placed_.emplace_back(Backend::cpu, size + 1).data();
    std::copy_n(static_cast<const u8*>(bytes), size, block);
    return block;
  }

  void keep_alive(std::shared_ptr<void> object) override { chain_.kept_.push_back(std::move(object)); }

  Chain& chain_;
  Backend backend_;
  const ModuleOptions& options_;
  std::string module_;
  std::set<std::string> read_;
};

Chain::Chain(Layout layout, Backend backend, const std::vector<u32>& cards, const ModuleOptions& options,
             std::vector<std::string> interfaces)
    : layout_{std::move(layout)}, interfaces_{std::move(interfaces)} {
  ModuleSetup setup{*this, backend, options};
  for (const Link& link : layout_.links()) instances_.push_back(link.is_detection() ? nullptr : setup.make(link.kind));
  setup.refuse_unread_options();

  const std::set<u32> distinct{cards.begin(), cards.end()};
  Relocation of_tables;
  select_card(backend, cards.front());
  for (SharedTable& table : tables_) table.open_to_lanes(distinct.size(), of_tables);
  for (const u32 card : distinct) {
    select_card(backend, card);
    on_cards_[selected_card(backend)] = copy_to_selected_card(backend, of_tables);
  }
  select_card(backend, cards.front());
}

// The CPU gets copies too, so that it runs the code that a GPU does.
Chain::Instances Chain::copy_to_selected_card(Backend backend, Relocation relocation) {
  Executor executor{backend};
  for (const Memory& block : placed_) {
    const Memory& copy = copies_.emplace_back(backend, block.size());
    executor.copy(copy.data(), block.data(), block.size());
    relocation.add(block, copy);
  }
  executor.wait();
  Instances instances;
  for (const auto& instance : instances_) instances.push_back(instance ? instance->relocated(relocation) : nullptr);
  return instances;
}

void Chain::move_to_cpu() {
  for (SharedTable& table : tables_) table.move_to_cpu();
  on_cards_.clear();
  copies_.clear();
  on_cards_[0] = copy_to_selected_card(Backend::cpu, {});
}

void Chain::start() const {
  for (const auto& action : at_start_) action();
}

void Chain::finish(std::ostream& out) const {
  for (const auto& instance : instances_) {
    if (instance) instance->finish(out);
  }
}

}  // namespace baleen::chain
