#include "capture/stream_readers.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/archive_reader.hpp"

namespace baleen {
namespace {

// Keeps the chunks that it is made of alive.
class JoinedBytes final : public CaptureBytes {
 public:
  void add(Bytes bytes, const std::shared_ptr<const void>& owner) {
    slices_.push_back({size_, bytes, owner});
    size_ += bytes.size();
  }

  u64 size() const override { return size_; }
  void read(u64 offset, Span<u8> target) const override {
    for (auto own = std::ranges::upper_bound(slices_, offset, {}, &Slice::place) - 1; !target.empty(); ++own) {
      const Bytes bytes = own->bytes.slice(static_cast<u32>(offset - own->place), target.size());
      std::memcpy(target.data(), bytes.data(), bytes.size());
      offset += bytes.size();
      target = target.from(bytes.size());
    }
  }

 private:
  struct Slice {
    u64 place;
    Bytes bytes;
    std::shared_ptr<const void> owner;
  };

  std::vector<Slice> slices_;
  u64 size_ = 0;
};

// Long files are decompressed side by side only as far as this holds what the later ones give.
u64 read_ahead(u32 threads, u32 piece_size) {
  const auto memory = static_cast<u64>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return lesser(memory / 8, greater(u64{lesser(threads - 1, 16U)} * 256 * mib, 2 * u64{piece_size}));
}

}  // namespace

StreamReaders::StreamReaders(const CaptureList& list, u32 threads, u32 piece_size)
    : piece_size_{piece_size}, budget_{read_ahead(threads, piece_size)}, pool_{lesser(piece_size, 256 * kib)} {
  for (const ListedCapture& capture : list.captures) {
    if (capture.is_stream) streams_.push_back({&capture});
  }
  while (threads_.size() < std::min<size_t>(threads, streams_.size()))
    threads_.emplace_back(&StreamReaders::serve, this);
}

StreamReaders::~StreamReaders() {
  const std::scoped_lock lock{mutex_};
  turn_ = begun_ = streams_.size();
  taken_.notify_all();
}

std::optional<PiecePart> StreamReaders::take(u32 most, bool has_to_be_whole) {
  std::unique_lock lock{mutex_};
  Stream& stream = streams_[turn_];
  delivered_.wait(lock, [&] { return stream.has_ended || stream.size > most; });
  if (stream.size > most && has_to_be_whole) return std::nullopt;
  const auto joined = std::make_shared<JoinedBytes>();
  PiecePart part{stream.capture, joined};
  while (part.size < most && !stream.chunks.empty()) {
    Chunk& chunk = stream.chunks.front();
    const Bytes taken = chunk.bytes.first(most - part.size);
    joined->add(taken, chunk.owner);
    part.size += taken.size();
    part.stored_size += std::exchange(chunk.stored_size, 0);
    chunk.bytes = chunk.bytes.from(taken.size());
    if (chunk.bytes.empty()) stream.chunks.pop_front();
  }
  stream.size -= part.size;
  waiting_ -= part.size;
  part.ends_capture = stream.size == 0;
  if (part.ends_capture) part.fault = streams_[turn_++].fault;
  taken_.notify_all();
  return part;
}

void StreamReaders::abandon() {
  const std::scoped_lock lock{mutex_};
  waiting_ -= streams_[turn_].size;
  streams_[turn_++].chunks.clear();
  taken_.notify_all();
}

void StreamReaders::serve() {
  for (std::unique_lock lock{mutex_}; begun_ < streams_.size(); lock.lock()) {
    const size_t index = begun_++;
    lock.unlock();
    read(index);
  }
}

// It reads a little at a time, since what a failed read had decompressed is lost.
void StreamReaders::read(size_t index) {
  constexpr u32 step = 64 * kib;
  const ListedCapture& capture = *streams_[index].capture;
  std::shared_ptr<u8> room;
  u32 size = 0;
  u64 stored = 0;
  std::string fault;
  try {
    ArchiveReader reader{capture.path, false};
    for (bool goes_on = reader.next_member().has_value(); goes_on;) {
      if (!room) room = pool_.take();
      const Span<u8> bytes{room.get(), pool_.chunk_size()};
      const u32 got = reader.read_some(bytes.slice(size, step));
      size += got;
      goes_on = got != 0;
      if (size < bytes.size()) continue;
      const u64 before = std::exchange(stored, lesser(reader.stored_position(), capture.stored_size));
      if (!deliver(index, {bytes, std::exchange(room, nullptr), stored - before})) return;
      size = 0;
    }
  } catch (const std::exception& error) {
    fault = describe_unreadable(capture.name, error.what());
  }
  if (size > 0) {  // a copy, or each of many tiny files would hold a whole chunk
    const auto rest = std::make_shared<const std::vector<u8>>(room.get(), room.get() + size);
    deliver(index, {span_of(*rest), rest, capture.stored_size - stored});
  }
  const std::scoped_lock lock{mutex_};
  streams_[index].has_ended = true;
  streams_[index].fault = fault;
  delivered_.notify_one();
}

// False if the stream is no longer wanted.
bool StreamReaders::deliver(size_t index, Chunk chunk) {
  std::unique_lock lock{mutex_};
  Stream& stream = streams_[index];
  taken_.wait(lock,
              [&] { return index < turn_ || (index == turn_ ? stream.size <= piece_size_ : waiting_ < budget_); });
  if (index < turn_) return false;
  stream.size += chunk.bytes.size();
  waiting_ += chunk.bytes.size();
  stream.chunks.push_back(std::move(chunk));
  if (index == turn_) delivered_.notify_one();
  return true;
}

}  // namespace baleen
