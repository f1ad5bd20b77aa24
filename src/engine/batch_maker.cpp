#include "engine/batch_maker.hpp"

#include <utility>

#include "decode/separate_stages.hpp"
#include "engine/deal.hpp"

namespace baleen {
namespace {

constexpr u32 most_bad_checksums = Numbering::checksum_sample / 10;

}  // namespace

void BatchMaker::send(Span<const Record> records, std::span<const CaptureStretch> stretches, bool ends_piece) {
  if (!records.empty() && !numbering_.first_time_us) numbering_.first_time_us = work_.read(records.data()).time_us;
  if (numbering_.is_separate) {
    send_separately(records, stretches, ends_piece);
  } else {
    for (const CaptureStretch& own : stretches) {
      if (own.starts_capture)
        numbering_.news.starts.push_back({own.capture, numbering_.course.next_number + own.first});
    }
    send_in_course(records, ends_piece);
  }
  if (ends_piece && has_turn_) handover_.pass_turn();
}

void BatchMaker::end_input() {
  Batch batch = empty_batch();
  batch.ends_input = true;
  publish(take_ticket(false), std::move(batch));
}

// Only the first and the last stretch can be less than a whole capture.
void BatchMaker::send_separately(Span<const Record> records, std::span<const CaptureStretch> stretches,
                                 bool ends_piece) {
  std::vector<const ListedCapture*> loners;
  const auto can_share = [&](const CaptureStretch& own) {
    return own.starts_capture && own.ends_capture && std::ranges::count(loners, own.capture) == 0;
  };
  while (!stretches.empty()) {
    const std::span group =
        stretches.first(std::max<size_t>(std::ranges::find_if_not(stretches, can_share) - stretches.begin(), 1));
    const bool is_last = ends_piece && group.size() == stretches.size();
    if (group.size() == 1) send_alone(records, group.front(), is_last);
    if (group.size() == 1 || send_together(records, group, is_last, loners))
      stretches = stretches.subspan(group.size());
  }
}

void BatchMaker::send_alone(Span<const Record> records, const CaptureStretch& stretch, bool is_last) {
  if (stretch.starts_capture) {
    numbering_.course = numbering_.fresh;
    numbering_.course.next_number = first_number_of(stretch.capture->ordinal);
    numbering_.news.starts.push_back({stretch.capture, numbering_.course.next_number});
  }
  send_in_course(records.slice(stretch.first, stretch.size), is_last && !stretch.ends_capture);
  if (!stretch.ends_capture) return;
  Batch batch = empty_batch();
  batch.ends_flows = true;
  numbering_.news.captures_done = stretch.capture->ordinal + 1;
  publish(take_ticket(is_last), std::move(batch));
}

// False if some cannot share a batch, which it adds to the loners: they go on without checksums after their samples.
bool BatchMaker::send_together(Span<const Record> records, std::span<const CaptureStretch> whole, bool is_last,
                               std::vector<const ListedCapture*>& loners) {
  const u32 first = whole.front().first;
  records = records.first(whole.back().first + whole.back().size).from(first);
  if (records.empty()) {
    loners.push_back(whole.front().capture);
    return false;
  }
  std::vector<SeparateCapture> captures;
  for (const CaptureStretch& own : whole)
    captures.push_back({first_number_of(own.capture->ordinal), own.first - first, own.size});

  work_.reset();
  const Span<SeparateCapture> placed = work_.allocate<SeparateCapture>(static_cast<u32>(captures.size()));
  work_.copy(placed.data(), captures.data(), captures.size() * sizeof(SeparateCapture));
  const Span<u64> numbers = work_.allocate<u64>(records.size());
  const Span<u32> clocks = work_.allocate<u32>(records.size());
  work_.for_each(records.size(), NumberSeparately{records, placed, numbers, clocks});
  work_.for_each(placed.size(), RunSeparateClocks{placed, clocks});
  for (const SeparateCapture& own : captures) {
    if (own.size > RunSeparateClocks::longest) work_.running_maximum(clocks.slice(own.first, own.size));
  }
  const Numbering::Course& fresh = numbering_.fresh;
  const Span<Packet> packets = work_.allocate<Packet>(records.size());
  Batch batch =
      deal(work_, plan_, seat_, {.records = records, .clocks = clocks, .numbers = numbers}, fresh.decoding, packets);
  work_.for_each(records.size(), SurveySeparately{packets, placed, fresh.decoding, fresh.left_to_sample});
  captures.clear();
  work_.download(placed, captures);
  const size_t known_loners = loners.size();
  for (size_t i = 0; i < whole.size(); ++i) {
    if (captures[i].size >= fresh.left_to_sample && captures[i].bad_checksums > most_bad_checksums)
      loners.push_back(whole[i].capture);
  }
  if (loners.size() > known_loners) return false;

  for (size_t i = 0; i < whole.size(); ++i)
    numbering_.news.starts.push_back({whole[i].capture, captures[i].first_number, captures[i].last_clock});
  numbering_.news.captures_done = whole.back().capture->ordinal + 1;
  numbering_.last_time_us = work_.read(&records.back()).time_us;
  batch.ends_flows = true;
  publish(take_ticket(is_last), std::move(batch));
  return true;
}

void BatchMaker::send_in_course(Span<const Record> all, bool is_last) {
  while (!all.empty()) {
    Numbering::Course& course = numbering_.course;
    const bool samples = course.left_to_sample > 0;
    const Span<const Record> records = all.first(samples ? course.left_to_sample : max_u32);
    all = all.from(records.size());
    work_.reset();
    const Span<u32> clocks = work_.allocate<u32>(records.size());
    work_.for_each(records.size(), ReadClocks{records, course.clock, course.last_time_us, clocks});
    numbering_.last_time_us = course.last_time_us = work_.read(&records.back()).time_us;
    work_.running_maximum(clocks);
    const u32 clock = course.clock = work_.read(&clocks.back());
    const u64 first_number = std::exchange(course.next_number, course.next_number + records.size());
    const DecodeSettings settings = course.decoding;

    std::optional<Ticket> ticket;
    if (!samples) ticket = take_ticket(is_last);
    const Span<Packet> packets = work_.allocate<Packet>(records.size());
    Batch batch = deal(work_, plan_, seat_, {records, clocks, first_number}, settings, packets);
    batch.clock = clock;
    if (samples) sample_checksums(packets);
    publish(samples ? take_ticket(is_last && all.empty()) : std::move(*ticket), std::move(batch));
  }
}

void BatchMaker::sample_checksums(Span<const Packet> packets) {
  Numbering::Course& course = numbering_.course;
  const CountBadChecksums bad{packets, course.decoding, work_.allocate_zeroed<u64>(1).data()};
  work_.for_each(packets.size(), bad);
  course.bad_checksums += work_.read(bad.count);
  course.left_to_sample -= packets.size();
  if (course.left_to_sample > 0 || course.bad_checksums <= most_bad_checksums) return;
  course.decoding.checksums = ChecksumTest::none;
  numbering_.gave_up_checksums = true;
}

// After the last, the numbering belongs to the next piece.
BatchMaker::Ticket BatchMaker::take_ticket(bool is_last) {
  Ticket ticket{numbering_.batches++, std::exchange(numbering_.news, {})};
  if (is_last) {
    has_turn_ = false;
    handover_.pass_turn();
  }
  return ticket;
}

void BatchMaker::publish(Ticket ticket, Batch batch) {
  batch.news = std::move(ticket.news);
  handover_.publish(ticket.number, std::move(batch));
}

Batch BatchMaker::empty_batch() const {
  Batch batch{std::vector<Share>(plan_.lanes)};
  batch.clock = numbering_.course.clock;
  return batch;
}

}  // namespace baleen
