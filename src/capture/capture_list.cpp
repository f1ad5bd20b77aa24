#include "capture/capture_list.hpp"

#include <algorithm>
#include <cstring>

#include "base/archive_reader.hpp"
#include "capture/indexer.hpp"

namespace baleen {
namespace {

// These only size the batches and the memory.
constexpr u64 likely_compression = 4;
constexpr u64 likely_size_of_a_pipe = gib;

// Headers and the first packet nearly always lie within this.
constexpr u32 peeked_size = 64 * kib;

struct Peeked {
  ListedCapture capture;
  u64 first_time_us = 0;
};

// A fault after the first bytes is met again, and reported, when the file is read.
std::vector<u8> read_start(const std::filesystem::path& path) {
  ArchiveReader reader{path, false};
  std::vector<u8> start(peeked_size);
  start.resize(reader.next_member() ? reader.read_some(span_of(start)) : 0);
  return start;
}

u64 find_first_time(const std::vector<u8>& start) try {
  Workspace work{Backend::cpu, mib};
  Indexer indexer{peeked_size};
  std::vector<u8> piece = start;
  indexer.begin_piece(work, span_of(piece));
  while (!indexer.piece_done()) {
    work.reset();
    if (const Span<const Record> records = indexer.next_records(work, 1); !records.empty()) return records[0].time_us;
  }
  return 0;
} catch (const CorruptCapture&) {
  return 0;
}

// Throws CorruptCapture if it is no capture, and another Error if it cannot be read.
Peeked peek(const std::filesystem::path& path) {
  constexpr u32 shortest_header = 24;
  const std::vector<u8> start = read_start(path);
  if (start.size() < shortest_header) throw CorruptCapture("it is too short to be a pcap or pcapng file");
  FileHeaders{}.measure(span_of(start));

  const CaptureFile file{path};
  std::vector<u8> stored(lesser<u64>(shortest_header, file.size()));
  file.read(0, span_of(stored));
  const bool is_compressed = !std::ranges::equal(stored, span_of(start).first(shortest_header));
  return {{path.string(), path, file.size() * (is_compressed ? likely_compression : 1), is_compressed},
          find_first_time(start)};
}

CaptureList list_folder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
    if (!entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
  }
  if (error) throw Error(error.message());
  std::ranges::sort(files, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });

  CaptureList list;
  std::vector<Peeked> found;
  for (const std::filesystem::path& file : files) {
    try {
      if (exists(file, error) && !is_regular_file(file, error)) throw CorruptCapture("it is not a regular file");
      found.push_back(peek(file));
    } catch (const CorruptCapture& fault) {
      list.notices.push_back(file.string() + " is left out: " + fault.what());
    } catch (const Error& fault) {
      list.faults.push_back(describe_unreadable(file.string(), fault.what()));
    }
  }
  if (found.empty() && list.faults.empty()) throw Error("the folder holds no pcap or pcapng file");
  std::ranges::stable_sort(found, {}, &Peeked::first_time_us);
  for (Peeked& peeked : found) list.captures.push_back(std::move(peeked.capture));
  return list;
}

}  // namespace

u64 CaptureList::likely_size() const {
  u64 size = 0;
  for (const ListedCapture& capture : captures) size += capture.likely_size;
  return size;
}

CaptureList list_captures(const std::filesystem::path& path) try {
  if (path == "-") return {{{"on standard input", {}, likely_size_of_a_pipe, true}}};
  std::error_code error;
  const std::filesystem::file_status kind = status(path, error);
  if (error) throw Error(error.message());
  if (is_directory(kind)) return list_folder(path);
  if (!is_regular_file(kind)) return {{{path.string(), path, likely_size_of_a_pipe, true}}};
  return {{peek(path).capture}};
} catch (const Error& fault) {
  throw Error(describe_unreadable(path.string(), fault.what()));
}

}  // namespace baleen
