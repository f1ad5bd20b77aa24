#pragma once

#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace baleen::snort {

enum class Version : u8 { snort2 = 2, snort3 = 3 };

// A fixed set of words, given with spaces between them.
class Words {
 public:
  explicit Words(std::string_view text);

  bool has(std::string_view word) const;

 private:
  std::vector<std::string_view> sorted_;
};

bool is_keyword_of(Version version, std::string_view name);

// Whether this is a keyword of Snort that Suricata lacks.
bool is_foreign_to_suricata(std::string_view name);

// Why a keyword of Snort cannot be honoured, or nothing if it can.
std::string_view obstacle_to(std::string_view name);

// A name such as http_uri, which follows its content in Snort 2 and comes before it in Snort 3.
bool is_http_modifier(std::string_view name);

// A keyword that examines the current buffer.
bool is_buffer_test(std::string_view name);

// A name that Snort 3 takes in place of the protocol.
bool is_service(std::string_view name);

}  // namespace baleen::snort
