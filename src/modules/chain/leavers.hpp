#pragma once

#include <span>

#include "modules/chain/departures.hpp"

namespace baleen::chain {

// A frame as the host hears of it from all lanes together.
struct Leaver {
  u64 number = 0;
  Bytes record;  // empty if the bytes are not wanted
  u16 marks = 0;
  u16 link_type = 0;

  bool has(u32 any_of) const { return (marks & any_of) != 0; }
  // A foreign frame that its own lane has not listed was dropped there.
  bool leaves() const { return !has(mark::dropped | mark::foreign); }
  Bytes frame() const { return record.from(sizeof(PcapRecordHeader)); }
  Record as_captured() const;
};

// Those of a batch, in capture order. One thread could not keep up with a GPU, so they lie in parts, each small enough
// for a core's cache.
class Leavers {
 public:
  // The blocks are not empty, and have to outlast their frames' use.
  void merge(std::span<const DepartureBlock* const> blocks);
  // Nothing happens if the frame is not listed.
  void drop(u64 number);

  size_t parts() const { return part_count_; }
  bool are_many() const { return part_count_ >= 2 * parts_to_repay_a_thread; }
  std::span<const Leaver> part(size_t index) const { return parts_[index].frames; }
  // Calls work(index) for each part, on as many threads as that repays.
  void share_out(const std::function<void(size_t)>& work) const;

  // It passes over the parts that have none of the marks.
  template <class Visit>
  void for_each_with(u32 any_of, const Visit& visit) const {
    for (const Part& own : std::span{parts_}.first(part_count_)) {
      if ((own.marks & any_of) == 0) continue;
      for (const Leaver& frame : own.frames) {
        if (frame.has(any_of)) visit(frame);
      }
    }
  }

 private:
  static constexpr size_t parts_to_repay_a_thread = 8;

  struct Part {
    u64 first_number = 0;
    u32 marks = 0;  // that any of its frames may have
    std::vector<Leaver> frames;
  };

  static void fill(Part& part, u64 end_number, std::span<const DepartureBlock* const> blocks);

  std::vector<Part> parts_;  // those beyond the count keep their memory for a later batch
  size_t part_count_ = 0;
};

}  // namespace baleen::chain
