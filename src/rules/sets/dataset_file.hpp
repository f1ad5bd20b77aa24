#pragma once

#include "rules/sets/key_set_builder.hpp"
#include "rules/sets/set_settings.hpp"

namespace baleen {

enum class DatasetType : u8 { string, md5, sha1, sha256, ipv4, ip };

struct DatasetFormat {
  enum class Syntax : u8 { lines, json, json_lines };

  DatasetType type = DatasetType::string;
  Syntax syntax = Syntax::lines;
  std::string value_key;  // these two are dotted paths
  std::string array_key;
  bool removes_key = false;
};

struct DatasetEntries {
  KeySetBuilder keys;                 // with their reputations
  std::vector<std::string> contexts;  // for the JSON formats, each entry's object
  size_t keyless = 0;                 // objects that were passed over, since they lack the value_key
};

// These throw Error.
DatasetType parse_dataset_type(std::string_view name);
DatasetFormat parse_dataset_format(const DatasetOptions& options);
DatasetEntries parse_dataset(std::string_view text, const std::string& file, const DatasetFormat& format,
                             const DatasetEdits& edits);
// Takes a value as a line of a file has it.
std::string parse_dataset_key(std::string_view text, DatasetType type);

// Whether a buffer has the size of the type's keys.
bool fits_dataset(std::string_view key, DatasetType type);
// A key that fits, as a line of a file has it.
std::string dataset_entry(std::string_view key, DatasetType type);

// Its 4 or 16 bytes. Throws Error.
std::string parse_address_bytes(std::string_view text);

}  // namespace baleen
