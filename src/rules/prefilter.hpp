#pragma once

#include <array>
#include <map>

#include "match/literal_compiler.hpp"
#include "rules/rule_draft.hpp"

namespace baleen {

// Decides what makes a rule worth evaluating: a fast pattern in one of its buffers, an address, a port, or nothing.
class PrefilterBuilder {
 public:
  // `views` has the view of each of the rule's clauses.
  void add(u32 index, const RuleDraft& draft, const std::vector<u32>& views);

  // Sets the literals of each view, and the image's lists of rules.
  void write(std::vector<View>& views, RuleImage& layout, ImageBuilder& image) const;

 private:
  struct Unfiltered {
    using Filed = std::vector<std::pair<u32, const ValueSet*>>;

    std::vector<u32> listed;
    std::array<Filed, 2> by_address;
    std::array<Filed, 2> by_port;

    void add(u32 index, const RuleDraft& draft);
    UnfilteredRules write(ImageBuilder& image) const;
  };

  void file(u32 index, const Rule& rule, u32 view, const Literal& literal);

  std::map<std::pair<u32, u32>, std::map<Literal, std::vector<u32>>> literals_;  // by view and variant
  Unfiltered on_first_packets_;
  Unfiltered on_packets_;
  std::vector<u32> on_messages_;
};

}  // namespace baleen
