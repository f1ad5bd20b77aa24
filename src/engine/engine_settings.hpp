#pragma once

#include <vector>

#include "decode/decode_settings.hpp"
#include "exec/host_threads.hpp"
#include "flow/flow_settings.hpp"

namespace baleen {

enum class BackendChoice : u8 { automatic, gpu, cpu };

enum class ChecksumPolicy : u8 {
  validate,
  ignore,
  automatic,  // trust what was offloaded, and stop after packet 1000 if over a tenth were bad
};

// A zero leaves the choice to the engine.
struct EngineSettings {
  static constexpr u64 smallest_batch = 4 * u64{kib};
  static constexpr u64 largest_batch = gib;
  static constexpr u32 most_threads = 255;
  static constexpr u32 most_gpus = 16;

  BackendChoice backend = BackendChoice::automatic;
  u32 threads = 0;        // CPU: lanes. GPU: threads that read the file
  std::vector<u32> gpus;  // none is all; a card that is listed twice is used as two
  u32 gpu_lanes = 0;      // on each
  u64 batch_size = 0;
  u64 memory = 0;       // the budget on the CPU, or on each GPU
  u64 fails_after = 0;  // packets: the back end then fails on purpose
  bool profile = false;
  bool returns_frames = false;    // to the host: it pins room for several batches, and a card sets one aside
  bool decodes_by_layer = false;  // with packets sorted by their next header in between
  ChecksumPolicy checksums = ChecksumPolicy::automatic;
  TunnelSettings tunnels;
  Shard shard;
  FlowSettings flow;

  u32 thread_count() const { return threads != 0 ? threads : lesser(usable_cores(), most_threads); }
};

}  // namespace baleen
