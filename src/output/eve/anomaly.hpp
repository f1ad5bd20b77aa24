#pragma once

#include "output/eve/record.hpp"

namespace baleen::eve {

void write_anomaly(const Record& record, const EveAnomalySettings& settings);

}  // namespace baleen::eve
