#pragma once

#include <optional>

#include "engine/handover.hpp"
#include "engine/plan.hpp"

namespace baleen {

// Some records in a row that are of one capture.
struct CaptureStretch {
  const ListedCapture* capture;
  u32 first;
  u32 size;
  bool starts_capture;
  bool ends_capture = false;
};

// What runs on from one batch to the next.
struct Numbering {
  // This part begins anew with each capture, if they are on their own.
  struct Course {
    DecodeSettings decoding;
    u32 left_to_sample = 0;
    u64 bad_checksums = 0;
    u64 next_number = 1;
    u64 last_time_us = 0;
    u32 clock = 0;
  };
  static constexpr u32 checksum_sample = 1000;

  Course fresh;
  bool is_separate = false;
  Course course = fresh;
  u64 batches = 0;
  std::optional<u64> first_time_us;
  u64 last_time_us = 0;
  bool gave_up_checksums = false;
  InputNews news;  // that the next batch carries
};

// Gives the records of one piece their numbers and clocks, and publishes them as batches. It is made in the piece's
// turn, and passes that on as early as it can, so that the next piece is indexed meanwhile.
class BatchMaker {
 public:
  BatchMaker(const Plan& plan, u32 seat, Workspace& work, Numbering& numbering, Handover& handover)
      : plan_{plan}, seat_{seat}, work_{work}, numbering_{numbering}, handover_{handover} {}

  // Returns once the records are no longer needed.
  void send(Span<const Record> records, std::span<const CaptureStretch> stretches, bool ends_piece);
  void end_input();

 private:
  void send_separately(Span<const Record> records, std::span<const CaptureStretch> stretches, bool ends_piece);
  void send_alone(Span<const Record> records, const CaptureStretch& stretch, bool is_last);
  bool send_together(Span<const Record> records, std::span<const CaptureStretch> whole, bool is_last,
                     std::vector<const ListedCapture*>& loners);
  void send_in_course(Span<const Record> all, bool is_last);
  void sample_checksums(Span<const Packet> packets);

  struct Ticket {
    u64 number;
    InputNews news;
  };
  Ticket take_ticket(bool is_last);
  void publish(Ticket ticket, Batch batch);
  Batch empty_batch() const;

  const Plan& plan_;
  u32 seat_;
  Workspace& work_;
  Numbering& numbering_;
  Handover& handover_;
  bool has_turn_ = true;
};

}  // namespace baleen
