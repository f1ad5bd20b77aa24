#pragma once

#include "output/eve/alert.hpp"

namespace baleen::eve {

void write_drop(const Record& record, const EveDropSettings& settings, AlertFormat& alerts);

}  // namespace baleen::eve
