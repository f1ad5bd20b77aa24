#pragma once

#include "rules/sets/dataset_file.hpp"

namespace baleen {

// A dataset that rules change or save, so that the host keeps a copy of it.
struct ChangingSet {
  std::string name;
  DatasetType type = DatasetType::string;
  KeySet at_start;
  std::string save_path;  // empty: it is not saved
  bool is_changed_by_rules = false;
};

}  // namespace baleen
