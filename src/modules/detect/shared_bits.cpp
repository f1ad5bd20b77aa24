#include "modules/detect/shared_bits.hpp"

#include "capture/record.hpp"

namespace baleen {

// A host has the same bits as a source and as a destination, and a pair in both directions.
SharedBits::Key SharedBits::key_of(const SharedBit& bit, const Event& event) {
  using Track = SharedBit::Track;
  if (bit.track == Track::transaction)
    return {bit.name, bit.track, {0, event.totals.first_packet, event.transaction}, {}};
  const HostKey source = host_key(event.ends, event.ends.source);
  const HostKey destination = host_key(event.ends, event.ends.destination);
  if (bit.track == Track::pair)
    return {bit.name, bit.track, std::min(source, destination), std::max(source, destination)};
  return {bit.name, Track::source, bit.track == Track::source ? source : destination, {}};
}

bool SharedBits::is_set(const SharedBit& bit, const Event& event) const {
  const auto known = bits_.find(key_of(bit, event));
  return known != bits_.end() && event.stamp.time_us <= known->second.last_us;
}

bool SharedBits::tests_hold(const RuleInfo& rule, const Event& event) const {
  return std::ranges::all_of(rule.shared_bits, [&](const SharedBit& bit) {
    return !bit.is_test() || is_set(bit, event) == (bit.kind == Flowbit::Kind::is_set);
  });
}

void SharedBits::apply_changes(const RuleInfo& rule, const Event& event) {
  for (const SharedBit& bit : rule.shared_bits) {
    if (bit.is_test()) continue;
    if (bit.kind == Flowbit::Kind::unset || (bit.kind == Flowbit::Kind::toggle && is_set(bit, event))) {
      bits_.erase(key_of(bit, event));
    } else {
      bits_.forget_expired(event.stamp.time_us);
      bits_[key_of(bit, event)] = {event.stamp.time_us + bit.seconds * microseconds_per_second};
    }
  }
}

}  // namespace baleen
