#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/types.hpp"

namespace baleen {

// Finds the values of a JSON object where they lie, since a tree for each of millions of records would cost too much.
// Unlike a strict parser, it takes any bytes in a string.
class JsonLine {
 public:
  // False unless the line is one whole object. The line has to outlive the look-ups.
  bool parse(std::string_view line);

  // A path such as "dns.queries.rrname" leads through objects, and through the first item of any array.
  // Gives a string without its escapes, a number as it was written, and nothing for all else.
  std::string text(std::string_view path) const;
  std::optional<u64> number(std::string_view path) const;

 private:
  struct Value {
    std::string_view key;
    std::string_view json;
    size_t next;  // the index past all that it contains
  };

  std::string_view find(std::string_view path) const;
  bool read_value(std::string_view key, u32 depth);
  bool read_items(char closing, u32 depth);
  bool skip_string();
  bool skip_word();
  void skip_spaces();
  bool take(char letter);

  std::string_view rest_;
  std::vector<Value> values_;
};

}  // namespace baleen
