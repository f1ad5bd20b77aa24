#include "scanners/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/command_line.hpp"
#include "engine/engine.hpp"
#include "fast_patterns.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

std::vector<Literal> raw_fast_patterns(const std::string& rule_file) {
  std::vector<Literal> literals;
  for (const std::string& bytes : fast_patterns(rule_file, Searched::raw_bytes, false)) {
    if (bytes.size() >= 4) literals.push_back({bytes, true});
  }
  return literals;
}

// Its one lane copies each payload.
class PayloadCollector final : public Module {
 public:
  explicit PayloadCollector(Payloads& payloads) : payloads_{payloads} {}

  u64 bytes_per_flow() const override { return 0; }
  std::unique_ptr<ModuleLane> make_lane(Backend /*backend*/, u32 /*flow_capacity*/) override {
    return std::make_unique<CollectingLane>(payloads_);
  }
  void report(std::span<std::any> /*outputs*/, Counts& /*counts*/) override {}

 private:
  struct CollectingLane final : ModuleLane {
    Payloads& payloads;

    explicit CollectingLane(Payloads& target) : payloads{target} {}
    void inspect(Workspace& /*work*/, FlowBatch /*flows*/) override {}
    std::any take_output() override { return {}; }

    void commit(Workspace& /*work*/, FlowBatch flows) override {
      std::map<u64, Bytes> in_order;
      for (const FlowWork& flow : flows) {
        for (const Step& step : flow.steps) {
          if (step.packet != nullptr && step.packet->payload_size > 0)
            in_order[step.packet->number] = step.packet->payload();
        }
      }
      for (const auto& [number, bytes] : in_order) {
        const auto first = static_cast<u32>(payloads.pieces.size());
        payloads.packets.push_back({first, bytes.size(), static_cast<u32>(payloads.packets.size())});
        payloads.pieces.resize(first + (bytes.size() - 1) / sizeof(Piece) + 1);
        std::memcpy(&payloads.pieces[first], bytes.data(), bytes.size());
      }
    }
  };

  Payloads& payloads_;
};

}  // namespace

Contest::Contest(const std::string& rule_file, const std::string& capture) : literals_{raw_fast_patterns(rule_file)} {
  const CaptureList file = list_captures(capture);
  if (file.likely_size() > 2 * gib) throw Error(capture + " is over 2 GiB; a batch is at most 1");
  const EngineSettings settings{.backend = BackendChoice::cpu, .threads = 1};
  PayloadCollector collector{payloads_};
  Engine{settings, make_plan(settings, choose_placement(settings), file.likely_size(), 0), {&collector}}.run(file);
  for (const PlacedPacket& packet : payloads_.packets) payload_size_ += packet.size;
  if (literals_.empty()) throw Error(rule_file + " has no pattern of four bytes or more on payloads or streams");
  if (payload_size_ == 0) throw Error(capture + " holds no payload");
  fmt::print("{} literals; {} packets with {} bytes of payload\n\n", literals_.size(), payloads_.packets.size(),
             payload_size_);
  fmt::print("| Scanner | Runs on | Tables, KiB | Gbit/s | Packets that differ |\n|---|---|---|---|---|\n");
}

u32 Contest::enter(const std::string& name, u64 table_size, Executor& executor,
                   const std::function<void(Span<u32>)>& scan) {
  const Buffer<u32> signatures{executor.backend(), static_cast<u32>(payloads_.packets.size())};
  std::array<double, 3> seconds{};
  for (double& taken : seconds) {
    executor.zero(signatures.span());
    executor.wait();
    const auto start = std::chrono::steady_clock::now();
    scan(signatures.span());
    executor.wait();
    taken = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  }
  std::ranges::sort(seconds);
  std::vector<u32> found;
  executor.download(signatures.span(), found);
  if (reference_.empty()) reference_ = found;
  u32 differing = 0;
  for (size_t i = 0; i < found.size(); ++i) differing += found[i] != reference_[i] ? 1 : 0;
  fmt::print("| {} | {} | {} | {:.1f} | {} |\n", name, executor.backend() == Backend::gpu ? "GPU" : "one core",
             table_size == 0 ? "" : std::to_string(table_size / kib),
             static_cast<double>(payload_size_) * 8e-9 / seconds[1], differing);
  return differing;
}

void compare_scanners(const std::string& rules, const std::string& capture, bool on_cpu) {
  const Backend backend = on_cpu ? Backend::cpu : choose_placement({.gpus = {0}}).backend;
  Contest contest{rules, capture};
  u32 wrong = enter_own_scanners(contest, backend);
  if constexpr (BALEEN_VECTORSCAN) enter_vectorscan(contest);  // its faults are shown, but are not ours
  wrong += enter_automata(contest, backend);
  if (wrong != 0) throw Error("the scanners do not agree");
}

}  // namespace baleen::bench
