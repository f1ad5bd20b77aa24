#include "fuzz/script.hpp"

#include <optional>

#include "base/cursor.hpp"
#include "fuzz/targets.hpp"
#include "support/dialogue_messages.hpp"
#include "support/messages.hpp"

namespace baleen::test {
namespace {

class Player {
 public:
  Player(const Route& route, Traffic& traffic) : traffic_{traffic}, route_{route} {}

  void play(char letter, std::string_view payload) {
    const Side side = std::string_view{"<{)SUQ"}.find(letter) == std::string_view::npos ? from_client : from_server;
    if (letter == '>' || letter == '<') connection().send(side, payload);
    if (letter == '}' || letter == '{') connection().send_unruly(side, payload, random_);
    if (letter == '(' || letter == ')') connection().lose(side, payload.size());
    if (letter == 's' || letter == 'S') add_segment(side, payload);
    if (letter == 'u' || letter == 'U') add_datagram(side, payload);
    if (letter == 'q' || letter == 'Q') {
      const QuicSender sender = side == from_client ? QuicSender::client : QuicSender::server;
      add_datagram(side, quic_initial(sender, 0, std::string{payload.substr(0, 1200)}));
    }
    if (letter == 'z')
      connection().send(from_server, http_ok_chunked(packed(payload), 50, "Content-Encoding: gzip\r\n"));
    if (letter == 'w') traffic_.wait(31 * lesser<size_t>(payload.size(), 30));
    if (letter == 'c') connection().close();
    if (letter == 'n') open_second(Cursor{bytes_of(payload)}.be16());
    if (letter == 'x') current_ = 1 - current_;
  }

 private:
  Connection& connection() {
    if (!connections_[0]) connections_[0].emplace(traffic_, route_).open();
    return connections_[current_] ? *connections_[current_] : *connections_[0];
  }

  void open_second(u16 port) {
    Route second = route_;
    ++second.source_port;
    second.destination_port = port;
    connections_[current_ = 1].emplace(traffic_, second).open();
  }

  void add_datagram(Side side, std::string_view payload) {
    traffic_.add(udp_frame(payload.substr(0, 60'000), side == from_client ? route_ : route_.reversed()));
  }

  void add_segment(Side side, std::string_view step) {
    const u8 flags = take_byte(step);
    TcpHeader header{"", take_byte(step), take_byte(step)};
    for (u32 bit = 0; bit < 5; ++bit) {
      if ((flags >> bit & 1) != 0) header.flags += "FSRA!"[bit];
    }
    connection().add_segment(side, header, step.substr(0, 1400));
  }

  Traffic& traffic_;
  Route route_;
  std::optional<Connection> connections_[2];
  u32 current_ = 0;
  Random random_{1};
};

}  // namespace

void play_script(std::string_view steps, const Route& route, Traffic& traffic) {
  Player player{route, traffic};
  for (u32 left = 64; left > 0 && !steps.empty(); --left) {
    std::string_view step = take_part(steps);
    const auto letter = static_cast<char>(take_byte(step));
    player.play(letter, step);
  }
}

}  // namespace baleen::test
