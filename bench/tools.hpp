#pragma once

#include <string>
#include <vector>

#include "make_trace/trace.hpp"

// The commands of baleen_bench. Each prints its result, and throws Error.
namespace baleen::bench {

struct TraceRequest {
  std::string source;
  double megabytes = 0;
  std::string output;
  u32 shards = 0;
  double gbps = link_bits_per_second / 1e9;
  u64 seed = 1;
  u32 frame_size = 0;
  u32 round = 0;
  bool elephant = false;
};

struct OverloadRequest {
  std::string workload;
  std::string output;
  std::string rules;
  double scale = 1;
  u32 marked = 1000;
  u32 shards = 0;
};

struct CardRequest {
  std::string capture;
  u32 queues = 8;
  std::vector<double> gbps{100};
  std::vector<std::string> batch_sizes{"64M"};
  bool is_inline = false;
  std::vector<std::string> flags;  // Baleen's
};

struct ExpiryRequest {
  std::vector<double> millions{1, 2, 4, 8, 16};
  std::vector<std::string> flags;  // Baleen's
};

void make_trace(const TraceRequest& request);
void make_overload(const OverloadRequest& request);
void time_copy(const std::string& path, u32 repeats);
void feed_from_ideal_card(const CardRequest& request);
void time_ring_routes();
void time_runs();
void time_expiry(const ExpiryRequest& request);
void compare_scanners(const std::string& rules, const std::string& capture, bool on_cpu);

}  // namespace baleen::bench
