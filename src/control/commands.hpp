#pragma once

#include "control/controls.hpp"

namespace baleen {

// One client's talk in the language of Suricata's command socket, which opens with a version.
class CommandSession {
 public:
  struct Reply {
    std::string line;
    bool ends_session = false;
    bool reloads_afterwards = false;
  };

  explicit CommandSession(Controls& controls) : controls_{controls} {}

  // Some clients send no line break after a message.
  static bool is_whole(std::string_view message);

  Reply answer(std::string_view message);

 private:
  Controls& controls_;
  bool is_greeted_ = false;
};

}  // namespace baleen
