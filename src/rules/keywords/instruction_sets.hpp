#pragma once

#include "rules/keywords/byte_values.hpp"
#include "rules/keywords/content.hpp"
#include "rules/keywords/flow.hpp"
#include "rules/keywords/lengths.hpp"
#include "rules/keywords/packet_headers.hpp"
#include "rules/keywords/pcre.hpp"
#include "rules/keywords/protocol_numbers.hpp"

namespace baleen {

using BufferInstructions =
    InstructionSet<Content, Pcre, ByteTest, ByteJump, ByteMath, IsDataAt, BufferSize, FieldNumber>;
using StepInstructions = InstructionSet<FlowCondition, StreamSize, HeaderNumber, IpOption, VlanId, SameAddress>;

}  // namespace baleen
