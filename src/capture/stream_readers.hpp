#pragma once

#include <condition_variable>
#include <deque>
#include <optional>
#include <thread>

#include "capture/capture_piece.hpp"
#include "capture/chunk_pool.hpp"

namespace baleen {

// Decompresses the streams of a list ahead of their turn, each on one of several threads. One caller takes their bytes,
// in the list's order, and lets go of them before this ends.
class StreamReaders {
 public:
  StreamReaders(const CaptureList& list, u32 threads, u32 piece_size);
  ~StreamReaders();
  StreamReaders(const StreamReaders&) = delete;
  StreamReaders& operator=(const StreamReaders&) = delete;

  // The next bytes of the stream whose turn it is: `most` of them, or all that are left. If more are left and it has to
  // be whole, nothing.
  std::optional<PiecePart> take(u32 most, bool has_to_be_whole);
  // Passes over what is left of that stream.
  void abandon();

 private:
  struct Chunk {
    Bytes bytes;  // that have yet to be taken
    std::shared_ptr<const void> owner;
    u64 stored_size = 0;
  };
  struct Stream {
    const ListedCapture* capture;
    std::deque<Chunk> chunks;
    u64 size = 0;  // of what waits in them
    bool has_ended = false;
    std::string fault;
  };

  void serve();
  void read(size_t index);
  bool deliver(size_t index, Chunk chunk);

  u32 piece_size_;
  u64 budget_;  // for all that waits. The stream whose turn it is may always fill a piece
  ChunkPool pool_;
  std::mutex mutex_;
  std::condition_variable delivered_;
  std::condition_variable taken_;
  std::vector<Stream> streams_;
  size_t begun_ = 0;
  size_t turn_ = 0;
  u64 waiting_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace baleen
