#include "rules/sets/dataset_file.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/evp.h>

#include <nlohmann/json.hpp>

#include "base/base64.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

using Json = nlohmann::json;

// A buffer holds an IPv4 address in four bytes, however the file spells it.
std::string address_key(std::string_view text, DatasetType type) {
  const std::string bytes = parse_address_bytes(text);
  if (type == DatasetType::ipv4 && bytes.size() != 4) refuse("'{}' is not an IPv4 address", text);
  return bytes.starts_with(std::string(10, '\0') + "\xff\xff") ? bytes.substr(12) : bytes;
}

std::string key_of(std::string_view text, DatasetType type) {
  if (type == DatasetType::string) return std::string{text};
  if (type == DatasetType::ipv4 || type == DatasetType::ip) return address_key(text, type);
  const size_t digits = type == DatasetType::md5 ? 32 : (type == DatasetType::sha1 ? 40 : 64);
  text = text.substr(0, text.find_first_of(" \t"));  // md5sum and its kin add a file's name
  if (text.size() != digits) refuse("'{}' is not a digest of {} hexadecimal digits", text, digits);
  return parse_hex(text);
}

std::string from_base64(std::string_view text) {
  std::vector<u8> bytes(text.size());
  Writer out{span_of(bytes)};
  if (!decode_base64(bytes_of(text), Base64Mode::strict, out)) refuse("'{}' is not base64", text);
  return std::string{text_of(out.written())};
}

class DatasetReader {
 public:
  DatasetReader(const DatasetFormat& format, const DatasetEdits& edits, DatasetEntries& entries)
      : format_{format}, edits_{edits}, entries_{entries} {}

  void add_edits() {
    for (const auto& [key, is_added] : edits_) {
      if (is_added && add(key) && format_.syntax != DatasetFormat::Syntax::lines) entries_.contexts.emplace_back("{}");
    }
  }

  void add_line(std::string_view line) {
    if (format_.syntax == DatasetFormat::Syntax::json_lines) {
      Json object = parse_json(line);
      return add_object(object);
    }
    const size_t comma = line.find(',');
    const bool rated = comma != std::string_view::npos;
    if (rated_.value_or(rated) != rated) refuse("some entries have a reputation and some have none");
    rated_ = rated;
    add(parse_dataset_key(trimmed(line.substr(0, comma)), format_.type),
        static_cast<u16>(rated ? parse_unsigned(line.substr(comma + 1), 0xffff) : 0));
  }

  void add_document(std::string_view text) {
    Json document = parse_json(text);
    Json* array = format_.array_key.empty() ? &document : member(document, format_.array_key);
    if (array == nullptr || !array->is_array()) refuse("it has no array of entries; array_key says where that is");
    for (Json& object : *array) add_object(object);
  }

 private:
  static Json parse_json(std::string_view text) {
    require_shallow(text);
    try {
      return Json::parse(text);
    } catch (const Json::exception& error) {
      refuse("it is not JSON: {}", error.what());
    }
  }

  // Writing a value out recurses as deep as it nests, and the parser takes some 70 bytes for each open bracket.
  static void require_shallow(std::string_view text) {
    constexpr i64 most_levels = 128;
    i64 levels = 0;
    bool in_string = false;
    for (size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      if (c == '\\') ++at;
      if (c == '"') in_string = !in_string;
      if (in_string) continue;
      if (c == ']' || c == '}') --levels;
      if ((c == '[' || c == '{') && ++levels > most_levels) refuse("it nests too deeply: over {} levels", most_levels);
    }
  }

  // Null if there is none.
  static Json* member(Json& object, std::string_view path) {
    Json* value = &object;
    for (const std::string_view name : split(path, '.')) {
      if (!value->contains(std::string{name})) return nullptr;
      value = &(*value)[std::string{name}];
    }
    return value;
  }

  void add_object(Json& object) {
    if (!object.is_object()) refuse("an entry is not a JSON object");
    const std::string& path = format_.value_key;
    const Json* value = member(object, path);
    if (value == nullptr || !value->is_string()) {
      ++entries_.keyless;
      return;
    }
    if (!add(key_of(value->get<std::string>(), format_.type))) return;
    if (format_.removes_key) {
      const size_t dot = path.rfind('.');
      (dot == std::string::npos ? object : *member(object, path.substr(0, dot))).erase(path.substr(dot + 1));
    }
    entries_.contexts.push_back(object.dump());
  }

