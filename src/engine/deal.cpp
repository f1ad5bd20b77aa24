#include "engine/deal.hpp"

#include <bit>

#include "decode/layer_stages.hpp"
#include "engine/deal_stages.hpp"

namespace baleen {
namespace {

void decode_by_layer(Workspace& work, const DecodePackets& whole) {
  const u32 count = whole.records.size();
  const LayeredDecoding shared{whole, work.allocate<Cursor>(count)};
  const DecodeLinks links{shared, work.allocate<u16>(count), work.allocate<u64>(count)};
  work.for_each(count, links);
  const DecodeNetworks networks{shared, links.types, work.sort(links.by_network, 32, 34)};
  work.for_each(count, networks);
  work.for_each(count, DecodeTransports{shared, work.sort(networks.labels, 32, 32 + LayeredDecoding::kind_bits)});
}

}  // namespace

Batch deal(Workspace& work, const Plan& plan, u32 seat, const Undealt& frames, const DecodeSettings& settings,
           Span<Packet> packets) {
  const u32 count = frames.records.size();
  Span<u64> labels = work.allocate<u64>(count);
  const DecodePackets decode{
      frames.records, frames.clocks, frames.first_number, frames.interfaces, settings, plan.lanes,
      packets,        labels,        work.tally(),        frames.numbers};
  plan.decodes_by_layer ? decode_by_layer(work, decode) : work.for_each(count, decode);
  labels = work.sort(labels, 32, 32 + std::bit_width(plan.lanes + (settings.shard.count > 1 ? 1 : 0)));

  const Span<const Packet*> listed = work.allocate<const Packet*>(count);
  const Span<u32> ends_on_device = work.allocate<u32>(plan.lanes + 1);
  work.for_each(count, ListByLane{labels, packets, listed});
  work.for_each(plan.lanes + 1, FindLaneEnds{labels, ends_on_device});
  std::vector<u32> ends;
  work.download(ends_on_device, ends);

  Batch batch;
  for (u32 lane = 0; lane < plan.lanes; ++lane) {
    const Span<const Packet* const> share = listed.first(ends[lane]).from(lane == 0 ? 0 : ends[lane - 1]);
    batch.shares.push_back(plan.seat_of_lane(lane) == seat ? Share{share} : Share{{}, pack(work, share)});
  }
  batch.wrapped.packets = listed.first(ends.back()).from(ends[plan.lanes - 1]);
  if (plan.seats() > 1) batch.wrapped.parcel = pack(work, batch.wrapped.packets);
  batch.seat = seat;
  batch.decoding = settings;
  batch.counts = work.read_tally();
  batch.counts[Counter::packets] = ends[settings.shard.index == 0 ? plan.lanes : plan.lanes - 1];
  return batch;
}

}  // namespace baleen
