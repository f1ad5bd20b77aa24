#include "capture/capture_list.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/archive_reader.hpp"
#include "exec/host_threads.hpp"

namespace baleen {
namespace {

using Path = std::filesystem::path;

// These only size the batches and the memory.
constexpr u64 likely_compression = 4;
constexpr u64 likely_size_of_a_pipe = gib;

struct Candidate {
  Path path;
  bool is_named = false;  // by the user, and not found in a folder
  std::optional<ListedCapture> capture;
  std::string notice;
  std::string fault;
};

// Reads the headers up to the first packet, and that one's time. Only a fault in the first header is thrown: any other
// is met again, and reported, when the file is read. True if it takes more bytes.
bool read_headers(Bytes start, ListedCapture& capture) {
  constexpr u32 shortest_header = 24;
  if (start.size() < shortest_header) throw CorruptCapture("it is too short to be a pcap or pcapng file");
  FileHeaders& headers = capture.headers = {};
  headers.measure(start);
  try {
    for (Bytes rest = start; !rest.empty();) {
      const Block block =
          headers.empty() ? Block{Block::Kind::control} : headers.format(span_of(headers.interfaces())).read(rest);
      if (block.kind == Block::Kind::packet) {
        capture.first_time_us = block.record.time_us;
        capture.headers_size = start.size() - rest.size();
        return false;
      }
      const u32 size = block.kind == Block::Kind::control ? headers.measure(rest) : block.size;
      if (size == 0 || size > rest.size()) return block.kind != Block::Kind::corrupt;
      if (block.kind == Block::Kind::control) headers.read(rest.first(size));
      rest = rest.from(size);
    }
  } catch (const CorruptCapture&) {
    return false;
  }
  return true;
}

// Throws CorruptCapture if it is no capture, and another Error if it cannot be read.
ListedCapture peek(const Path& path) {
  constexpr u32 usual_start = 4 * kib;
  constexpr u32 longest_start = 64 * mib;  // pcapng may have names and secrets before its packets
  const CaptureFile file{path};
  std::vector<u8> start;
  const auto read_stored = [&](u32 size) {
    start.resize(lesser<u64>(size, file.size()));
    file.read(0, span_of(start));
  };
  const auto read_decompressed = [&](u32 size) {
    ArchiveReader reader{path, false, 16 * kib};
    start.resize(size);
    start.resize(reader.next_member() ? reader.read_some(span_of(start)) : 0);
  };
  read_stored(usual_start);
  const u32 magic = Cursor{span_of(start)}.be32();
  const bool is_plain = FileFormat::is_pcap_magic(magic) || magic == FileFormat::section_block;
  if (!is_plain) read_decompressed(usual_start);
  ListedCapture capture{path.string(), path, file.size() * (is_plain ? 1 : likely_compression), !is_plain};
  capture.stored_size = file.size();
  for (u32 size = usual_start; read_headers(span_of(start), capture) && start.size() == size && size < longest_start;) {
    size *= 4;
    is_plain ? read_stored(size) : read_decompressed(size);
  }
  return capture;
}

void examine(Candidate& own) {
  std::error_code error;
  try {
    const std::filesystem::file_status kind = status(own.path, error);
    if (own.is_named && (own.path == "-" || is_other(kind))) {
      const bool is_input = own.path == "-";
      own.capture = {is_input ? "on standard input" : own.path.string(), is_input ? "" : own.path,
                     likely_size_of_a_pipe, true};
      own.capture->first_time_us = max_u64;
      return;
    }
    if (error) throw Error(error.message());
    if (!is_regular_file(kind)) throw CorruptCapture("it is not a regular file");
    own.capture = peek(own.path);
  } catch (const CorruptCapture& fault) {
    // A writer may have only just made an empty one.
    const bool is_expected = own.is_named || (is_named_like_a_capture(own.path) && !is_empty(own.path, error));
    if (is_expected) own.fault = describe_unreadable(own.path.string(), fault.what());
    if (!is_expected) own.notice = own.path.string() + " is left out: " + fault.what();
  } catch (const Error& fault) {
    own.fault = describe_unreadable(own.path.string(), fault.what());
  }
}

// Finds each file and folder once, however many names or links lead to it.
class Search {
 public:
  explicit Search(const std::vector<Path>& passed_over) {
    for (const Path& path : passed_over) is_new(path);
  }

  std::vector<Candidate> take() { return std::move(found_); }

  void add(const Path& path, bool is_named) {
    std::error_code error;
    const bool is_folder = path != "-" && is_directory(path, error);
    if (!is_new(path)) return;
    if (!is_folder) return found_.push_back({path, is_named});
    std::vector<Path> members;
    for (const auto& entry : std::filesystem::directory_iterator{path, error}) {
      if (!entry.path().filename().string().starts_with('.')) members.push_back(entry.path());
    }
    if (error) found_.push_back({.fault = describe_unreadable(path.string(), error.message())});
    std::ranges::sort(members, [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    for (const Path& member : members) add(member, false);
  }

 private:
  bool is_new(const Path& path) {
    struct stat facts{};
    return stat(path == "-" ? "/dev/stdin" : path.c_str(), &facts) != 0 ||
           seen_.emplace(facts.st_dev, facts.st_ino).second;
  }

  std::set<std::pair<dev_t, ino_t>> seen_;
  std::vector<Candidate> found_;
};

}  // namespace

u64 CaptureList::likely_size() const {
  u64 size = 0;
  for (const ListedCapture& capture : captures) size += capture.likely_size;
  return size;
}

CaptureList list_captures(const std::vector<Path>& paths, const std::vector<Path>& passed_over) {
  Search search{passed_over};
  for (const Path& path : paths) search.add(path, true);
  std::vector<Candidate> candidates = search.take();
  run_on_all_cores(candidates.size(), [&](size_t i) {
    if (candidates[i].fault.empty()) examine(candidates[i]);
  });

  CaptureList list;
  for (Candidate& own : candidates) {
    if (own.capture) list.captures.push_back(std::move(*own.capture));
    if (!own.notice.empty()) list.notices.push_back(own.notice);
    if (!own.fault.empty()) list.faults.push_back(own.fault);
  }
  if (list.captures.empty() && list.faults.size() == 1) throw Error(list.faults.front());
  if (list.captures.empty() && list.faults.empty())
    throw Error(describe_unreadable(paths.front().string(), "the folder holds no pcap or pcapng file"));
  std::ranges::stable_sort(list.captures, {}, &ListedCapture::first_time_us);
  for (u32 ordinal = 0; ListedCapture& capture : list.captures) capture.ordinal = ordinal++;
  return list;
}

// Tools that rotate files add a number or a time.
bool is_named_like_a_capture(const Path& path) {
  return fnmatch("*.@(pcap|pcapng|cap|dmp)*([.0-9])?(.gz|.zst|.lz4|.xz|.bz2)", path.filename().c_str(),
                 FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

}  // namespace baleen
