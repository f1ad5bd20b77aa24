#pragma once

#include "baleen/module.hpp"

// Modules that exist to be measured. Chains name them like any other.
namespace baleen::bench {

constexpr u32 most_ways = 32;

// Deals packets out to `split.ways` class keys. It goes by a hash of their numbers, so that neighbours differ.
class Splitter {
 public:
  static constexpr const char* name = "split";

  explicit Splitter(Setup& setup) : ways_{static_cast<u32>(setup.number("ways", 1, most_ways))} {
    if (ways_ == 0) throw Error("split.ways is at least 1");
  }

  BALEEN_HD u32 on_ip(PacketVisit& packet) const {
    const u64 spread = packet.decoded().number * 0x9e3779b97f4a7c15;
    return static_cast<u32>((spread ^ spread >> 29) * 0xbf58476d1ce4e5b9 >> 32) % ways_;
  }

 private:
  u32 ways_;
};

// Hashes each payload with the one of 32 loops that the class key names. Alone at its position it is a hook that
// branches. As `digest|digest|...` each launch takes one loop only, and so stands for a module of its own.
class Digester {
 public:
  static constexpr const char* name = "digest";

  explicit Digester(Setup& setup) : sampled_{setup.counter("as the sum of sampled hashes")} {}

  // Returning the hash keeps its loop alive. Counting all would time the contention for the counter.
  BALEEN_HD u32 on_ip(PacketVisit& packet) const {
    const u32 hash = hash_among<0, most_ways>(packet.class_key(), packet.payload());
    if (packet.decoded().number % 64 == 0) packet.count(sampled_, hash);
    return hash;
  }

 private:
  template <u32 first, u32 count>
  BALEEN_HD static u32 hash_among(u32 way, Bytes bytes) {
    if constexpr (count == 1) {
      u32 hash = first;
      for (const u8 byte : bytes) hash = step<first>(hash, byte);
      return hash;
    } else {
      constexpr u32 half = count / 2;
      return way < first + half ? hash_among<first, half>(way, bytes) : hash_among<first + half, half>(way, bytes);
    }
  }

  // Four kinds of step, of about the same cost, with eight sets of constants each.
  template <u32 way>
  BALEEN_HD static u32 step(u32 hash, u32 byte) {
    constexpr u32 shift = 3 + way / 4;
    constexpr u32 odd = 0x9e3779b1U * (2 * way + 1);
    if constexpr (way % 4 == 0) {
      return (hash ^ byte ^ hash >> shift) * odd;
    } else if constexpr (way % 4 == 1) {
      return (hash << shift | hash >> (32 - shift)) + byte * odd;
    } else if constexpr (way % 4 == 2) {
      return hash >> shift ^ ((hash ^ byte) & 0xff) * odd;
    } else {
      return hash ^ ((hash << shift) + (hash >> 2) + byte + odd);
    }
  }

  ModuleCounter sampled_;
};

// Has flows tracked and streams put together, and only counts their bytes.
class StreamDrain {
 public:
  static constexpr const char* name = "drain";

  explicit StreamDrain(Setup& setup) : bytes_{setup.counter("stream bytes")} {}

  BALEEN_HD void on_stream(StreamChunk& chunk) const { chunk.count(bytes_, chunk.bytes().size()); }

 private:
  ModuleCounter bytes_;
};

}  // namespace baleen::bench
