#pragma once

#include <vector>

#include "capture/file_headers.hpp"
#include "exec/workspace.hpp"

namespace baleen {

// Turns the successive pieces of one capture file into records. The pieces stay in the back end's memory.
class Indexer {
 public:
  // A piece needs this much writable memory before it, for the record that the last piece left unfinished.
  static constexpr u32 headroom = largest_record;

  // Tiles of this size are walked in parallel.
  explicit Indexer(u32 tile_size) : tile_size_{tile_size} {}

  void begin_piece(Executor& executor, Span<u8> piece);
  bool piece_done() const { return rest_.empty(); }

  // Lists the next records of the piece, and gives their number, which may be 0. Throws CorruptCapture.
  u32 list_next(Workspace& work, Span<Record> room);
  // For a file whose records were found otherwise.
  void take_for_read(const FileHeaders& headers) { headers_ = headers; }

  bool has_header() const { return !headers_.empty(); }
  // Than microseconds.
  bool has_finer_stamps() const;
  // After the last piece: how many bytes at the end were no whole record.
  u64 unfinished_size() const { return unfinished_.size() + to_skip_; }

 private:
  void read_header(Executor& executor);
  void keep_rest(Executor& executor);
  void advance(u64 bytes);

  u32 tile_size_;
  FileHeaders headers_;
  Bytes rest_;
  u64 file_offset_ = 0;  // of rest_
  u64 to_skip_ = 0;      // of a block that began in an earlier piece
  bool header_next_ = true;
  bool corrupt_next_ = false;
  bool has_finer_stamps_ = false;
  std::vector<u8> unfinished_;
};

}  // namespace baleen
