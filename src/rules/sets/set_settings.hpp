#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace baleen {

// What a rule or the configuration says of a dataset, such as "type" and "load", with the values as they were written.
using DatasetOptions = std::map<std::string, std::string, std::less<>>;

// Keys that an operator has added to a dataset (true) or removed from it.
using DatasetEdits = std::map<std::string, bool>;

struct SetSettings {
  std::filesystem::path data_folder;
  std::map<std::string, DatasetOptions> datasets;  // by name
  bool rules_may_write = true;
  bool rules_may_write_anywhere = false;
  std::filesystem::path reputation_categories;
  std::vector<std::filesystem::path> reputation_files;
  std::filesystem::path geoip_database;
  std::filesystem::path magic_file = "/usr/share/misc/magic.mgc";
  std::filesystem::path public_suffix_list = "/usr/share/publicsuffix/public_suffix_list.dat";
  std::map<std::string, DatasetEdits> edits;  // by name; they apply on top of the files
};

}  // namespace baleen
