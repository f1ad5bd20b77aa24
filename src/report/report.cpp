#include "report/report.hpp"

#include <fmt/core.h>

#include <fstream>

#include "base/archive_reader.hpp"
#include "base/error.hpp"
#include "report/page_data.hpp"

namespace baleen {
namespace {

// A longer line is cut, and so counts as unreadable.
constexpr size_t longest_line = 16 * mib;

void digest_lines(ArchiveReader& reader, LogDigest& digest) {
  std::vector<u8> block(mib);
  std::string line;
  while (const u32 size = reader.read_some(span_of(block))) {
    for (std::string_view rest = text_of(span_of(block).first(size));;) {
      const size_t end = rest.find('\n');
      line += rest.substr(0, std::min(end, longest_line - line.size()));
      if (end == std::string_view::npos) break;
      digest.add_line(line);
      line.clear();
      rest.remove_prefix(end + 1);
    }
  }
  digest.add_line(line);
}

LogDigest digest_log(const std::filesystem::path& path) {
  LogDigest digest;
  try {
    ArchiveReader reader{path, false};
    if (reader.next_member()) digest_lines(reader, digest);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
  return digest;
}

}  // namespace

ReportSummary write_report(const std::filesystem::path& log, const std::filesystem::path& page) {
  std::error_code ignored;
  const std::filesystem::path path = log.empty() || is_directory(log, ignored) ? log / "eve.json" : log;
  if (equivalent(path, page, ignored))
    throw Error(fmt::format("cannot write {}: it is the log that is being read", page.string()));
  const LogDigest digest = digest_log(path);
  std::ofstream file{page, std::ios::binary};
  file << page_data(digest, path.string());
  file.close();
  if (!file) throw Error(fmt::format("cannot write {}: {}", page.string(), std::generic_category().message(errno)));
  return {digest.alerts, digest.listed.size(), digest.unreadable_lines};
}

}  // namespace baleen
