#pragma once

#include "base/json_writer.hpp"
#include "modules/chain/chain.hpp"

namespace baleen {

// A line in the manner of EVE, whose type is the module's name.
void append_module_event(const chain::Emitted& event, const chain::Chain& chain, JsonWriter& out);

}  // namespace baleen
