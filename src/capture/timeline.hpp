#pragma once

#include <algorithm>
#include <vector>

#include "capture/capture_list.hpp"
#include "capture/separate_numbers.hpp"

namespace baleen {

struct CaptureStart {
  const ListedCapture* capture;
  u64 first_number;
  u32 last_clock = 0;  // if it is on its own and shared a batch, in which all its flows ended at once
};

// Which capture each packet came from. It grows on the reporting thread, before each batch is reported.
struct CaptureTimeline {
  bool is_separate = false;  // each capture is on its own
  std::vector<CaptureStart> starts;

  const CaptureStart& at(u64 number) const {
    return *(std::ranges::upper_bound(starts, number, {}, &CaptureStart::first_number) - 1);
  }
};

}  // namespace baleen
