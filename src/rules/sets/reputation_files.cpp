#include "rules/sets/reputation_files.hpp"

#include "rules/sets/dataset_file.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

constexpr u32 category_count = 60;

// Calls use(columns) for each line.
template <class Use>
void for_each_row(const std::filesystem::path& path, DataFiles& files, std::vector<std::string>& notices,
                  const Use& use) {
  constexpr size_t most_named = 20;
  size_t faults = 0;
  for (const TextLine& line : logical_lines(files.read_text(path, "reputation file"))) {
    try {
      use(split(line.text, ','));
    } catch (const Error& error) {
      if (++faults > most_named) continue;
      notices.push_back(fmt::format("{}:{}: the line is not used: {}", path.string(), line.number, error.what()));
    }
  }
  if (faults > most_named)
    notices.push_back(fmt::format("{}: {} more lines are not used", path.string(), faults - most_named));
}

void add_network(std::string_view text, u16 reputation, AddressMapBuilder& addresses) {
  const size_t slash = text.find('/');
  const std::string bytes = parse_address_bytes(text.substr(0, slash));
  AddressMapBuilder::Value address = 0;
  for (const u8 byte : bytes_of(bytes)) address = address << 8 | byte;
  const u64 width = 8 * bytes.size();
  const u64 prefix = slash == std::string_view::npos ? width : parse_unsigned(text.substr(slash + 1), width);
  addresses.add(width == 128, address, static_cast<u32>(width - prefix), reputation);
}

}  // namespace

std::map<std::string, AddressMap> write_reputations(const SetSettings& settings, DataFiles& files,
                                                    std::vector<std::string>& notices, ImageBuilder& image) {
  if (settings.reputation_categories.empty()) refuse("reputation-categories-file is not set");
  if (settings.reputation_files.empty()) refuse("reputation-files is not set");
  std::map<u64, std::string> names;
  for_each_row(settings.reputation_categories, files, notices, [&](const std::vector<std::string_view>& row) {
    if (row.size() < 2) refuse("it needs a number and a name");
    names[parse_unsigned(row[0], category_count - 1)] = row[1];
  });
  std::vector<AddressMapBuilder> addresses(category_count);
  for (const std::filesystem::path& path : settings.reputation_files) {
    for_each_row(path, files, notices, [&](const std::vector<std::string_view>& row) {
      if (lowered(row[0]) == "ip") return;  // the columns' titles
      if (row.size() != 3) refuse("it needs an address, a category and a reputation");
      add_network(row[0], static_cast<u16>(parse_unsigned(row[2], highest_reputation)),
                  addresses[parse_unsigned(row[1], category_count - 1)]);
    });
  }
  std::map<std::string, AddressMap> categories;
  for (const auto& [id, name] : names) categories.emplace(name, std::move(addresses[id]).write(image));
  return categories;
}

}  // namespace baleen
