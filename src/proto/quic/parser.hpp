#pragma once

#include "proto/dialogue/dialogue.hpp"
#include "proto/quic/fields.hpp"
#include "proto/quic/initial_keys.hpp"

namespace baleen::quic {

// Reads Initial packets until both hellos are whole. Each packet up to then is a transaction.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    const LongPacket packet = LongPacket::at(unread);
    if (packet.kind == LongPacket::Kind::retry && !talk.to_server()) start_again(talk, packet);
    if (packet.kind == LongPacket::Kind::google) read_google(talk, packet);
    if (packet.kind == LongPacket::Kind::initial && !has_hello_[talk.side()]) read_initial(talk, packet);
    is_googles_ = is_googles_ || packet.kind == LongPacket::Kind::google;
    if (++packets_ == most_packets || (has_hello_[0] && has_hello_[1])) talk.end_parsing();
    if (packets_ == most_packets && !has_hello_[0] && !is_googles_)
      talk.count(Counter::dialogue_unparsed, unread.size());
    return packet.whole.size();
  }

  BALEEN_HD static void cross_gap(Dialogue& /*talk*/, u32 /*missing*/) {}

 private:
  static constexpr u32 most_packets = 128;
  static constexpr u32 longest_hello = 16 * kib;
  static constexpr u8 keys_kind = 128;
  static constexpr u8 fragments_kind = 129;  // each as its offset and its size, in two bytes, and its bytes

  BALEEN_HD static Transaction begin(Dialogue& talk, u32 version) {
    const Transaction own = talk.begin();
    own.note_number(field::version, version, 4);
    own.reach(milestone::opening, talk.direction());
    own.close();
    return own;
  }

  BALEEN_HD void start_again(Dialogue& talk, const LongPacket& retry) {
    begin(talk, retry.version);
    if (has_retried_ || has_hello_[1]) return;  // a client takes only the first
    has_retried_ = true;
    has_hello_[0] = false;
    id_size_ = 0;
    talk.forget(fragments_kind, 0);
  }

  // A server may answer in another version, with keys from the same id.
  BALEEN_HD Bytes open(Dialogue& talk, const LongPacket& packet) {
    const Span<u8> room = talk.memo().scratch(packet.whole.size());
    InitialKeys keys{};
    const Span<u8> bytes{reinterpret_cast<u8*>(&keys), sizeof keys};
    if (Memo::Entry& known = talk.recall(keys_kind, talk.side()); known.exists() && id_size_ != 0) {
      Writer{bytes}.put(known.bytes());
      if (const Bytes frames = keys.open(packet, room); !frames.empty()) return frames;
    }
    const Bytes id = talk.to_server() ? packet.destination : Bytes{id_, id_size_};
    keys = InitialKeys::of(packet.version, id, talk.to_server());
    const Bytes frames = keys.open(packet, room);
    if (frames.empty()) return {};
    talk.remember(keys_kind, talk.side(), bytes);
    if (!talk.to_server()) return frames;
    Writer{{id_, longest_connection_id}}.put(id);
    id_size_ = static_cast<u8>(id.size());
    return frames;
  }

  BALEEN_HD BALEEN_OUTLINE void read_initial(Dialogue& talk, const LongPacket& packet) {
    if (!talk.to_server() && id_size_ == 0) return;
    const Bytes frames = open(talk, packet);
    const Transaction own = begin(talk, packet.version);
    if (frames.empty()) return talk.raise(own, Event::failed_decrypt);
    Memo::Entry& fragments = talk.value(fragments_kind, talk.side());
    const u32 size_before = fragments.size;
    read_frames(talk, own, {frames}, fragments);
    const Bytes body = fragments.size == size_before ? Bytes{} : whole_hello(talk, own, fragments.bytes());
    if (body.empty()) return;
    has_hello_[talk.side()] = true;
    talk.memo().erase(fragments);
    own.note(field::hello, body, talk.direction());
    const Bytes name = talk.to_server() ? tls::read_hello(body, true).server_name() : Bytes{};
    if (!name.empty()) own.note(field::server_name, name);
  }

  BALEEN_HD static void read_frames(Dialogue& talk, const Transaction& own, Cursor in, Memo::Entry& fragments) {
    constexpr u32 ping = 1;
    constexpr u32 acknowledgement = 2;
    constexpr u32 acknowledgement_with_counts = 3;
    constexpr u32 crypto = 6;
    constexpr u32 connection_close = 0x1c;
    while (!in.rest.empty()) {
      const u64 type = read_varint(in);
      if (type == crypto) {
        const u64 offset = read_varint(in);
        const Bytes data = take_sized(in);
        if (offset + data.size() > longest_hello || fragments.size > 2 * longest_hello)
          return talk.raise(own, Event::crypto_frag_too_long);
        Writer out{talk.memo().extend(fragments, data.empty() ? 0 : 4 + data.size())};
        out.put_big_endian(offset << 16 | data.size(), 4);
        out.put(data);
      } else if (type == acknowledgement || type == acknowledgement_with_counts) {
        read_varint(in);
        read_varint(in);
        for (u64 left = 2 * read_varint(in) + (type == acknowledgement ? 1 : 4); left > 0 && !in.overrun; --left)
          read_varint(in);
      } else if (type > ping) {
        in.overrun = type != connection_close;
        break;
      }
    }
    if (in.overrun) talk.raise(own, Event::error_on_data);
  }

  // Its body, once the fragments cover it. Clients shuffle them on purpose.
  BALEEN_HD BALEEN_OUTLINE static Bytes whole_hello(Dialogue& talk, const Transaction& own, Bytes fragments) {
    constexpr u32 most_rounds = 256;
    Writer joined{talk.memo().scratch(fragments.size())};
    for (u32 round = 0, before = max_u32; joined.size != before; ++round) {
      if (round == most_rounds) {
        talk.raise(own, Event::crypto_frag_too_long);
        break;
      }
      before = joined.size;
      for (Cursor in{fragments}; !in.rest.empty();) {
        const u32 offset = in.be16();
        const Bytes data = in.sized(2);
        if (offset <= joined.size) joined.put(data.from(joined.size - offset));
      }
    }
    Cursor in{joined.written()};
    const bool is_hello =
        in.byte() == (talk.to_server() ? tls::handshake_type::client_hello : tls::handshake_type::server_hello);
    return is_hello ? in.sized(3) : Bytes{};
  }

  // The hello is at the start of the first frame of a stream.
  BALEEN_HD BALEEN_OUTLINE static void read_google(Dialogue& talk, const LongPacket& packet) {
    constexpr u32 longest_frame_header = 15;
    const Transaction own = begin(talk, packet.version);
    const Bytes frames = packet.whole.from(packet.header_size);
    const u32 at = find_bytes(frames.first(longest_frame_header + 4), literal<"CHLO">(), false);
    if (!talk.to_server() || !starts_with(frames.from(at), literal<"CHLO">())) return;
    Writer tags{talk.memo().scratch(frames.size())};
    tags.put(static_cast<u8>(packet.version >> 8));
    tags.put(static_cast<u8>(packet.version));
    for_each_tag(frames.from(at), [&](Bytes tag, Bytes value) {
      tags.put(tags.size == 2 ? ',' : '-');
      tags.put(tag.first(find_byte(tag, 0)));
      if (equal(tag, literal<"SNI\0">())) own.note(field::server_name, value);
      if (equal(tag, literal<"UAID">())) own.note(field::user_agent, value);
    });
    u8 digits[32];
    Writer hash{{digits, sizeof digits}};
    put_hex({md5(tags.written()).data(), 16}, false, false, hash);
    own.note(field::cyu_string, tags.written());
    own.note(field::cyu_hash, hash.written());
  }

  u8 id_[longest_connection_id];  // that the client first sent to
  u8 id_size_;
  u8 packets_;
  bool has_hello_[2];
  bool has_retried_;
  bool is_googles_;
};

}  // namespace baleen::quic
