#pragma once

#include <filesystem>

#include "base/types.hpp"

namespace baleen {

struct ReportSummary {
  u64 alerts = 0;
  u64 listed = 0;  // in the page's table
  u64 unreadable_lines = 0;
};

// Writes one self-contained HTML page about the alerts of `log`: a folder with eve.json, or the file itself, which may
// be compressed. Failures throw Error.
ReportSummary write_report(const std::filesystem::path& log, const std::filesystem::path& page);

}  // namespace baleen
