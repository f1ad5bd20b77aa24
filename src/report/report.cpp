#include "report/report.hpp"

#include <fmt/core.h>

#include "base/archive_reader.hpp"
#include "base/error.hpp"
#include "base/sha256.hpp"
#include "base/staged_file.hpp"
#include "modules/log_text.hpp"
#include "report/page_data.hpp"
#include "report/page_markup.hpp"
#include "report/page_script.hpp"
#include "report/page_style.hpp"

namespace baleen {
namespace {

// A longer line is cut, and so counts as unreadable.
constexpr size_t longest_line = 16 * mib;
// Of a pipe or a device, which may never end. A file may have a longer one: rotation by truncating leaves a hole.
constexpr u64 longest_streamed_line = gib;

void digest_lines(ArchiveReader& reader, bool may_be_endless, LogDigest& digest) {
  std::vector<u8> block(mib);
  std::string line;
  u64 line_size = 0;
  while (const u32 size = reader.read_some(span_of(block))) {
    for (std::string_view rest = text_of(span_of(block).first(size));;) {
      const size_t end = rest.find('\n');
      line += rest.substr(0, std::min(end, longest_line - line.size()));
      line_size = end == std::string_view::npos ? line_size + rest.size() : 0;
      if (may_be_endless && line_size > longest_streamed_line) throw Error("it has a line of more than 1 GiB");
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
    if (reader.next_member()) digest_lines(reader, !is_regular_file(path), digest);
    if (digest.lines != 0 && digest.unreadable_lines == digest.lines)
      throw Error("none of its lines is an EVE record in UTF-8");
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
  return digest;
}

// How a Content Security Policy names the one script or style sheet that it allows.
std::string policy_hash(std::string_view text) {
  const auto hash = sha256(bytes_of(text));
  return "sha256-" + base64(Bytes{hash.data(), static_cast<u32>(hash.size())});
}

std::string page_html(const std::string& data) {
  return fmt::format(fmt::runtime(page_markup), fmt::arg("style_hash", policy_hash(page_style)),
                     fmt::arg("script_hash", policy_hash(page_script)), fmt::arg("style", page_style),
                     fmt::arg("script", page_script), fmt::arg("data", data));
}

}  // namespace

ReportSummary write_report(const std::filesystem::path& log, const std::filesystem::path& page) {
  std::error_code ignored;
  const std::filesystem::path path = log.empty() || is_directory(log, ignored) ? log / "eve.json" : log;
  if (equivalent(path, page, ignored))
    throw Error(fmt::format("cannot write {}: it is the log that is being read", page.string()));
  const LogDigest digest = digest_log(path);
  replace_file(page, page_html(page_data(digest, path.string())));
  return {digest.alerts, digest.listed.size(), digest.unreadable_lines};
}

}  // namespace baleen
