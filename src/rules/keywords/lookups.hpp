#pragma once

#include "rules/operation.hpp"
#include "rules/sets/address_map.hpp"
#include "rules/sets/key_set.hpp"

namespace baleen {

// dataset and datarep.
struct SetLookup {
  KeySet keys;
  Range allowed;               // of the entry's reputation
  bool takes_parents = false;  // the buffer from any of its dots on will do as well
  bool negated = false;
  bool has_context = false;  // the entry has something for the alert to say
  bool deferred = false;     // rules change the set, so the host looks the buffer up

  // The entry that the buffer stands for, or KeySet::none.
  BALEEN_HD u32 find(Image image, Bytes bytes) const {
    u32 entry = keys.find(image, bytes);
    if (!takes_parents) return entry;
    for (u32 at = bytes.size() - lesser(bytes.size(), keys.longest_key); entry == KeySet::none && at < bytes.size();
         ++at) {
      if (bytes[at] == '.') entry = keys.find(image, bytes.from(at));
    }
    return entry;
  }

  BALEEN_HD Outcome match(BufferMatch& buffer) const {
    if (deferred) return Outcome::yes;
    const u32 entry = find(buffer.image, buffer.bytes);
    const bool listed = entry != KeySet::none && allowed.contains(buffer.image[keys.values][entry]);
    return listed != negated ? Outcome::yes : Outcome::hopeless;
  }
};

// iprep and geoip.
struct AddressLookup {
  enum class Ends : u8 { source, destination, either, both };

  AddressMap map;
  Ref<Range> ranges;     // the address's number lies in one of these
  bool negated = false;  // or, while it has one, in none
  bool wants_unlisted = false;
  Ends ends = Ends::either;

  BALEEN_HD bool match(const StepMatch& at) const {
    const bool by_source = ends != Ends::destination && holds(at.image, at.ends.ip_version, at.ends.source);
    const bool by_destination = ends != Ends::source && holds(at.image, at.ends.ip_version, at.ends.destination);
    return ends == Ends::both ? by_source && by_destination : by_source || by_destination;
  }

 private:
  BALEEN_HD bool holds(Image image, u8 ip_version, Address address) const {
    const u16 number = map.find(image, ip_version, address);
    if (number == AddressMap::none || wants_unlisted) return number == AddressMap::none && wants_unlisted;
    bool listed = false;
    for (const Range& range : image[ranges]) listed = listed || range.contains(number);
    return listed != negated;
  }
};

}  // namespace baleen
