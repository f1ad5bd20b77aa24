#include "modules/classify/classifier.hpp"

#include "modules/classify/protocol_files.hpp"

namespace baleen::classify {

Classifier::Classifier(Setup& setup) {
  const std::vector<std::string> paths = setup.options("patterns");
  std::vector<std::string> names{"unknown"};
  std::vector<Pattern> patterns;
  for (Protocol& protocol : paths.empty() ? builtin_protocols() : read_protocols(paths)) {
    names.push_back(std::move(protocol.name));
    patterns.push_back(std::move(protocol.pattern));
  }
  patterns_ = {setup.place(compile_patterns(patterns, paths.empty() ? builtin_pattern_options : l7_pattern_options))};
  std::vector<ModuleCounter> counters;
  for (const std::string& application : names) counters.push_back(setup.counter("flows of " + application));
  flows_ = setup.place(counters);
  names_ = setup.keep(std::move(names));
}

void Classifier::report(const Event& event, EventRecord& record) const {
  record.text("application", (*names_)[event.application]);
}

}  // namespace baleen::classify
