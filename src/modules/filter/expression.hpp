#pragma once

#include <map>
#include <string>
#include <vector>

#include "modules/filter/programs.hpp"

namespace baleen::filter {

// The link types that captures plausibly have, by their numbers in a file. Ethernet is the first.
Span<const u16> usual_link_types();

// An expression in tcpdump's language, compiled as tcpdump does when it reads a file.
class Expression {
 public:
  // Each link type costs one compilation. If all fail, it throws Error with the reason for the first.
  explicit Expression(const std::string& text, Span<const u16> link_types = usual_link_types());

  const std::vector<u64>& image() const { return image_; }
  ProgramsView view() const { return {span_of(image_)}; }

  // Why frames of a link type get Choice::no_program. Empty if they do not.
  std::string refusal(u16 link_type) const;

 private:
  std::vector<u64> image_;
  std::map<u16, std::string> refusals_;  // of each link type that was tried
};

}  // namespace baleen::filter
