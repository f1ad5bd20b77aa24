#pragma once

#include <memory>
#include <thread>

#include "base/descriptor.hpp"
#include "control/controls.hpp"

namespace baleen {

// A thread that serves signals, commands and scrapes, one at a time. The sensor itself tells the user of a refusal.
class ControlLoop {
 public:
  // From listeners.hpp. The last two are -1 where there is none.
  struct Inputs {
    int signals;
    int commands;
    int scrapes;
  };

  ControlLoop(Controls& controls, const Inputs& inputs);
  ~ControlLoop();

 private:
  class Events;

  Descriptor stop_;
  std::unique_ptr<Events> events_;
  std::jthread thread_;
};

}  // namespace baleen
