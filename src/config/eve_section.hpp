#pragma once

#include "config/sections.hpp"

namespace baleen::config {

// What the outputs ask for and will not get.
struct Omissions {
  std::vector<std::string> outputs;
  std::vector<std::string> record_types;
  std::vector<std::string> options;
  std::vector<std::string> misplaced;  // keys

  void note_if_on(const Node& node, const std::string& prefix, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (!node[name].is_empty() && node[name].truth() != false) options.push_back(prefix + '.' + name);
    }
  }

  // The items of `outputs` or `types` that name a kind. A wrong indent or index leaves keys where nothing reads them.
  std::list<Node> items_with_kinds(const Node& list);
};

// All of an eve-log's options but those of its file.
EveSettings read_eve(const Node& root, const Node& options, Omissions& omitted);

}  // namespace baleen::config
