#include "capture/stream_readers.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/archive_reader.hpp"

namespace baleen {
namespace {

// Keeps the chunks that it is made of alive.
class JoinedBytes final : public CaptureBytes {
 public:
  void add(const std::shared_ptr<const std::vector<u8>>& chunk, u32 from, u32 size) {
    slices_.push_back({size_, span_of(*chunk).slice(from, size), chunk});
    size_ += size;
  }

  u64 size() const override { return size_; }
  void read(u64 offset, Span<u8> target) const override {
    for (auto own = std::ranges::upper_bound(slices_, offset, {}, &Slice::place) - 1; !target.empty(); ++own) {
      const Bytes bytes = own->bytes.slice(static_cast<u32>(offset - own->place), target.size());
      std::ranges::copy(bytes, target.begin());
      offset += bytes.size();
      target = target.from(bytes.size());
    }
  }

 private:
  struct Slice {
    u64 place;
    Bytes bytes;
    std::shared_ptr<const std::vector<u8>> owner;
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
    : piece_size_{piece_size}, budget_{read_ahead(threads, piece_size)} {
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
    const u32 size = lesser(static_cast<u32>(chunk.bytes->size()) - chunk.taken, most - part.size);
    joined->add(chunk.bytes, chunk.taken, size);
    part.size += size;
    part.stored_size += std::exchange(chunk.stored_size, 0);
    chunk.taken += size;
    if (chunk.taken == chunk.bytes->size()) stream.chunks.pop_front();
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
  std::shared_ptr<std::vector<u8>> bytes = empty_chunk();
  u32 size = 0;
  u64 stored = 0;
  std::string fault;
  try {
    ArchiveReader reader{capture.path, false};
    for (bool goes_on = reader.next_member().has_value(); goes_on;) {
      const u32 got = reader.read_some(span_of(*bytes).slice(size, step));
      size += got;
      goes_on = got != 0;
      if (size < bytes->size()) continue;
      const u64 before = std::exchange(stored, lesser(reader.stored_position(), capture.stored_size));
      if (!deliver(index, std::exchange(bytes, empty_chunk()), stored - before)) return;
      size = 0;
    }
  } catch (const std::exception& error) {
    fault = describe_unreadable(capture.name, error.what());
  }
  if (size > 0)
    deliver(index, std::make_shared<std::vector<u8>>(bytes->begin(), bytes->begin() + size),
            capture.stored_size - stored);
  const std::scoped_lock lock{mutex_};
  streams_[index].has_ended = true;
  streams_[index].fault = fault;
  delivered_.notify_one();
}

std::shared_ptr<std::vector<u8>> StreamReaders::empty_chunk() {
  const auto give_back = [this](std::vector<u8>* chunk) {
    const std::scoped_lock lock{spare_mutex_};
    spare_.emplace_back(chunk);
  };
  std::unique_lock lock{spare_mutex_};
  std::unique_ptr<std::vector<u8>> chunk;
  if (!spare_.empty()) {
    chunk = std::move(spare_.back());
    spare_.pop_back();
  }
  lock.unlock();
  if (!chunk) chunk = std::make_unique<std::vector<u8>>(lesser(piece_size_, 256 * kib));
  return {chunk.release(), give_back};
}

// False if the stream is no longer wanted.
bool StreamReaders::deliver(size_t index, std::shared_ptr<const std::vector<u8>> bytes, u64 stored_size) {
  std::unique_lock lock{mutex_};
  Stream& stream = streams_[index];
  taken_.wait(lock,
              [&] { return index < turn_ || (index == turn_ ? stream.size <= piece_size_ : waiting_ < budget_); });
  if (index < turn_) return false;
  stream.size += bytes->size();
  waiting_ += bytes->size();
  stream.chunks.push_back({std::move(bytes), 0, stored_size});
  if (index == turn_) delivered_.notify_one();
  return true;
}

}  // namespace baleen
