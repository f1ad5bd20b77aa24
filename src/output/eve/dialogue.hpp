#pragma once

#include "output/eve/record.hpp"
#include "proto/description.hpp"

namespace baleen::eve {

// The line of a dialogue's transaction, if the log has its type.
void write_transaction(const Record& record);

// The members that describe it in an alert or a file's record.
void put_transaction(const Record& record, Logging::Place place);

// Of a frame that a rule matched: where it lies, and what it holds.
void put_frame_contents(const Record& record);

}  // namespace baleen::eve
