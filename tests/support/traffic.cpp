#include "support/traffic.hpp"

#include <sstream>

namespace baleen::test {
namespace {

Side peer_of(Side side) { return side == from_client ? from_server : from_client; }

struct Cut {
  u32 offset;
  u32 size;
};

std::vector<Cut> unruly_cuts(u32 size, Random& random) {
  const u32 longest = lesser(1400U, random.pick({size / 12 + 1, size / 3 + 1, size}));
  std::vector<Cut> cuts;
  for (u32 at = 0; at < size;) {
    const u32 fresh = lesser(random.between(1, longest), size - at);
    const u32 overlap = random.one_in(4) ? random.below(lesser(at, 20U) + 1) : 0;
    cuts.push_back({at - overlap, overlap + fresh});
    if (random.one_in(8)) cuts.push_back(cuts[random.below(cuts.size())]);
    at += fresh;
  }
  for (Cut& cut : cuts) {
    if (random.one_in(4)) std::swap(cut, cuts[random.below(cuts.size())]);
  }
  return cuts;
}

}  // namespace

Traffic traffic_of(const std::vector<std::string>& frames) {
  Traffic traffic;
  for (const std::string& bytes : frames) traffic.add(bytes);
  return traffic;
}

Connection::Connection(Traffic& traffic, const Route& route, u32 client_initial, u32 server_initial)
    : traffic_{traffic}, routes_{route, route.reversed()}, initial_{client_initial, server_initial} {}

Connection& Connection::open() {
  add_segment(from_client, {"S", 0, 0});
  add_segment(from_server, {"SA", 0, 1});
  add_next(from_client, "A");
  return *this;
}

Connection& Connection::close() {
  for (const Side side : {from_client, from_server}) {
    add_next(side, "FA");
    ++next_[side];
  }
  add_next(from_client, "A");
  return *this;
}

Connection& Connection::send(Side side, std::string_view data, u32 segment_size) {
  for (size_t at = 0; at < data.size(); at += segment_size) {
    add_next(side, "PA", data.substr(at, segment_size));
    add_next(peer_of(side), "A");
  }
  return *this;
}

Connection& Connection::send_unruly(Side side, std::string_view data, Random& random) {
  while (!data.empty()) {
    const std::string_view flight = data.substr(0, random.between(1, lesser<size_t>(2 * data.size(), 12000)));
    for (const Cut cut : unruly_cuts(flight.size(), random)) {
      const u32 fragment_size = random.one_in(10) ? 8 * random.between(1 + cut.size / 32, 2 + cut.size / 8) : 0;
      add_segment(side, {"A", next_[side] + cut.offset, next_[peer_of(side)]}, flight.substr(cut.offset, cut.size),
                  fragment_size);
    }
    lose(side, flight.size());
    data.remove_prefix(flight.size());
  }
  return *this;
}

Connection& Connection::lose(Side side, u32 size) {
  next_[side] += size;
  add_next(peer_of(side), "A");
  return *this;
}

void Connection::add_segment(Side side, TcpHeader header, std::string_view payload, u32 fragment_size) {
  Route& route = routes_[side];
  ++route.id;
  header.sequence += initial_[side];
  if (header.flags.find('A') != std::string::npos) header.acknowledgement += initial_[peer_of(side)];
  const Transport segment = tcp(route, header, payload);
  if (fragment_size == 0) return traffic_.add(frame(route, segment));
  std::vector<std::string> parts = fragments(route, segment, fragment_size);
  std::swap(parts.front(), parts[route.id % parts.size()]);
  for (std::string& part : parts) traffic_.add(std::move(part));
}

void Connection::add_next(Side side, const char* flags, std::string_view payload) {
  add_segment(side, {flags, next_[side], next_[peer_of(side)]}, payload);
  next_[side] += payload.size();
}

Traffic conversation(const std::vector<std::string>& messages, const Route& route) {
  Traffic traffic;
  Connection connection{traffic, route};
  connection.open();
  for (size_t i = 0; i < messages.size(); ++i) connection.send(i % 2 == 0 ? from_client : from_server, messages[i]);
  connection.close();
  return traffic;
}

Traffic diagram(const std::vector<std::string>& lines, const Route& route) {
  Traffic traffic;
  Connection connection{traffic, route};
  for (const std::string& line : lines) {
    if (line == "open") {
      connection.open();
    } else if (line.starts_with("wait ")) {
      traffic.wait(std::stoul(line.substr(5)));
    } else {
      std::istringstream words{line.substr(1)};
      TcpHeader header;
      std::string payload;
      words >> header.flags >> header.sequence >> header.acknowledgement >> std::ws;
      std::getline(words, payload, '\0');
      connection.add_segment(line[0] == '>' ? from_client : from_server, header, payload);
    }
  }
  return traffic;
}

}  // namespace baleen::test
