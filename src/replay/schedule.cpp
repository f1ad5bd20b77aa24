#include "replay/schedule.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "capture/record_reader.hpp"
#include "decode/decoded.hpp"

namespace baleen {
namespace {

u64 hash_of_hosts(const Record& record) {
  const Packet packet = decoded(record);
  const auto hash = [](Address host) { return hash_word(host.high, host.low); };
  return hash(packet.ends.source) + hash(packet.ends.destination);
}

}  // namespace

Schedule::Schedule(const CaptureList& captures, const Pace& pace, u32 share_count) : shares_(share_count) {
  u64 latest_us = 0;
  for_each_record(captures, [&](const Record& record) {
    if (record.link_type != link_type::ethernet)
      throw Error("only Ethernet can be sent, and packet " + std::to_string(packets_ + 1) + " has the link type " +
                  std::to_string(record.link_type));
    if (pace.bits_per_second == 0 && pace.packets_per_second == 0 && packets_ > 0 && record.time_us > latest_us)
      seconds_ += static_cast<double>(record.time_us - latest_us) / microseconds_per_second;
    latest_us = greater(latest_us, record.time_us);
    Share& share = shares_[hash_of_hosts(record) % share_count];
    share.frames.push_back(keep(record.frame));
    share.seconds.push_back(seconds_);
    ++packets_;
    bytes_ += record.frame.size();
    if (pace.bits_per_second != 0) seconds_ += 8.0 * record.frame.size() / pace.bits_per_second;
    if (pace.packets_per_second != 0) seconds_ += 1 / pace.packets_per_second;
  });
}

Bytes Schedule::keep(Bytes frame) {
  if (blocks_.empty() || blocks_.back().size() + frame.size() > blocks_.back().capacity())
    blocks_.emplace_back().reserve(greater(16 * mib, frame.size()));
  std::vector<u8>& block = blocks_.back();
  block.insert(block.end(), frame.begin(), frame.end());
  return span_of(block).from(block.size() - frame.size());
}

}  // namespace baleen
