#pragma once

#include <ostream>

#include "baleen/module.hpp"

namespace baleen::test {

// A short text for an event.
struct Note {
  u8 letters[40] = {};
  u32 size = 0;

  BALEEN_HD Note& operator<<(const char* text) {
    for (; *text != 0; ++text) *this << Bytes{reinterpret_cast<const u8*>(text), 1};
    return *this;
  }
  BALEEN_HD Note& operator<<(Bytes bytes) {
    for (const u8 byte : bytes.first(sizeof letters - size)) letters[size++] = byte;
    return *this;
  }
  BALEEN_HD Note& operator<<(u64 number) {
    Writer out{{letters, sizeof letters}, size};
    out.put_decimal(number);
    size = out.size;
    return *this;
  }
};

struct Noting {
  using Event = Note;

  void report(const Note& note, EventRecord& record) const { record.text("note", text_of({note.letters, note.size})); }
};

// Says which hooks it gets.
struct FrameProbe : Noting {
  static constexpr const char* name = "frames";

  BALEEN_HD void on_ethernet(PacketVisit& packet) const { packet.emit(Note{} << "frame"); }
  BALEEN_HD void on_ip(PacketVisit& packet) const { packet.emit(Note{} << "ip"); }
  BALEEN_HD void on_udp(PacketVisit& packet) const { packet.emit(Note{} << "udp=" << packet.payload()); }
  BALEEN_HD void on_tcp(PacketVisit& packet) const { packet.emit(Note{} << "tcp"); }
};

// Gives each datagram and chunk, and at the end how many packets it has had.
struct FlowProbe : Noting {
  static constexpr const char* name = "flows";

  struct Flow {
    u32 packets;
  };

  BALEEN_HD void on_ip(PacketVisit& /*packet*/, Flow& flow) const { ++flow.packets; }
  BALEEN_HD void on_udp(PacketVisit& packet) const { packet.emit(Note{} << "udp=" << packet.payload()); }
  BALEEN_HD void on_stream(StreamChunk& chunk) const {
    chunk.emit(Note{} << (chunk.from_client() ? ">" : "<") << chunk.offset() << (chunk.follows_gap() ? "!" : "=")
                      << chunk.bytes());
  }
  BALEEN_HD void on_flow_end(Visit& end, Flow& flow) const { end.emit(Note{} << "had" << u64{flow.packets}); }
};

// Reads a flow's first chunk, and then says it for each packet with data.
struct Settler : Noting {
  static constexpr const char* name = "settler";

  struct Flow {
    Note first;
  };

  BALEEN_HD static bool is_settled(const Flow& flow) { return flow.first.size > 0; }

  BALEEN_HD void on_tcp(PacketVisit& packet, Flow& flow) const {
    if (is_settled(flow) && !packet.payload().empty()) packet.emit(flow.first);
  }
  BALEEN_HD void on_stream(StreamChunk& chunk, Flow& flow) const { flow.first << chunk.bytes(); }
  BALEEN_HD void on_flow_end(Visit& end, Flow& flow) const { end.emit(Note{flow.first} << "."); }
};

// Does what the first byte of a payload says, and counts payloads by their size.
struct Puppet {
  static constexpr const char* name = "puppet";

  Table sizes;
  std::vector<u64>* called_back;

  explicit Puppet(Setup& setup)
      : sizes{setup.table("sizes", setup.number("capacity", 4096))}, called_back{setup.keep(std::vector<u64>{})} {
    sizes.set({0, 0, 9}, 'D');
  }

  BALEEN_HD u32 on_ip(PacketVisit& packet) const {
    const Bytes payload = packet.payload();
    if (payload.empty()) return 0;
    packet.add(sizes, {payload.size()});
    for (u32 less = 3; less-- > 0;) packet.set(sizes, {0, 0, 1}, packet.decoded().number - less);
    const u8 order = payload[0];
    if (order == sizes.find({0, 0, 9})) packet.drop();
    if (order == 'S') packet.skip_later_modules();
    if (order == 'H') packet.to_host();
    if (order == 'W') packet.dump();
    if (order == 'C') packet.replace_payload(payload.first(payload.size() / 2));
    if (order == 'G') {
      packet.rewrite_payload(2 * payload.size() + 1, [](Span<u8> room) {
        for (u8& byte : room) byte = 'g';
      });
    }
    // The last byte of the source address.
    const u32 at = packet.decoded().ip_offset + (packet.ends().ip_version == 4 ? 15 : 23);
    if (order == 'A') packet.edit_frame([&](Span<u8> frame) { frame[at] = 7; });
    return order % 16;
  }

  void on_host(const Packet& packet) const { called_back->push_back(packet.number); }

  void finish(std::ostream& out) const {
    for (const auto& [key, value] : sizes.entries()) {
      if (key.tag != 9) out << (key.tag == 1 ? "last" : std::to_string(key.high)) << '=' << value << ' ';
    }
    for (const u64 number : *called_back) out << "host" << number << ' ';
  }
};

// Its hook and its host functions each read what it has placed, and what the other has put into a table.
struct Relay : Noting {
  static constexpr const char* name = "relay";

  Span<const u8> word;
  const u8* last_letter;
  const u8* end;
  Table table;

  explicit Relay(Setup& setup)
      : word{setup.place(std::vector<u8>{'s', 'e', 'a'})},
        last_letter{&word.back()},
        end{word.end()},
        table{setup.table("relay", 100'000)} {
    for (u64 key = 0; key < 100'000 - 1; ++key) table.set({key}, 2 * key);
  }

  BALEEN_HD void on_udp(PacketVisit& packet) const {
    packet.emit(Note{} << word << Bytes{last_letter, static_cast<u32>(end - last_letter)}
                       << table.find({21}).value_or(0));
    packet.add(table, {0, 1}, 10);
    packet.to_host();
  }

  void on_host(const Packet& /*packet*/) const { table.add({0, 1}, 1); }

  void finish(std::ostream& out) const {
    out << text_of(word) << ' ' << table.find({0, 1}).value_or(0) << ' ' << table.find({0, 2}).has_value() << ' '
        << table.entries().size();
  }
};

}  // namespace baleen::test
