#pragma once

// A module is a trivially copyable struct with a `name` and any of these members. docs/modules.md teaches them.
//
//   explicit M(Setup&)                          reads options, and sets up tables and constants
//   struct Flow                                 state for each flow, which hooks may take as their second argument
//   on_ethernet(PacketVisit&) const             each captured frame, of any link type
//   on_ip, on_udp, on_tcp(PacketVisit&) const   each packet that has that layer
//   on_stream(StreamChunk&) const               TCP's bytes in order; at most `stream_depth` each way, if that is given
//   on_flow_end(Visit&) const
//   struct Event; report(const Event&, EventRecord&) const   on the host, on several threads at once
//   on_host(const Packet&) const                on the host, in capture order
//   finish(std::ostream&) const                 on the host, after the last packet
//
// Hooks are marked BALEEN_HD. Each returns nothing, or a class key.

// A module that nvcc does not compile runs on the CPU only.
#ifndef BALEEN_CUDA
#ifdef __CUDACC__
#define BALEEN_CUDA 1
#else
#define BALEEN_CUDA 0
#endif
#endif

#include "baleen/packet.hpp"
#include "modules/chain/module_kind.hpp"

#ifdef __CUDACC__
#include "exec/kernel.cuh"
#endif

// Makes a module known by its name, in the program or the library that this is compiled into. It takes a plain
// identifier.
#define BALEEN_MODULE(Module)                                                                          \
  [[maybe_unused]] static const bool registered_##Module = /* NOLINT(readability-identifier-naming) */ \
      ::baleen::chain::register_module(::baleen::chain::ModuleKind::interface_version,                 \
                                       ::baleen::chain::kind_of<Module>())
