#include "report/log_lines.hpp"

#include <vector>

#include "base/archive_reader.hpp"
#include "base/error.hpp"

namespace baleen {
namespace {

// Of a pipe or a device, which may never end. A file may have a longer one: rotation by truncating leaves a hole.
constexpr u64 longest_streamed_line = gib;

}  // namespace

void for_each_log_line(const std::filesystem::path& path, size_t longest,
                       const std::function<void(std::string_view line, bool is_unended)>& use) try {
  ArchiveReader reader{path, false};
  if (!reader.next_member()) return;
  const bool may_be_endless = !is_regular_file(path);
  std::vector<u8> block(mib);
  std::string line;
  u64 line_size = 0;
  while (const u32 size = reader.read_some(span_of(block))) {
    for (std::string_view rest = text_of(span_of(block).first(size));;) {
      const size_t end = rest.find('\n');
      line += rest.substr(0, std::min(end, longest - line.size()));
      line_size = end == std::string_view::npos ? line_size + rest.size() : 0;
      if (may_be_endless && line_size > longest_streamed_line) throw Error("it has a line of more than 1 GiB");
      if (end == std::string_view::npos) break;
      use(line, false);
      line.clear();
      rest.remove_prefix(end + 1);
    }
  }
  use(line, true);
} catch (const Error& error) {
  throw Error("cannot read " + path.string() + ": " + error.what());
}

}  // namespace baleen
