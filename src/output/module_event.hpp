#pragma once

#include "modules/chain/chain.hpp"
#include "base/json_writer.hpp"

namespace baleen {

// A line in the manner of EVE, whose type is the module's name.
void append_module_event(const chain::Emitted& event, const chain::Chain& chain, JsonWriter& out);

}  // namespace baleen
