#pragma once

#include <any>
#include <memory>
#include <span>

#include "base/verdict.hpp"
#include "decode/decode_settings.hpp"
#include "exec/workspace.hpp"
#include "flow/flow_batch.hpp"

namespace baleen {

// A slice of a lane's packets, before they are put into flows.
struct Arrivals {
  Span<const Packet* const> packets;
  bool has_wrapped = false;  // some may be fragments or tunnels', which all lanes get
  DecodeSettings decoding;
  u32 lane = 0;
  u32 lanes = 1;
};

// The part of a module that lives in one lane, and so sees a share of the flows. One thread calls it.
class ModuleLane {
 public:
  virtual ~ModuleLane() = default;

  // Whether steps need their findings. It is asked before each batch.
  virtual bool wants_tcp_audit() const { return false; }

  // Comes before each inspection, and may leave packets out or put others in their place.
  virtual void admit(Workspace& /*work*/, Arrivals& /*arrivals*/) {}

  // Runs the module's stages, and lowers the streams' `keep_from` for bytes that it needs again. It must leave nothing
  // behind outside the workspace: if this or a later step runs out of room, the same packets come again in parts.
  virtual void inspect(Workspace& work, FlowBatch flows) = 0;

  // Makes the last inspection count. It may run stages, but not allocate.
  virtual void commit(Workspace& work, FlowBatch flows) = 0;

  // What the commits since the last call have produced, for Module::report.
  virtual std::any take_output() = 0;

  // Between two batches, with what was given to Intake::revise. No flow has had an id at or above the limit.
  virtual void revise(Executor& /*executor*/, const std::any& /*revision*/, u32 /*flow_limit*/) {}
};

// How much the lanes can have worked on that has not been reported yet.
struct Unreported {
  Backend backend = Backend::cpu;
  u32 lanes = 1;
  u32 batches = 1;
  u64 batch_size = 0;
};

// A network function on top of decoding, flows and streams.
class Module {
 public:
  virtual ~Module() = default;

  // What each lane allocates for each flow that it can hold.
  virtual u64 bytes_per_flow() const = 0;

  // If none does, flows are not tracked, and each inspection is of no flows.
  virtual bool wants_flows() const { return true; }
  // Whether it needs a FlowEnd for each flow. Without that, only TCP sessions are seen to end.
  virtual bool wants_flow_ends() const { return false; }

  // Before the lanes are made, for memory that would be slow to get while packets wait.
  virtual void reserve(const Unreported& /*most*/) {}

  // The lane's card is selected. Flow ids are below `flow_capacity`.
  virtual std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) = 0;

  // These are called in turn for each batch, with every lane's output. Batches come in order, on one thread, and the
  // last follows the end of input. Only a batch before which the lanes were revised begins with the first.
  virtual void revise(const std::any& /*revision*/) {}
  // An inline sensor holds the packets until this returns, so whatever can wait belongs in the next.
  virtual void judge(std::span<std::any> /*outputs*/, Counts& /*counts*/, std::vector<Verdict>& /*verdicts*/) {}
  virtual void report(std::span<std::any> outputs, Counts& counts) = 0;
};

}  // namespace baleen
