#pragma once

#include "support/frames.hpp"
#include "support/random.hpp"

namespace baleen::test {

struct TimedFrame {
  std::string bytes;
  u64 time_us;
};

struct Traffic {
  static constexpr u64 start_us = 1'700'000'000'000'000;

  std::vector<TimedFrame> frames;
  u64 now_us = start_us;

  void add(std::string bytes) { frames.push_back({std::move(bytes), now_us += 1000}); }
  void wait(u64 seconds) { now_us += seconds * 1'000'000; }
};

Traffic traffic_of(const std::vector<std::string>& frames);

enum Side : u8 { from_client, from_server };

// Adds the packets of one TCP connection to some traffic.
class Connection {
 public:
  explicit Connection(Traffic& traffic, const Route& route = {}, u32 client_initial = 1000, u32 server_initial = 5000);

  Connection& open();
  Connection& close();

  // In order, and each segment is acknowledged at once.
  Connection& send(Side side, std::string_view data, u32 segment_size = 1400);

  // The same bytes in segments of random sizes: reordered, repeated, overlapping and fragmented.
  Connection& send_unruly(Side side, std::string_view data, Random& random);

  // Bytes that the receiver gets and the capture misses.
  Connection& lose(Side side, u32 size);

  // The numbers count from each side's initial one.
  void add_segment(Side side, TcpHeader header, std::string_view payload = {}, u32 fragment_size = 0);

 private:
  void add_next(Side side, const char* flags, std::string_view payload = {});

  Traffic& traffic_;
  Route routes_[2];
  u32 initial_[2];
  u32 next_[2] = {1, 1};
};

// A whole connection whose messages come from the client and the server in turn.
Traffic conversation(const std::vector<std::string>& messages, const Route& route = {});

// One connection, a line for each packet: > or <, the flags, the sequence and acknowledgement numbers, the payload.
// "open" stands for the three packets of a handshake, and "wait 61" lets 61 seconds pass.
Traffic diagram(const std::vector<std::string>& lines, const Route& route = {});

}  // namespace baleen::test
