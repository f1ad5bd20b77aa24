#include "rules/snort/free_layout.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "rules/snort/vocabulary.hpp"
#include "rules/text.hpp"

namespace baleen::snort {
namespace {

bool begins_with_action(std::string_view line) {
  static const Words actions{
      "activate alert block drop dynamic file_id log pass react reject rejectboth rejectdst rejectsrc rewrite sdrop"};
  return actions.has(split_word(line).first);
}

class LineJoiner {
 public:
  explicit LineJoiner(std::vector<TextLine> lines) : lines_{std::move(lines)} {}

  std::vector<TextLine> join() && {
    for (; next_ < lines_.size(); ++next_) {
      if (lines_[next_].text.starts_with("/*") && !is_open()) skip_leading_comments();
      TextLine& line = lines_[next_];
      if (line.text.empty()) continue;
      const bool starts_rule = begins_with_action(line.text);
      if (!starts_rule && is_open()) {
        add_without_comments(line.text);
      } else if (starts_rule && !is_plain(line.text)) {
        joined_.push_back({{}, line.number});
        place_ = Place::header;
        add_without_comments(line.text);
      } else {
        joined_.push_back(std::move(line));
        place_ = Place::outside;
      }
    }
    return std::move(joined_);
  }

 private:
  // A value may hold # and /*, as addresses of web pages do.
  enum class Place : u8 { outside, header, between_options, in_option };

  static bool is_plain(std::string_view line) {
    return line.ends_with(')') && line.find('#') == std::string_view::npos && line.find("/*") == std::string_view::npos;
  }

  bool is_open() const { return place_ != Place::outside; }

  // Moves `text` past the comment that it starts with. One that never ends is left, to be reported as a broken rule.
  bool skip_comment(std::string_view& text) {
    std::string_view rest = text.substr(2);
    for (size_t line = next_; !no_end_is_left_;) {
      if (const size_t end = rest.find("*/"); end != std::string_view::npos) {
        text = trimmed(rest.substr(end + 2));
        next_ = line;
        return true;
      }
      no_end_is_left_ = ++line == lines_.size();
      if (!no_end_is_left_) rest = lines_[line].text;
    }
    return false;
  }

  void skip_leading_comments() {
    std::string_view text = lines_[next_].text;
    while (text.starts_with("/*") && skip_comment(text)) {
    }
    lines_[next_].text = std::string{text.starts_with('#') ? "" : text};
  }

  void add_without_comments(std::string_view text) {
    std::string& rule = joined_.back().text;
    if (!rule.empty()) rule += ' ';
    while (!text.empty()) {
      if (place_ != Place::in_option && text[0] == '#') break;
      if (place_ != Place::in_option && text.starts_with("/*") && skip_comment(text)) {
        rule += ' ';
        continue;
      }
      const std::string_view piece = text.substr(0, text[0] == '\\' ? 2 : 1);
      place_ = place_after(piece[0]);
      rule += piece;
      text.remove_prefix(piece.size());
    }
    if (place_ == Place::in_option && rule.ends_with(')')) place_ = Place::outside;  // the last ; was left out
  }

  Place place_after(char c) const {
    if (place_ == Place::outside || is_space(static_cast<u8>(c))) return place_;
    if (place_ == Place::header) return c == '(' ? Place::between_options : place_;
    if (place_ == Place::between_options && c == ')') return Place::outside;
    return c == ';' ? Place::between_options : Place::in_option;
  }

  std::vector<TextLine> lines_;
  std::vector<TextLine> joined_;
  size_t next_ = 0;
  Place place_ = Place::outside;
  bool no_end_is_left_ = false;
};

}  // namespace

std::vector<TextLine> join_free_layout(std::vector<TextLine> lines) { return LineJoiner{std::move(lines)}.join(); }

}  // namespace baleen::snort
