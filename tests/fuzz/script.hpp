#pragma once

#include "support/traffic.hpp"

namespace baleen::test {

// Adds the packets of a script, which gets a fuzzer past checksums and handshakes. Its steps are parted by ~~, and each
// is a letter and a payload:
//
//   > <  data of the client, and of the server       u U  a datagram
//   } {  the same, reordered, repeated, fragmented   q Q  the frames of a sealed QUIC Initial
//   ( )  as many bytes are lost                      z    a response with the payload as a gzip body in chunks
//   s S  a segment: flags, two numbers, data         w    a wait, of 31 s for each byte
//   c    the connection closes                       n    a second one opens to a port; x changes between the two
void play_script(std::string_view steps, const Route& route, Traffic& traffic);

}  // namespace baleen::test