  bool add(const std::string& key, u16 reputation = 0) {
    const auto edit = edits_.find(key);
    return (edit == edits_.end() || edit->second) && entries_.keys.add(key, reputation);
  }

  const DatasetFormat& format_;
  const DatasetEdits& edits_;
  DatasetEntries& entries_;
  std::optional<bool> rated_;
};

}  // namespace

std::string parse_address_bytes(std::string_view text) {
  const bool is_ipv6 = text.find(':') != std::string_view::npos;
  std::string bytes(is_ipv6 ? 16 : 4, '\0');
  if (inet_pton(is_ipv6 ? AF_INET6 : AF_INET, std::string{text}.c_str(), bytes.data()) != 1)
    refuse("'{}' is not an address", text);
  return bytes;
}

bool fits_dataset(std::string_view key, DatasetType type) {
  if (type == DatasetType::string) return !key.empty();
  if (type == DatasetType::ip) return key.size() == 4 || key.size() == 16;
  if (type == DatasetType::sha1) return key.size() == 20;
  return key.size() == (type == DatasetType::ipv4 ? 4 : (type == DatasetType::md5 ? 16 : 32));
}

std::string dataset_entry(std::string_view key, DatasetType type) {
  if (type == DatasetType::md5 || type == DatasetType::sha1 || type == DatasetType::sha256)
    return fmt::format("{:02x}", fmt::join(bytes_of(key), ""));
  std::string text(INET6_ADDRSTRLEN + 2 * key.size(), '\0');
  if (type == DatasetType::string) {
    EVP_EncodeBlock(reinterpret_cast<u8*>(text.data()), bytes_of(key).data(), static_cast<int>(key.size()));
  } else {
    inet_ntop(key.size() == 4 ? AF_INET : AF_INET6, key.data(), text.data(), INET6_ADDRSTRLEN);
  }
  text.resize(text.find('\0'));
  return text;
}

DatasetType parse_dataset_type(std::string_view name) {
  using enum DatasetType;
  return choose<DatasetType>(
      name,
      {{"string", string}, {"md5", md5}, {"sha1", sha1}, {"sha256", sha256}, {"ipv4", ipv4}, {"ip", ip}, {"ipv6", ip}});
}

DatasetFormat parse_dataset_format(const DatasetOptions& options) {
  using enum DatasetFormat::Syntax;
  const auto value_or = [&](std::string_view name, const char* fallback) -> std::string {
    const auto option = options.find(name);
    return option == options.end() ? fallback : option->second;
  };
  DatasetFormat format{parse_dataset_type(value_or("type", "")),
                       choose<DatasetFormat::Syntax>(value_or("format", "csv"),
                                                     {{"csv", lines}, {"json", json}, {"ndjson", json_lines}}),
                       value_or("value_key", ""), value_or("array_key", ""), options.contains("remove_key")};
  if (format.syntax != lines && format.value_key.empty()) refuse("the JSON formats need a value_key");
  return format;
}

std::string parse_dataset_key(std::string_view text, DatasetType type) {
  return type == DatasetType::string ? from_base64(text) : key_of(text, type);
}

DatasetEntries parse_dataset(std::string_view text, const std::string& file, const DatasetFormat& format,
                             const DatasetEdits& edits) {
  DatasetEntries entries;
  DatasetReader reader{format, edits, entries};
  u32 line_number = 0;
  try {
    if (format.syntax != DatasetFormat::Syntax::json) {
      for (const TextLine& line : logical_lines(text)) {
        line_number = line.number;
        reader.add_line(line.text);
      }
    } else if (!file.empty()) {
      reader.add_document(text);
    }
    reader.add_edits();
  } catch (const Error& error) {
    refuse("{}{}: {}", file, line_number == 0 ? "" : fmt::format(":{}", line_number), error.what());
  }
  return entries;
}

}  // namespace baleen
