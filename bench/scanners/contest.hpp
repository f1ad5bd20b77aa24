#pragma once

#include <functional>
#include <string>

#include "exec/executor.hpp"
#include "match/literal_compiler.hpp"

namespace baleen::bench {

// What a scanner gives for a packet is these bits, of all the literals that it holds.
BALEEN_HD constexpr u32 signature_bit(u32 literal) { return 1U << literal % 32; }

struct alignas(16) Piece {
  u32 words[4];
};

// A payload, in pieces that lie `stride` apart.
struct PlacedPacket {
  u32 first_piece;
  u32 size;
  u32 number;
  u32 stride = 1;
};

struct Payloads {
  std::vector<Piece> pieces;
  std::vector<PlacedPacket> packets;

  Bytes bytes_of(const PlacedPacket& packet) const {
    return {reinterpret_cast<const u8*>(&pieces[packet.first_piece]), packet.size};
  }
};

// Has scanners look for the same literals, in any case, in the same payloads, and prints a row of a table for each.
class Contest {
 public:
  // Takes the rules' fast patterns on raw bytes that have four bytes or more. Throws Error.
  Contest(const std::string& rule_file, const std::string& capture);

  const std::vector<Literal>& literals() const { return literals_; }
  const Payloads& payloads() const { return payloads_; }

  // Times scan(signatures), which gets zeros in the executor's memory. Gives for how many packets it found other
  // literals than the first scanner did. A `table_size` of 0 is one that is not known.
  u32 enter(const std::string& name, u64 table_size, Executor& executor, const std::function<void(Span<u32>)>& scan);

 private:
  std::vector<Literal> literals_;
  Payloads payloads_;
  u64 payload_size_ = 0;
  std::vector<u32> reference_;
};

template <class T>
class Uploaded {
 public:
  Uploaded(Executor& executor, const std::vector<T>& items)
      : buffer_{executor.backend(), static_cast<u32>(items.size())} {
    executor.copy(buffer_.span().data(), items.data(), items.size() * sizeof(T));
    executor.wait();
  }

  Span<const T> span() const { return buffer_.span(); }

 private:
  Buffer<T> buffer_;
};

// Each enters its scanners, and gives how many packets they got wrong.
u32 enter_own_scanners(Contest& contest, Backend backend);
u32 enter_automata(Contest& contest, Backend backend);
u32 enter_vectorscan(Contest& contest);

}  // namespace baleen::bench
