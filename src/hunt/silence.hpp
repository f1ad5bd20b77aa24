#pragma once

#include "capture/capture_list.hpp"
#include "config/settings.hpp"

namespace baleen {

// Why rules are likely to stay silent on these captures, each with what to do about it. It goes by the first packets of
// a few of them, and so knows nothing of a pipe.
std::vector<std::string> likely_causes_of_silence(const CaptureList& captures, const Settings& settings,
                                                  const Counts& counts);

}  // namespace baleen
