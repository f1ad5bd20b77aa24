#pragma once

#include <iosfwd>

#include "exec/executor.hpp"
#include "modules/chain/hook_stages.hpp"
#include "modules/chain/relocation.hpp"

// A module's struct as the engine sees it, which has never seen its type.
namespace baleen::chain {

class ModuleInstance {
 public:
  virtual ~ModuleInstance() = default;

  virtual std::unique_ptr<ModuleInstance> relocated(const Relocation& relocation) const = 0;
  virtual void run(Executor& executor, const Turn& turn) const = 0;
  virtual void report(const Emitted& event, EventRecord& record) const = 0;
  virtual void on_host(const Packet& packet) const = 0;
  virtual void finish(std::ostream& out) const = 0;
};

struct ModuleKind {
  // It is raised whenever a struct that modules are compiled with changes.
  static constexpr u32 interface_version = 5;
  static constexpr u64 configured_depth = max_u64;

  const char* name = nullptr;
  std::unique_ptr<ModuleInstance> (*make)(Setup&) = nullptr;
  u32 bytes_per_flow = 0;  // 0 if it visits frames
  u64 stream_depth = 0;    // 0 if it has no stream hook
  bool wants_flow_ends = false;
  bool looks_at_ip = false;
  bool emits = false;
  bool has_callback = false;
  bool rewrites = false;
  bool runs_on_gpu = false;
};

// clang-format off
template <class M> concept Emits = requires { typename M::Event; };
template <class M> concept HasCallback = requires { &M::on_host; };
template <class M> concept Finishes = requires { &M::finish; };
// clang-format on

template <class M>
class InstanceOf final : public ModuleInstance {
 public:
  static_assert(std::is_trivially_copyable_v<M> && sizeof(M) <= 2 * kib,
                "a module is copied into each kernel's arguments");
  static_assert(std::is_trivially_copyable_v<FlowMemory<M>> && alignof(FlowMemory<M>) <= 16);

  explicit InstanceOf(const M& module) : module_{module} {}

  static std::unique_ptr<ModuleInstance> make([[maybe_unused]] Setup& setup) {
    if constexpr (std::is_aggregate_v<M> || !std::is_constructible_v<M, Setup&>) {
      return std::make_unique<InstanceOf>(M{});
    } else {
      return std::make_unique<InstanceOf>(M{setup});
    }
  }

  std::unique_ptr<ModuleInstance> relocated(const Relocation& relocation) const override {
    auto copy = std::make_unique<InstanceOf>(module_);
    relocation.apply({reinterpret_cast<u8*>(&copy->module_), sizeof(M)});
    return copy;
  }

  void run(Executor& executor, const Turn& turn) const override {
    executor.for_each(turn.items, HookStage<M>{module_, turn});
  }

  void report([[maybe_unused]] const Emitted& emitted, [[maybe_unused]] EventRecord& record) const override {
    if constexpr (Emits<M>) {
      typename M::Event event;
      std::memcpy(static_cast<void*>(&event), emitted.body, sizeof event);
      module_.report(event, record);
    }
  }

  void on_host([[maybe_unused]] const Packet& packet) const override {
    if constexpr (HasCallback<M>) module_.on_host(packet);
  }

  void finish([[maybe_unused]] std::ostream& out) const override {
    if constexpr (Finishes<M>) module_.finish(out);
  }

 private:
  M module_;
};

template <class M>
ModuleKind kind_of() {
  ModuleKind kind{M::name, &InstanceOf<M>::make};
  if constexpr (FollowsFlows<M>) kind.bytes_per_flow = sizeof(FlowMemory<M>);
  if constexpr (HasStreamHook<M>) kind.stream_depth = ModuleKind::configured_depth;
  if constexpr (HasStreamHook<M> && requires { M::stream_depth; }) kind.stream_depth = M::stream_depth;
  if constexpr (requires { M::rewrites; }) kind.rewrites = M::rewrites;
  kind.wants_flow_ends = HasFlowEndHook<M>;
  kind.looks_at_ip = HasIpHook<M> || HasUdpHook<M> || HasTcpHook<M> || FollowsFlows<M>;
  kind.emits = Emits<M>;
  kind.has_callback = HasCallback<M>;
  kind.runs_on_gpu = gpu::built;
  return kind;
}

// Called while a program or a library starts, when nothing can be thrown. The version comes first, since the kind is
// not read unless that is the engine's own.
bool register_module(u32 interface_version, const ModuleKind& kind);

}  // namespace baleen::chain
