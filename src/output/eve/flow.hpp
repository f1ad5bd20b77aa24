#pragma once

#include "output/eve/record.hpp"

namespace baleen::eve {

void write_flow(const Record& record);

// A line for each direction that had packets.
void write_netflow(const Record& record);

}  // namespace baleen::eve
