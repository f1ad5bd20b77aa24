#include "rules/sets/countries.hpp"

#include <maxminddb.h>

#include <memory>
#include <unordered_map>

#include "rules/sets/address_map_builder.hpp"
#include "rules/text.hpp"

namespace baleen {
namespace {

u16 country_of(MMDB_entry_s entry) {
  const char* const path[] = {"country", "iso_code", nullptr};
  MMDB_entry_data_s code{};
  const bool known = MMDB_aget_value(&entry, &code, path) == MMDB_SUCCESS && code.has_data &&
                     code.type == MMDB_DATA_TYPE_UTF8_STRING && code.data_size == 2;
  return known ? country_number({code.utf8_string, 2}) : AddressMap::none;
}

}  // namespace

AddressMap write_countries(const std::filesystem::path& database, DataFiles& files, ImageBuilder& image) {
  if (database.empty()) refuse("geoip-database is not set");
  files.read(database, "GeoIP database");
  const auto require = [&](int status) {
    if (status != MMDB_SUCCESS)
      refuse("cannot read the GeoIP database {}: {}", database.string(), MMDB_strerror(status));
  };
  MMDB_s opened{};
  require(MMDB_open(database.c_str(), MMDB_MODE_MMAP, &opened));
  const std::unique_ptr<MMDB_s, decltype(&MMDB_close)> owner{&opened, MMDB_close};

  AddressMapBuilder countries;
  std::unordered_map<u32, u16> by_record;
  // A tree has one leaf more than it has nodes, so any further network comes of a damaged one.
  for (u64 address = 0, networks = 0; address <= max_u32; ++networks) {
    if (networks > opened.metadata.node_count) require(MMDB_CORRUPT_SEARCH_TREE_ERROR);
    sockaddr_in wanted{AF_INET, 0, {htonl(static_cast<u32>(address))}};
    int status = MMDB_SUCCESS;
    const MMDB_lookup_result_s found = MMDB_lookup_sockaddr(&opened, reinterpret_cast<sockaddr*>(&wanted), &status);
    require(status);
    const u32 host_bits = lesser<u32>(opened.depth - found.netmask, 32);
    if (found.found_entry) {
      const auto [country, fresh] = by_record.try_emplace(found.entry.offset);
      if (fresh) country->second = country_of(found.entry);
      countries.add(false, address, host_bits, country->second);
    }
    address += u64{1} << host_bits;
  }
  return std::move(countries).write(image);
}

}  // namespace baleen
