#include "engine/front.hpp"

#include <utility>

#include "decode/decode_stages.hpp"
#include "engine/deal.hpp"

namespace baleen {
namespace {

constexpr u32 checksum_sample = 1000;

void sample_checksums(Workspace& work, Span<const Packet> packets, InputProgress& input) {
  const CountBadChecksums bad{packets, input.decoding, work.allocate_zeroed<u64>(1).data()};
  work.for_each(packets.size(), bad);
  input.bad_checksums += work.read(bad.count);
  if (input.packets < checksum_sample) return;
  input.samples_checksums = false;
  if (input.bad_checksums > checksum_sample / 10) input.decoding.checksums = ChecksumTest::none;
}

}  // namespace

Front::Front(const Plan& plan, u32 seat, PieceLoader& loader, bool profile)
    : plan_{plan},
      seat_{seat},
      loader_{loader},
      piece_{plan.backend, plan.piece_memory()},
      work_{plan.backend, plan.front_arena, profile} {}

void Front::run(PieceCutter& cutter, InputProgress& input, Handover& handover) {
  while (const std::optional<CapturePiece> piece = cutter.next()) {
    const Span<u8> bytes{piece_.data() + Indexer::headroom, piece->size};
    std::exception_ptr unread;
    try {
      if (!bytes.empty()) work_.timed("read", [&] { loader_.load(*piece->bytes, piece->offset, bytes); });
    } catch (const CorruptCapture&) {
      unread = std::current_exception();  // it is dealt with in its turn
    }
    handover.await_turn(piece->number);
    if (piece->capture == nullptr) return end_input(input, handover);
    try {
      if (!input.is_corrupt && unread) std::rethrow_exception(unread);
      if (!input.is_corrupt && index_piece(*piece, bytes, input, handover)) continue;
    } catch (const CorruptCapture& error) {
      input.is_corrupt = true;
      input.faults.push_back(describe_unreadable(piece->capture->name, error.what()));
      cutter.abandon(*piece->capture);
    }
    end_turn(*piece, input, handover);
  }
}

// The turn is passed on as early as can be, so that the next piece is indexed while this one is decoded. False if that
// is left to the caller.
bool Front::index_piece(const CapturePiece& piece, Span<u8> bytes, InputProgress& input, Handover& handover) {
  for (input.indexer.begin_piece(work_, bytes); !input.indexer.piece_done();) {
    work_.reset();
    const bool sampling = input.samples_checksums;
    const auto capacity = static_cast<u32>(sampling ? checksum_sample - input.packets : plan_.batch_packets);
    const Span<const Record> records = input.indexer.next_records(work_, capacity);
    if (records.empty()) continue;
    const Span<u32> clocks = work_.allocate<u32>(records.size());
    work_.for_each(records.size(), ReadClocks{records, input.clock, input.last_time_us, clocks});
    if (input.packets == 0) input.first_time_us = work_.read(records.data()).time_us;
    input.last_time_us = work_.read(&records.back()).time_us;
    work_.running_maximum(clocks);
    const u32 clock = input.clock = work_.read(&clocks.back());
    const u64 first_number = std::exchange(input.packets, input.packets + records.size()) + 1;
    const u64 batch_number = input.batches++;
    const DecodeSettings settings = input.decoding;
    const bool is_last = input.indexer.piece_done();
    if (is_last && !sampling) end_turn(piece, input, handover);

    const Span<Packet> packets = work_.allocate<Packet>(records.size());
    Batch batch = deal(work_, plan_, seat_, {records, clocks, first_number}, settings, packets);
    batch.clock = clock;
    if (sampling) sample_checksums(work_, packets, input);
    if (is_last && sampling) end_turn(piece, input, handover);
    handover.publish(batch_number, std::move(batch));
    if (is_last) return true;
  }
  return false;
}

void Front::end_turn(const CapturePiece& piece, InputProgress& input, Handover& handover) const {
  if (piece.ends_capture) {
    const Indexer ended = std::exchange(input.indexer, Indexer{plan_.index_tile_size});
    input.had_finer_stamps = input.had_finer_stamps || ended.has_finer_stamps();
    if (!std::exchange(input.is_corrupt, false)) {
      if (ended.has_header() && ended.unfinished_size() != 0) {
        input.cut_bytes += ended.unfinished_size();
        input.cut_captures.push_back(piece.capture->name);
      }
      if (!piece.fault.empty()) {
        input.faults.push_back(piece.fault);
      } else if (!ended.has_header()) {
        input.faults.push_back(describe_unreadable(piece.capture->name, "it is too short to be a pcap or pcapng file"));
      }
    }
  }
  handover.pass_turn();
}

void Front::end_input(const InputProgress& input, Handover& handover) const {
  Batch batch{std::vector<Share>(plan_.lanes)};
  batch.clock = input.clock;
  batch.ends_input = true;
  batch.counts[Counter::capture_cut] = input.cut_bytes;
  handover.publish(input.batches, std::move(batch));
}

}  // namespace baleen
