#include "engine/front.hpp"

#include <bit>
#include <utility>

#include "decode/decode_stages.hpp"
#include "engine/deal_stages.hpp"

namespace baleen {
namespace {

constexpr u32 checksum_sample = 1000;

void sample_checksums(const Batch& batch, InputProgress& input) {
  input.bad_checksums += batch.counts[Counter::tcp_checksum_bad];
  if (input.packets < checksum_sample) return;
  input.checksums = input.bad_checksums > checksum_sample / 10 ? ChecksumPolicy::ignore : ChecksumPolicy::validate;
}

}  // namespace

Front::Front(const Plan& plan, u32 seat, PieceLoader& loader, bool profile)
    : plan_{plan},
      seat_{seat},
      loader_{loader},
      piece_{plan.backend, u64{Indexer::headroom} + plan.piece_size},
      work_{plan.backend, plan.front_arena, profile} {}

void Front::run(const CaptureSource& source, u64 first_piece, InputProgress& input, Handover& handover) {
  for (u64 number = first_piece; number == 0 || number * plan_.piece_size < source.size(); number += plan_.fronts) {
    const u64 offset = number * plan_.piece_size;
    const u64 left = source.size() - offset;
    const Span<u8> piece{piece_.data() + Indexer::headroom, static_cast<u32>(lesser<u64>(left, plan_.piece_size))};
    work_.timed("read", [&] { loader_.load(source, offset, piece); });
    if (!handover.await_turn(number)) return;
    try {
      index_piece(piece, left == piece.size(), input, handover);
    } catch (const CorruptCapture& error) {
      input.fault = error.what();
      return end_input(input, handover, 0);
    }
  }
}

// The turn is passed on as early as can be, so that the next piece is indexed while this one is decoded.
void Front::index_piece(Span<u8> piece, bool is_last, InputProgress& input, Handover& handover) {
  input.indexer.begin_piece(work_, piece);
  for (bool done = false; !done;) {
    work_.reset();
    const bool sampling = input.checksums == ChecksumPolicy::automatic;
    const auto capacity = static_cast<u32>(sampling ? checksum_sample - input.packets : plan_.batch_packets);
    const Span<const Record> records = input.indexer.next_records(work_, capacity);
    done = input.indexer.piece_done();
    const bool passes_turn = done && !is_last;
    if (records.empty()) {
      if (passes_turn) handover.pass_turn(false);
      continue;
    }
    const Span<u32> clocks = work_.allocate<u32>(records.size());
    work_.for_each(records.size(), ReadClocks{records, input.clock, input.last_time_us, clocks});
    input.last_time_us = work_.read(&records.back()).time_us;
    work_.running_maximum(clocks);
    const u32 clock = input.clock = work_.read(&clocks.back());
    const u64 first_number = std::exchange(input.packets, input.packets + records.size()) + 1;
    const u64 batch_number = input.batches++;
    const bool validate = input.checksums != ChecksumPolicy::ignore;
    if (passes_turn && !sampling) handover.pass_turn(false);

    Batch batch = decode(records, clocks, first_number, validate);
    batch.clock = clock;
    if (sampling) sample_checksums(batch, input);
    if (passes_turn && sampling) handover.pass_turn(false);
    handover.publish(batch_number, std::move(batch));
  }
  if (is_last) end_input(input, handover, input.indexer.finish());
}

void Front::end_input(InputProgress& input, Handover& handover, u64 cut_bytes) const {
  Batch batch{std::vector<Share>(plan_.lanes), input.clock};
  batch.ends_input = true;
  batch.counts[Counter::capture_cut] = cut_bytes;
  handover.pass_turn(true);
  handover.publish(input.batches, std::move(batch));
}

Batch Front::decode(Span<const Record> records, Span<const u32> clocks, u64 first_number, bool validate_checksums) {
  const u32 count = records.size();
  const Span<Packet> packets = work_.allocate<Packet>(count);
  Span<u64> labels = work_.allocate<u64>(count);
  work_.for_each(count, DecodePackets{records, clocks, first_number, validate_checksums, plan_.lanes, packets, labels,
                                      work_.tally()});
  labels = work_.sort(labels, 32, 32 + std::bit_width(plan_.lanes));

  const Span<const Packet*> listed = work_.allocate<const Packet*>(count);
  const Span<u32> ends_on_device = work_.allocate<u32>(plan_.lanes);
  work_.for_each(count, ListByLane{labels, packets, listed});
  work_.for_each(plan_.lanes, FindLaneEnds{labels, ends_on_device});
  std::vector<u32> ends;
  work_.download(ends_on_device, ends);

  Batch batch;
  for (u32 lane = 0; lane < plan_.lanes; ++lane) {
    const Span<const Packet* const> share = listed.first(ends[lane]).from(lane == 0 ? 0 : ends[lane - 1]);
    batch.shares.push_back(plan_.seat_of_lane(lane) == seat_ ? Share{share} : Share{{}, pack(work_, share)});
  }
  batch.validate_checksums = validate_checksums;
  batch.counts = work_.read_tally();
  batch.counts[Counter::packets] = count;
  return batch;
}

}  // namespace baleen
