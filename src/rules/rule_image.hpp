#pragma once

#include "base/search.hpp"
#include "match/literal_set.hpp"
#include "proto/field.hpp"
#include "proto/wanted_events.hpp"
#include "rules/keywords/flowbits.hpp"
#include "rules/keywords/flowint.hpp"
#include "rules/keywords/pcre.hpp"
#include "rules/keywords/tag.hpp"
#include "rules/keywords/transforms.hpp"
#include "rules/operation.hpp"
#include "rules/sets/public_suffixes.hpp"

// The compiled rules, as the device reads them.
namespace baleen {

template <class T>
struct Interval {
  T first;
  T last;
};

// The intervals are sorted and apart.
template <class T>
BALEEN_HD bool any_contains(Span<const Interval<T>> intervals, T value) {
  const u32 at = partition_point(intervals, [&](const Interval<T>& interval) { return interval.last < value; });
  return at < intervals.size() && !(value < intervals[at].first);
}

// One end of a rule's header.
struct EndFilter {
  Ref<Interval<u32>> ipv4;
  Ref<Interval<Address>> ipv6;
  Ref<Interval<u16>> ports;  // empty for any, which a packet without ports also meets

  BALEEN_HD bool admits_port(Image image, const Endpoints& ends, u16 port) const {
    return ports.empty() || (ends.has_ports && any_contains(image[ports], port));
  }
  BALEEN_HD bool admits_address(Image image, const Endpoints& ends, Address address) const {
    return ends.ip_version == 4 ? any_contains(image[ipv4], static_cast<u32>(address.low))
                                : any_contains(image[ipv6], address);
  }
};

enum class Action : u8 { alert, drop, pass };

// A field after some transforms, with the fast patterns of the rules that inspect it.
struct View {
  static constexpr u32 payload = 0;
  static constexpr u32 stream = 1;
  static constexpr u32 variants = 4;

  Ref<Transform> transforms;
  LiteralSet literals[variants];

  BALEEN_HD static constexpr u32 variant(bool to_server, bool is_tcp) { return (to_server ? 1 : 0) + (is_tcp ? 2 : 0); }
};

// What a clause makes of a field that is not there.
enum class Absence : u8 { fails, suffices, is_required };

// Tests that one value of a view must pass.
struct Clause {
  static constexpr u32 most_instructions = 64;

  Ref<Instruction> instructions;
  u32 view;
  Absence absence = Absence::fails;
  bool on_body = false;
  Ref<Instruction> magic_tests;  // the host runs these, on what libmagic says of the value
};

struct Rule {
  static constexpr u16 any_protocol = 0x100;
  static constexpr u16 any_icmp = 0x101;
  static constexpr u32 no_pair = max_u32;

  EndFilter source;
  EndFilter destination;
  Ref<Instruction> step_tests;
  Ref<Clause> clauses;
  Ref<Flowbit> flowbits;
  u32 sid = 0;
  u16 ip_protocol = any_protocol;
  ProtocolSet protocols;  // empty: any
  Action action = Action::alert;
  u8 directions = direction::both;
  u8 milestones = 0;  // at which a message is inspected; 0 for a rule on packets and stream chunks
  bool bidirectional = false;
  bool once_per_direction = false;  // a rule on addresses and ports alone
  bool acts_on_flow = false;        // whatever it matched on
  bool awaits_count = false;        // the host decides whether its action applies
  bool may_drop = false;            // by its action, or by a rate_filter's
  bool may_pass = false;
  bool silent = false;
  bool without_ip = false;  // it also sees frames in which no IP packet was found
  // Which bytes of TCP its payload clause sees.
  bool on_payload = false;
  bool on_stream = false;
  bool only_stream = false;
  bool on_stream_frame = false;  // positions count from the start of the stream, and not of the chunk
  bool looks_back = false;       // nothing in it is anchored to the chunk's start
  // What it does with state.
  bool needs_flow = false;
  bool bypasses = false;
  bool concerns_host = false;   // its matches go there even if it is silent
  bool defers_lookups = false;  // to the host, or has captures for it
  u32 pair = no_pair;           // shared by the two halves of a transactional rule
  Ref<Flowint> flowints;
  Ref<Tag> session_tags;
  Ref<Capture> captures;
};

// Rules by an IPv4 address or a port that they name.
struct RuleIndex {
  Ref<u32> starts;      // sorted; each begins a run of values with the same rules
  Ref<Ref<u32>> rules;  // for each run

  BALEEN_HD Span<const u32> find(Image image, u32 value) const {
    const u32 after = partition_point(image[starts], [&](u32 start) { return start <= value; });
    return after == 0 ? Span<const u32>{} : image[image[rules][after - 1]];
  }
};

// Rules that no fast pattern stands for. Those that name neither few addresses nor few ports are tried on everything.
struct UnfilteredRules {
  Ref<u32> listed;
  RuleIndex by_address[2];  // of the source, and of the destination
  RuleIndex by_port[2];
};

// Where rules look for anomalies. A common rule set has a few such rules, which should not have everything read twice.
struct AuditScope {
  bool ipv4 = false;  // the other packets are audited for any such rule
  u8 milestones[first_dialogue] = {};
  u8 directions = 0;

  BALEEN_HD bool covers(AppProtocol protocol, u8 reached, bool to_server) const {
    return (milestones[static_cast<u32>(protocol)] & reached) != 0 &&
           (directions & (to_server ? direction::to_server : direction::to_client)) != 0;
  }
};

// Rules are in the order in which they apply, so an index also sorts alerts. After them come the requests' halves of
// transactional rules.
struct RuleImage {
  Image image;
  Ref<Rule> rules;
  Ref<View> views;
  Ref<Ref<u32>> views_of_field;
  Ref<Ref<u32>> rules_of_literal;
  UnfilteredRules on_first_packets;
  UnfilteredRules on_packets;
  Ref<u32> on_messages;
  Ref<PublicSuffixes> public_suffixes;  // empty unless a transform needs them
  Ref<u32> rule_of_pair;
  FieldSet fields;
  ProtocolSet inspected;  // those whose messages some rule looks at
  AuditScope audits;
  WantedEvents events;
  u32 flowbit_words = 0;
  u32 flowint_words = 0;
  u32 recursion_limit = 0;
  bool defers_lookups = false;
  bool tags_sessions = false;
  bool tags_hosts = false;

  // A flow's flowbits, and then its flowints.
  BALEEN_HD u32 variable_words() const { return flowbit_words + flowint_words; }
};

}  // namespace baleen
