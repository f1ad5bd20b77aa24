#pragma once

#include <stdexcept>

namespace baleen {

// A fault that the user can mend. The message names the cause and is shown as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Input that is valid, but asks for something that Baleen does not do.
class Unsupported : public Error {
 public:
  using Error::Error;
};

}  // namespace baleen
