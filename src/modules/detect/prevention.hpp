#pragma once

namespace baleen {

// Whether `drop` takes effect, and what else is then dropped.
struct Prevention {
  bool is_on = false;
  bool drops_sessionless = true;
  bool drops_unacceptable = true;
};

}  // namespace baleen
