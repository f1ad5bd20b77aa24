#pragma once

#include "rules/keywords/asn1.hpp"
#include "rules/keywords/base64_decode.hpp"
#include "rules/keywords/byte_values.hpp"
#include "rules/keywords/checksums.hpp"
#include "rules/keywords/content.hpp"
#include "rules/keywords/entropy.hpp"
#include "rules/keywords/flow.hpp"
#include "rules/keywords/lengths.hpp"
#include "rules/keywords/lookups.hpp"
#include "rules/keywords/packet_headers.hpp"
#include "rules/keywords/pcre.hpp"
#include "rules/keywords/protocol_numbers.hpp"

namespace baleen {

using BufferInstructions = InstructionSet<Content, Pcre, ByteTest, ByteJump, ByteMath, IsDataAt, BufferSize,
                                          FieldNumber, Base64Decode, Entropy, SetLookup, Asn1Check, BerStep>;
using StepInstructions = InstructionSet<FlowCondition, StreamSize, HeaderNumber, IpOption, VlanId, SameAddress,
                                        FlowNumber, RemoteCall, Checksum, AddressLookup>;

}  // namespace baleen
