#include "capture/indexer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "capture/index_stages.hpp"

namespace baleen {

void Indexer::begin_piece(Executor& executor, Span<u8> piece) {
  const auto carried = static_cast<u32>(unfinished_.size());
  executor.copy(piece.data() - carried, unfinished_.data(), carried);
  executor.wait();
  unfinished_.clear();
  rest_ = {piece.data() - carried, piece.size() + carried};
  advance(to_skip_);
}

u32 Indexer::list_next(Workspace& work, Span<Record> room) {
  if (corrupt_next_)
    throw CorruptCapture(fmt::format("the record at byte {} is corrupt or larger than 1 MiB", file_offset_));
  while (header_next_ && !rest_.empty()) read_header(work);
  if (rest_.empty()) return 0;

  const Span<Interface> interfaces = work.allocate<Interface>(static_cast<u32>(headers_.interfaces().size()));
  work.copy(interfaces.data(), headers_.interfaces().data(), interfaces.size() * sizeof(Interface));
  const u32 tiles = (rest_.size() - 1) / tile_size_ + 1;
  const Tiling tiling{rest_, headers_.format(interfaces), tile_size_, work.allocate<IndexTile>(tiles),
                      work.allocate<u32>(tiles)};
  const auto find_seams = [&] {
    const FindSeams stage{tiling, work.allocate_zeroed<u32>(tiles / 32 + 1)};
    work.for_each(tiles, stage);
    return stage.broken;
  };
  IndexEnd* end_on_device = work.allocate<IndexEnd>(1).data();
  work.for_each(tiles, GuessTiles{tiling});
  work.for_each(tiles, MendLoneSeams{tiling, find_seams()});
  work.for_each(1, MendSeams{tiling, find_seams(), end_on_device});

  const u32 walked = work.read(end_on_device).tiles;
  work.inclusive_sum(tiling.counts.first(walked));
  const Span<Record> records = room.first(work.read(&tiling.counts[walked - 1]));
  work.for_each(walked, ListRecords{tiling, records, end_on_device});

  const IndexEnd end = work.read(end_on_device);
  advance(end.offset);
  header_next_ = end.stop == Block::Kind::control;
  corrupt_next_ = end.stop == Block::Kind::corrupt;
  if (end.stop == Block::Kind::cut) keep_rest(work);
  return records.size();
}

bool Indexer::has_finer_stamps() const {
  const auto is_finer = [](const Interface& own) { return own.ticks_per_second > microseconds_per_second; };
  return has_finer_stamps_ || std::ranges::any_of(headers_.interfaces(), is_finer);
}

void Indexer::read_header(Executor& executor) {
  std::vector<u8> header;
  executor.download(rest_.first(12), header);
  const u32 size = headers_.measure(span_of(header));
  if (size == 0 || size > rest_.size()) return keep_rest(executor);
  header.clear();
  executor.download(rest_.first(size), header);
  headers_.read(span_of(header));
  has_finer_stamps_ = has_finer_stamps();
  advance(size);
  header_next_ = false;
}

void Indexer::keep_rest(Executor& executor) {
  executor.download(rest_, unfinished_);
  rest_ = {};
}

void Indexer::advance(u64 bytes) {
  const auto present = static_cast<u32>(lesser<u64>(bytes, rest_.size()));
  rest_ = rest_.from(present);
  file_offset_ += present;
  to_skip_ = bytes - present;
}

}  // namespace baleen
