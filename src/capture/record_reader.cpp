#include "capture/record_reader.hpp"

#include "base/error.hpp"
#include "capture/indexer.hpp"
#include "capture/piece_cutter.hpp"

namespace baleen {

void for_each_record(const CaptureList& captures, const std::function<void(const Record&)>& visit) {
  constexpr u32 piece_size = 4 * mib;
  if (!captures.faults.empty()) throw Error(captures.faults.front());
  PieceCutter cutter{captures, piece_size};
  std::vector<u8> memory(Indexer::headroom + piece_size);
  Workspace work{Backend::cpu, 16 * u64{mib}};
  Indexer indexer{gib};
  for (CapturePiece piece; (piece = *cutter.next()).capture != nullptr;) {
    try {
      const Span<u8> bytes = span_of(memory).slice(Indexer::headroom, piece.size);
      if (!bytes.empty()) piece.bytes->read(piece.offset, bytes);
      for (indexer.begin_piece(work, bytes); !indexer.piece_done(); work.reset()) {
        for (const Record& record : indexer.next_records(work, 64 * kib)) visit(record);
      }
    } catch (const CorruptCapture& error) {
      piece.fault = describe_unreadable(piece.capture->name, error.what());
    }
    if (!piece.fault.empty()) throw Error(piece.fault);
    if (piece.ends_capture && !std::exchange(indexer, Indexer{gib}).has_header())
      throw Error(describe_unreadable(piece.capture->name, "it is too short to be a pcap or pcapng file"));
  }
}

}  // namespace baleen
