#include "capture/record_reader.hpp"

#include "capture/indexer.hpp"
#include "capture/piece_cutter.hpp"

namespace baleen {

void for_each_record(const CaptureList& captures, const std::function<void(const Record&)>& visit, u64 most) {
  const u32 piece_size = most == max_u64 ? 4 * mib : 256 * kib;
  if (!captures.faults.empty()) throw Error(captures.faults.front());
  PieceCutter cutter{captures, piece_size};
  std::vector<u8> memory(Indexer::headroom + piece_size);
  std::vector<Record> records(4 * kib);
  Workspace work{Backend::cpu, 4 * u64{mib}};
  Indexer indexer{64 * kib};
  const auto read_part = [&](const PiecePart& part, Span<u8> bytes) {
    try {
      for (indexer.begin_piece(work, bytes); !indexer.piece_done() && most > 0; work.reset()) {
        const u32 count = indexer.list_next(work, span_of(records).first(lesser<u64>(most, records.size())));
        for (const Record& record : span_of(records).first(count)) visit(record);
        if (most != max_u64) most -= count;
      }
    } catch (const CorruptCapture& error) {
      throw Error(describe_unreadable(part.capture->name, error.what()));
    }
    if (!part.fault.empty()) throw Error(part.fault);
    if (part.ends_capture && !std::exchange(indexer, Indexer{64 * kib}).has_header())
      throw Error(describe_unreadable(part.capture->name, "it is too short to be a pcap or pcapng file"));
  };
  for (std::unique_ptr<CapturePiece> piece; most > 0 && (piece = cutter.next());) {
    const Span<u8> bytes = span_of(memory).slice(Indexer::headroom, static_cast<u32>(piece->size()));
    if (!bytes.empty()) piece->read(0, bytes);
    for (size_t i = 0; i < piece->parts().size() && most > 0; ++i) {
      const PiecePart& part = piece->parts()[i];
      if (!piece->why_unread(i).empty()) throw Error(piece->why_unread(i));
      read_part(part, {bytes.data() + part.place, part.size});
    }
  }
}

}  // namespace baleen
