#pragma once

#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>
#include <string>

#include "base/error.hpp"

// Ownership and errors of OpenSSL's objects. No public header includes this.
namespace baleen::crypto::openssl {

template <auto Free>
struct Freeing {
  template <class T>
  void operator()(T* object) const {
    Free(object);
  }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

// For calls that no input can make fail.
inline void require(bool succeeded, const char* what) {
  if (succeeded) return;
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  const std::string message = std::string{"OpenSSL cannot "} + what + ": " + (reason ? reason : "it gives no reason");
  ERR_clear_error();
  throw Error{message};
}

}  // namespace baleen::crypto::openssl
