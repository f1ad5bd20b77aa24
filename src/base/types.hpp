#pragma once

#include <cstddef>
#include <cstdint>

// BALEEN_HD marks data-plane code, which runs on both back ends: it neither allocates nor throws, and bounds every
// loop. BALEEN_OUTLINE keeps a large function out of its callers, which would otherwise multiply nvcc's time.
#ifdef __CUDACC__
#define BALEEN_HD __host__ __device__
#define BALEEN_OUTLINE __noinline__
#else
#define BALEEN_HD
#define BALEEN_OUTLINE
#endif

// Before a loop whose indices must be constants for its arrays to stay in a GPU's registers.
#ifdef __CUDA_ARCH__
#define BALEEN_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define BALEEN_UNROLL
#else
#define BALEEN_UNROLL _Pragma("GCC unroll 64")
#endif

// Ends a class whose members stop short of its alignment, which is that of `Word`. nvcc spares such room when it
// assigns, and for that it stores all the rest byte by byte.
#define BALEEN_FILL_TO(Word) \
  Word:                      \
  0

namespace baleen {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

constexpr u32 kib = 1024;
constexpr u32 mib = 1024 * kib;
constexpr u64 gib = u64{1024} * mib;
constexpr u32 max_u32 = 0xffffffff;
constexpr u64 max_u64 = ~u64{0};

// These take values, since device code cannot bind a reference to a host constant as std::min does.
template <class T>
BALEEN_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BALEEN_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
BALEEN_HD constexpr T round_up(T value, T multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace baleen
