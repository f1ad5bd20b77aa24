#pragma once

#include <functional>

#include "capture/capture_list.hpp"
#include "capture/record.hpp"

namespace baleen {

// Reads captures on the calling thread, for tools that need no engine. A frame lasts for its visit. Throws Error.
void for_each_record(const CaptureList& captures, const std::function<void(const Record&)>& visit, u64 most = max_u64);

}  // namespace baleen
