#pragma once

#include "output/eve_test.hpp"
#include "support/dialogue_samples.hpp"

namespace baleen::test {

// On a port that belongs to no protocol.
inline Traffic talk(const Turns& turns, u32 segment_size = 1400, u16 port = 7000) {
  Traffic traffic;
  Connection connection{traffic, to_port(port)};
  connection.open();
  for (size_t i = 0; i < turns.size(); ++i)
    connection.send(i % 2 == 0 ? from_client : from_server, turns[i], segment_size);
  connection.close();
  return traffic;
}

inline Inspection logs_of(const Traffic& traffic, Options options, const std::string& rules = "") {
  log_everything(options.output.eve[0]);
  return inspect(rules, pcap(traffic), options);
}

}  // namespace baleen::test
