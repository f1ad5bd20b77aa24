#pragma once

#include "capture/capture_list.hpp"
#include "cli/command_line.hpp"
#include "engine/placement.hpp"

namespace baleen {

// A command's chain of modules with its outputs, for one run over captures or links. Throws Error.
class ChainRun {
 public:
  // `detection` is used if the layout has it. `tap` is from open_requested_tap.
  ChainRun(const Command& command, const Placement& placement, Module& detection, Descriptor tap,
           CaptureShape input = {});

  // Needs privileges. It is not open if none is asked for.
  static Descriptor open_requested_tap(const Command& command);
  // So that what is written has the header of what is read, even if it has no packet.
  static CaptureShape shape_of(const CaptureList& captures);

  Module& module() { return module_; }
  ChainOutputs& outputs() { return outputs_; }

  // Once nothing else can refuse the run.
  void start() const { chain_.start(); }
  void move_to_cpu() { chain_.move_to_cpu(); }
  // Without the reasons that concern no module of the chain.
  Counts relevant(Counts counts) const;
  // Says what the modules have counted. False if any of that is a fault.
  bool summarise();

 private:
  const ChainRequest& request_;
  std::filesystem::path log_folder_;
  chain::Chain chain_;
  ChainOutputs outputs_;
  chain::ChainModule module_;
};

}  // namespace baleen
