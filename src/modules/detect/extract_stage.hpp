#pragma once

#include "modules/detect/anomalies.hpp"
#include "proto/protocols.hpp"
#include "rules/keywords/message_transforms.hpp"
#include "rules/rule_image.hpp"

namespace baleen {

// Turns each field of a unit into the views that rules have of it, and lists what is to be scanned.
template <bool ForMessages>
class TextSink {
 public:
  BALEEN_HD TextSink(const RuleImage& rules, const Extraction& job, u32 tile_size, u32 variant)
      : rules_{rules}, job_{job}, tile_size_{tile_size}, variant_{variant} {}

  BALEEN_HD const Text* texts() const { return texts_; }

  // Once, for all texts, since each addition to a list costs a GPU an atomic.
  BALEEN_HD void list_tiles(List<ScanTile> list, u64* long_count, u32 unit) const {
    ScanTile* next = tile_count_ == 0 ? nullptr : list.reserve(tile_count_);
    u32 long_ones = 0;
    for (const Text* text = texts_; text != nullptr && next != nullptr; text = text->next) {
      for (u32 from = 0, size = 0; from < text->scanned; from += size) {
        size = lesser(tile_size_, text->scanned - from);
        *next++ = {text, unit, text->view * View::variants + variant_, from, from + size};
        long_ones += size >= ScanTile::shortest_for_team ? 1 : 0;
      }
    }
    if (long_ones != 0) add_to(long_count, long_ones);
  }

  BALEEN_HD void add(Field field, FieldValue value) { add(field, value.bytes, -static_cast<i32>(value.base)); }
  BALEEN_HD void add(Field field, Bytes bytes, i32 origin) {
    if (job_.wanted.has(field)) add_views(field, bytes, origin);
  }

  BALEEN_HD BALEEN_OUTLINE void add_addresses(const Endpoints& ends) {
    add_address(Field::source_address, ends.source, ends.ip_version);
    add_address(Field::destination_address, ends.destination, ends.ip_version);
  }

  BALEEN_HD BALEEN_OUTLINE void add_protocol(const Unit& unit) {
    if (!unit.step->has_flow()) return;
    job_.add_number(*this, Field::app_protocol, static_cast<u8>(unit.protocol), 1);
    const AppProtocol first = unit.first_protocol == AppProtocol::unknown ? unit.protocol : unit.first_protocol;
    job_.add_number(*this, Field::first_app_protocol, static_cast<u8>(first), 1);
    if (unit.reveals_protocol) job_.add_number(*this, Field::new_app_protocol, static_cast<u8>(unit.protocol), 1);
  }

  BALEEN_HD BALEEN_OUTLINE void add_anomalies(const Unit& unit, const FlowWork& flow) {
    const Anomalies found =
        ForMessages ? message_anomalies(unit, job_.settings.http, job_.heap) : packet_anomalies(unit, flow);
    if (found.size() == 0) return;
    Writer out{job_.scratch(found.size())};
    found.for_each([&](Anomaly anomaly) { out.put(code_of(anomaly)); });
    add_views(ForMessages ? Field::message_anomalies : Field::packet_anomalies, out.written(), 0);
  }

 private:
  BALEEN_HD void add_address(Field field, Address address, u8 ip_version) {
    if (ip_version == 0 || !job_.wanted.has(field)) return;
    Writer out{job_.scratch(16)};
    for (u32 i = ip_version == 4 ? 12 : 0; i < 16; ++i)
      out.put(static_cast<u8>((i < 8 ? address.high : address.low) >> (56 - i % 8 * 8)));
    add_views(field, out.written(), 0);
  }

  BALEEN_HD BALEEN_OUTLINE void add_views(Field field, Bytes bytes, i32 origin) {
    const Image image = rules_.image;
    for (const u32 id : image[image[rules_.views_of_field][static_cast<u32>(field)]]) {
      const View& view = image[rules_.views][id];
      const Bytes seen = transformed(bytes, image[view.transforms]);
      Text* text = job_.scratch<Text>(1).data();
      if (text == nullptr) return;
      const u32 scanned = ScanText{seen, origin}.size_within(view.literals[variant_].reach);
      *text = {seen.data(), texts_, seen.size(), id, origin, scanned};
      texts_ = text;
      if (scanned != 0) tile_count_ += (scanned - 1) / tile_size_ + 1;
    }
  }

  BALEEN_HD Bytes transformed(Bytes bytes, Span<const Transform> transforms) const {
    for (const Transform& transform : transforms) {
      if constexpr (ForMessages) {
        if (!Transform::is_simple(transform.kind)) {
          bytes = MessageTransformer{rules_, job_}.apply(transform, bytes);
          continue;
        }
      }
      Writer out{job_.scratch(bytes.size() + Transform::growth)};
      transform.apply_simple(rules_.image, bytes, out);
      bytes = out.written();
    }
    return bytes;
  }

