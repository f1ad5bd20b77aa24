#pragma once

#include <string>
#include <vector>

#include "modules/detect/log_entry.hpp"
#include "output/eve/http_exchange.hpp"

namespace baleen {

struct SeenFile {
  Bytes name;      // empty: it goes by the request's path
  Bytes contents;  // empty unless the body came along
  u64 size;
  bool is_cut;
  bool is_joined = false;  // from ranges or windows, whose contents are gone
};

// The files of a form are found only if the body came along. The exchange is ignored for a dialogue.
std::vector<SeenFile> files_of(const LogEntry& entry, const Details& details, const eve::HttpExchange& exchange);

// In hexadecimal. The algorithm is md5, sha1 or sha256.
std::string file_digest(const std::string& algorithm, Bytes contents);

}  // namespace baleen
