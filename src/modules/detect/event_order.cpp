#include "modules/detect/event_order.hpp"

#include <algorithm>
#include <tuple>

#include "exec/host_threads.hpp"

namespace baleen {
namespace {

constexpr size_t events_per_part = 8 * kib;

}  // namespace

std::span<LogEntry> EventOrder::sort(std::span<const std::any> outputs) {
  std::vector<Chunk> chunks = cut(outputs);
  size_t count = 0;
  for (const Chunk& chunk : chunks) count += chunk.events.size();
  reserve_pages(ranked_, count);
  reserve_pages(entries_, count);
  ranked_.resize(greater(ranked_.size(), count));
  entries_.resize(ranked_.size());
  const std::vector<EventPlace> borders = choose_borders(chunks, count);
  const size_t parts = borders.size() + 1;
  const size_t threads = parts / 2 + 1;
  const auto part_of = [&](const Event& event) {
    return std::ranges::upper_bound(borders, event.place) - borders.begin();
  };

  run_on_cores(threads, chunks.size(), [&](size_t i) {
    chunks[i].by_part.resize(parts);
    for (const Event& event : chunks[i].events) ++chunks[i].by_part[part_of(event)];
  });
  for (size_t part = 0, next = 0; part < parts; ++part) {
    for (Chunk& chunk : chunks) next += std::exchange(chunk.by_part[part], next);
  }
  run_on_cores(threads, chunks.size(), [&](size_t i) {
    for (const Event& event : chunks[i].events) {
      const u8* details =
          event.details_at == Event::no_details ? nullptr : &chunks[i].parcel->details[event.details_at];
      ranked_[chunks[i].by_part[part_of(event)]++] = {event.place, event.kind, event.rule, &event, details};
    }
  });
  run_on_cores(threads, chunks.empty() ? 0 : parts, [&](size_t part) {
    const size_t first = part == 0 ? 0 : chunks.back().by_part[part - 1];
    const std::span<Ranked> own{ranked_.data() + first, chunks.back().by_part[part] - first};
    // One thread made all the events of one kind at a place, so a stable sort keeps their transactions in order.
    std::ranges::stable_sort(own, {}, [](const Ranked& one) { return std::tie(one.place, one.kind, one.rule); });
    for (size_t i = 0; i < own.size(); ++i) entries_[first + i] = {own[i].event, own[i].details};
  });
  return std::span{entries_}.first(count);
}

std::vector<EventOrder::Chunk> EventOrder::cut(std::span<const std::any> outputs) {
  std::vector<Chunk> chunks;
  for (const std::any& output : outputs) {
    for (const EventParcel& parcel : std::any_cast<const std::vector<EventParcel>&>(output)) {
      const std::span<const Event> events = parcel.events;
      for (size_t first = 0; first < events.size(); first += events_per_part)
        chunks.push_back({&parcel, events.subspan(first, lesser(events_per_part, events.size() - first))});
    }
  }
  return chunks;
}

std::vector<EventPlace> EventOrder::choose_borders(std::span<const Chunk> chunks, size_t count) {
  constexpr size_t samples_per_part = 8;
  if (count < 2 * events_per_part) return {};
  std::vector<EventPlace> samples;
  size_t next = 0;
  for (const Chunk& chunk : chunks) {
    for (; next < chunk.events.size(); next += events_per_part / samples_per_part)
      samples.push_back(chunk.events[next].place);
    next -= chunk.events.size();
  }
  std::ranges::sort(samples);
  std::vector<EventPlace> borders;
  for (size_t i = samples_per_part; i < samples.size(); i += samples_per_part) borders.push_back(samples[i]);
  return borders;
}

}  // namespace baleen
