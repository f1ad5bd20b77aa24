#pragma once

#include <string>
#include <vector>

namespace baleen::bench {

enum class Searched : bool { raw_bytes, all_buffers };

// The literals that the scan looks for, each once, in lower case unless `keeps_case`. Throws Error.
std::vector<std::string> fast_patterns(const std::string& rule_file, Searched searched, bool keeps_case);

}  // namespace baleen::bench
