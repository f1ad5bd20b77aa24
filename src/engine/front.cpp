#include "engine/front.hpp"

#include <utility>

namespace baleen {

Front::Front(const Plan& plan, u32 seat, PieceLoader& loader, bool profile)
    : plan_{plan},
      seat_{seat},
      loader_{loader},
      piece_{plan.backend, plan.piece_memory()},
      records_{plan.backend, plan.batch_packets},
      work_{plan.backend, plan.front_arena - plan.batch_packets * sizeof(Record), profile} {}

void Front::run(PieceCutter& cutter, InputProgress& input, Handover& handover) {
  while (const std::unique_ptr<CapturePiece> piece = cutter.next()) {
    const Span<u8> bytes{piece_.data() + Indexer::headroom, static_cast<u32>(piece->size())};
    if (!bytes.empty())
      work_.timed("read", [&] { loader_.load(*piece, 0, bytes, piece->parts().back().capture->is_stream); });
    piece->let_go_of_bytes();
    short_files_.count(work_, *piece, bytes);

    handover.await_turn(piece->number());
    BatchMaker batches{plan_, seat_, work_, input.numbering, handover};
    if (piece->parts().empty()) return batches.end_input();
    for (size_t i = 0; i < piece->parts().size(); ++i) {
      const PiecePart& part = piece->parts()[i];
      index_part(*piece, i, input, batches);
      if (input.is_corrupt && !part.ends_capture) cutter.abandon(*part.capture);
      if (part.ends_capture) end_capture(part, input);
      stretches_.back().ends_capture = part.ends_capture;
      input.numbering.news.stored_bytes += part.stored_size;
    }
    send_listed(batches, true);
  }
}

void Front::index_part(const CapturePiece& piece, size_t index, InputProgress& input, BatchMaker& batches) {
  const PiecePart& part = piece.parts()[index];
  const Span<Record> records = records_.span();
  const u32 count = short_files_.records_in(index);
  if (count <= records.size() && count > records.size() - listed_) send_listed(batches, false);
  stretches_.push_back({part.capture, listed_, 0, part.starts_capture});
  if (count <= records.size()) {
    short_files_.ask_for(index, records.data() + listed_);
    input.indexer.take_for_read(part.capture->headers);
    listed_ += stretches_.back().size = count;
    return;
  }

  const auto give_up = [&](const std::string& fault) {
    input.is_corrupt = true;
    input.numbering.news.faults.push_back(fault);
  };
  if (input.is_corrupt) return;
  if (!piece.why_unread(index).empty()) return give_up(piece.why_unread(index));
  try {
    input.indexer.begin_piece(work_, {piece_.data() + Indexer::headroom + part.place, part.size});
    while (!input.indexer.piece_done()) {
      if (listed_ == records.size()) {
        send_listed(batches, false);
        stretches_.push_back({part.capture, 0, 0, false});
      }
      work_.reset();
      const u32 found = input.indexer.list_next(work_, records.from(listed_));
      stretches_.back().size += found;
      listed_ += found;
    }
  } catch (const CorruptCapture& error) {
    give_up(describe_unreadable(part.capture->name, error.what()));
  }
}

void Front::end_capture(const PiecePart& part, InputProgress& input) const {
  const Indexer ended = std::exchange(input.indexer, Indexer{plan_.index_tile_size});
  InputNews& news = input.numbering.news;
  input.had_finer_stamps = input.had_finer_stamps || ended.has_finer_stamps();
  if (std::exchange(input.is_corrupt, false)) return;
  if (ended.has_header() && ended.unfinished_size() != 0) {
    news.cut_bytes += ended.unfinished_size();
    news.cut_captures.push_back(part.capture->name);
  }
  if (!part.fault.empty()) {
    news.faults.push_back(part.fault);
  } else if (!ended.has_header()) {
    news.faults.push_back(describe_unreadable(part.capture->name, "it is too short to be a pcap or pcapng file"));
  }
}

void Front::send_listed(BatchMaker& batches, bool ends_piece) {
  short_files_.list(work_);
  batches.send(records_.span().first(std::exchange(listed_, 0)), stretches_, ends_piece);
  stretches_.clear();
}

}  // namespace baleen
