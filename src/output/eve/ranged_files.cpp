#include "output/eve/ranged_files.hpp"

#include <fmt/core.h>

namespace baleen::eve {

void RangedFiles::mark(std::span<LogEntry> entries) {
  for (LogEntry& entry : entries) {
    if (entry.event->kind != Event::Kind::file || entry.event->to_server || is_dialogue(entry.event->protocol))
      continue;
    const Details details = Details::unpack(entry.packed_details);
    Bytes head = details[Part::response];
    if (details.facts.body_has_gap || !equal(http::split_status_line(http::take_line(head)).code, literal<"206">()))
      continue;
    exchange_.read(details);
    const std::optional<ContentRange> range = exchange_.content_range();
    if (!range || !range->size || !exchange_.request.was_seen()) continue;
    const u64 size = range->end - range->start + 1;
    if (size < *range->size && exchange_.response_body_size >= size) entry.completes_file = add(*entry.event, *range);
  }
}

bool RangedFiles::add(const Event& event, const ContentRange& range) {
  const u32 now = event.place.clock;
  if (files_.size() >= forget_at_) {
    std::erase_if(files_, [&](const auto& file) { return file.second.deadline < now; });
    forget_at_ = greater(forget_at_, 2 * files_.size());
  }
  const std::string key =
      fmt::format("{} {} {}", *range.size, text_of(exchange_.request.find("host").value_or(Bytes{})),
                  text_of(exchange_.request_line.target));
  Progress& file = files_[key];
  if (file.deadline < now) file = {};
  file.deadline = now + timeout;
  file.ahead[range.start] = greater(file.ahead[range.start], range.end + 1);
  for (auto next = file.ahead.begin(); next != file.ahead.end() && next->first <= file.whole_until;
       next = file.ahead.erase(next))
    file.whole_until = greater(file.whole_until, next->second);
  const bool is_whole = file.whole_until >= *range.size;
  if (is_whole || file.ahead.size() > most_pieces) files_.erase(key);
  return is_whole;
}

}  // namespace baleen::eve