  const RuleImage& rules_;
  const Extraction& job_;
  u32 tile_size_;
  u32 variant_;
  u32 tile_count_ = 0;
  const Text* texts_ = nullptr;
};

struct Extractor {
  ProtoSettings settings;
  RuleImage rules;
  Units units;
  u32 tile_size;
  u32 heap_piece;  // for each message
  Heap heap;
  List<ScanTile> tiles;
  u64* long_tiles;
  Tally tally;

  // Calls add_fields(unit, job, sink).
  template <bool ForMessages, class AddFields>
  BALEEN_HD void extract(u32 index, const AddFields& add_fields) const {
    Unit& unit = units[index];
    const Extraction job{settings,
                         rules.fields,
                         heap,
                         tally,
                         ForMessages ? unit.step->totals.latest_us : 0,
                         ForMessages ? heap_piece : 0};
    TextSink<ForMessages> sink{rules, job, tile_size, View::variant(unit.to_server, unit.step->is_tcp())};
    add_fields(unit, job, sink);
    if (job.wanted.has(Field::source_address) || job.wanted.has(Field::destination_address))
      sink.add_addresses(units.ends(unit));
    if (ForMessages ? audits_message(unit) : audits_packet(unit.step->packet))
      sink.add_anomalies(unit, units.flows[unit.flow]);
    unit.texts = sink.texts();
    sink.list_tiles(tiles, long_tiles, index);
  }

  // A dialogue's parser raises its own events, but does not inflate.
  BALEEN_HD bool audits_message(const Unit& unit) const {
    if (is_dialogue(unit.protocol))
      return (unit.message.marks & mark::corrupt) != 0 && rules.fields.has(Field::message_anomalies);
    return rules.audits.covers(unit.protocol, unit.message.milestones, unit.to_server);
  }

  BALEEN_HD bool audits_packet(const Packet* packet) const {
    return rules.fields.has(Field::packet_anomalies) && packet != nullptr &&
           (rules.audits.ipv4 || packet->ends.ip_version != 4);
  }
};

// Messages take far longer than packets, so they have warps of their own, grouped by kind.
struct ExtractMessages {
  static constexpr const char* name = "extract: messages";
  static constexpr bool diverges = true;
  Extractor extractor;
  Span<const u64> labels;

  BALEEN_HD void operator()(u32 i) const {
    extractor.extract<true>(static_cast<u32>(labels[i]),
                            [&](const Unit& unit, const Extraction& job, TextSink<true>& sink) {
                              if (unit.message.milestones == 0) return;  // it is only logged
                              if (unit.message.milestones == milestone::oddity && !is_dialogue(unit.protocol)) return;
                              if (unit.message.milestones != milestone::record)
                                sink.add(Field::message_stream, unit.stream, 0);
                              extract_fields(job, unit.protocol, unit.message, unit.body,
                                             extractor.units.request_of(unit), unit.to_server, sink);
                            });
  }
};

struct ExtractPackets {
  static constexpr const char* name = "extract: packets";
  Extractor extractor;

  void warm(u32 index) const { extractor.units.warm(index); }

  BALEEN_HD void operator()(u32 index) const {
    if (extractor.units[index].kind >= Unit::Kind::message) return;
    extractor.extract<false>(index, [](const Unit& unit, const Extraction& job, TextSink<false>& sink) {
      if (!unit.stream.empty()) sink.add(Field::stream, unit.stream, static_cast<i32>(unit.look_back));
      if (unit.kind == Unit::Kind::packet) add_packet(unit, sink);
      if (job.wanted.has_any(Field::app_protocol, Field::first_app_protocol)) sink.add_protocol(unit);
    });
  }

  BALEEN_HD static void add_packet(const Unit& unit, TextSink<false>& sink) {
    const Packet& packet = *unit.step->packet;
    if (packet.layer == Layer::link) return;
    sink.add(packet.ends.ip_version == 4 ? Field::ipv4_header : Field::ipv6_header, packet.ip_header(), 0);
    if (packet.layer == Layer::tcp) sink.add(Field::tcp_header, packet.transport_header(), 0);
    if (packet.layer == Layer::udp) sink.add(Field::udp_header, packet.transport_header(), 0);
    if (packet.layer == Layer::icmp)
      sink.add(packet.ends.ip_version == 4 ? Field::icmpv4_header : Field::icmpv6_header, packet.transport_header(), 0);
    if (packet.payload_size == 0 || packet.layer == Layer::fragment || unit.hides_payload) return;
    sink.add(Field::payload, packet.payload(), 0);
    if (packet.layer == Layer::tcp && !unit.step->in_stream) sink.add(Field::stream, packet.payload(), 0);
  }
};

}  // namespace baleen
