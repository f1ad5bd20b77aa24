#include <cub/block/block_scan.cuh>
#include <utility>

#include "exec/kernel.cuh"

// A radix sort, least significant digit first, in which each block has a tile of the keys.
namespace baleen::gpu {
namespace {

constexpr u32 digit_bits = 8;
constexpr u32 digits = 1 << digit_bits;  // a block has a thread for each
constexpr u32 warps = digits / warp_size;
constexpr u32 rounds = short_sort_tile / digits;

struct Pass {
  Span<const u64> keys;
  u64* sorted;
  u32 shift;
  u32 mask;
  u32* counts;  // by tile, and then by digit

  // A warp's keys lie side by side. Places past the end have a digit of their own.
  __device__ u32 place(u32 round) const {
    return blockIdx.x * short_sort_tile + (threadIdx.x / warp_size * rounds + round) * warp_size +
           threadIdx.x % warp_size;
  }
  __device__ u64 key(u32 round) const { return place(round) < keys.size() ? keys[place(round)] : 0; }
  __device__ u32 digit(u32 round, u64 key) const {
    return place(round) < keys.size() ? static_cast<u32>(key >> shift) & mask : digits;
  }
};

using WarpCounts = u32[warps][digits + 1];

// Counts each warp's digits, and gives each key the number of those before it in its warp that have the same.
__device__ void rank_in_warps(const Pass& pass, WarpCounts& counts, u64 (&keys)[rounds], u32 (&ranks)[rounds]) {
  for (u32 round = 0; round < rounds; ++round) keys[round] = pass.key(round);
  for (u32 warp = 0; warp < warps; ++warp) counts[warp][threadIdx.x] = 0;
  if (threadIdx.x < warps) counts[threadIdx.x][digits] = 0;
  __syncthreads();
  for (u32 round = 0; round < rounds; ++round) {
    const u32 digit = pass.digit(round, keys[round]);
    const u32 peers = __match_any_sync(max_u32, digit);
    const u32 earlier = __popc(peers & ((1U << threadIdx.x % warp_size) - 1));
    u32& count = counts[threadIdx.x / warp_size][digit];
    ranks[round] = count + earlier;
    __syncwarp();
    if (earlier == 0) count += __popc(peers);
    __syncwarp();
  }
  __syncthreads();
}

__global__ void __launch_bounds__(digits) count_digits(Pass pass) {
  __shared__ WarpCounts counts;
  u64 keys[rounds];
  u32 ranks[rounds];
  rank_in_warps(pass, counts, keys, ranks);
  u32 total = 0;
  for (u32 warp = 0; warp < warps; ++warp) total += counts[warp][threadIdx.x];
  pass.counts[blockIdx.x * digits + threadIdx.x] = total;
}

__global__ void __launch_bounds__(digits) move_keys(Pass pass) {
  using Scan = cub::BlockScan<u32, digits>;
  __shared__ Scan::TempStorage scan;
  __shared__ WarpCounts counts;
  u32 in_all_tiles = 0;
  u32 in_earlier_tiles = 0;
#pragma unroll 8
  for (u32 tile = 0; tile < gridDim.x; ++tile) {
    const u32 count = pass.counts[tile * digits + threadIdx.x];
    in_all_tiles += count;
    in_earlier_tiles += tile < blockIdx.x ? count : 0;
  }
  u64 keys[rounds];
  u32 ranks[rounds];
  rank_in_warps(pass, counts, keys, ranks);
  u32 start = 0;
  Scan{scan}.ExclusiveSum(in_all_tiles, start);
  start += in_earlier_tiles;
  for (u32 warp = 0; warp < warps; ++warp) {
    const u32 count = counts[warp][threadIdx.x];
    counts[warp][threadIdx.x] = start;
    start += count;
  }
  __syncthreads();
  for (u32 round = 0; round < rounds; ++round) {
    if (const u32 digit = pass.digit(round, keys[round]); digit < digits)
      pass.sorted[counts[threadIdx.x / warp_size][digit] + ranks[round]] = keys[round];
  }
}

}  // namespace

Span<u64> short_sort(Stream stream, Span<u64> keys, Span<u64> spare, u32 low_bit, u32 high_bit, Span<u32> scratch) {
  static_assert(short_sort_scratch >= longest_short_sort / short_sort_tile * digits);
  const u32 tiles = round_up(keys.size(), short_sort_tile) / short_sort_tile;
  for (u32 shift = low_bit; shift < high_bit; shift += digit_bits) {
    const Pass pass{keys, spare.data(), shift, (1U << lesser(digit_bits, high_bit - shift)) - 1, scratch.data()};
    start(count_digits, tiles, digits, stream, Urgency::brief, pass);
    start(move_keys, tiles, digits, stream, Urgency::brief, pass);
    std::swap(keys, spare);
  }
  return keys;
}

}  // namespace baleen::gpu
