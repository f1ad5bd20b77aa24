#pragma once

#include "make_trace/segments.hpp"
#include "make_trace/sources.hpp"

// The ways to make a trace of about `bytes` out of sources.
namespace baleen::bench {

// Whole sources are drawn by weight, and each of their flows starts at a random time.
std::vector<Event> replay(const std::vector<Source>& sources, double bytes, double bits_per_second, u64 seed);

// One download of the first source's full segments, acknowledged every second one. It ends with the output of `id`,
// which rule sets alert on. The events point into `store`.
std::vector<Event> elephant(const std::vector<Source>& sources, double bytes, Flow& store);

// Connections in which, after the handshake, the ends take turns to send the first source's payload in equal frames.
Source in_frames_of(u32 frame_size, const std::vector<Source>& sources);

}  // namespace baleen::bench
