#pragma once

#include "base/types.hpp"

namespace baleen {

// Which files a rule with `filestore` has stored when it matches.
struct FileRequest {
  enum class Scope : u8 { none, message, transaction, flow };

  Scope scope = Scope::none;
  bool uploads = true;
  bool downloads = true;
};

}  // namespace baleen
