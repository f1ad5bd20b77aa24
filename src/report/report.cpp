#include "report/report.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/sha256.hpp"
#include "base/staged_file.hpp"
#include "modules/log_text.hpp"
#include "report/log_lines.hpp"
#include "report/page_data.hpp"
#include "report/page_markup.hpp"
#include "report/page_script.hpp"
#include "report/page_style.hpp"

namespace baleen {
namespace {

// A longer line is cut, and so counts as unreadable.
constexpr size_t longest_line = 16 * mib;

LogDigest digest_log(const std::filesystem::path& path) {
  LogDigest digest;
  for_each_log_line(path, longest_line, [&](std::string_view line, bool /*is_unended*/) { digest.add_line(line); });
  if (digest.lines != 0 && digest.unreadable_lines == digest.lines)
    throw Error(fmt::format("cannot read {}: none of its lines is an EVE record in UTF-8", path.string()));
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
