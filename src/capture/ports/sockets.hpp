#pragma once

#include <sys/socket.h>

#include <memory>

#include "base/descriptor.hpp"
#include "base/span.hpp"

namespace baleen {

template <class Value>
void set_option(const Descriptor& socket, int level, int name, const Value& value, const std::string& action) {
  checked(setsockopt(*socket, level, name, &value, sizeof value), action);
}

template <class Value>
Value get_option(const Descriptor& socket, int level, int name, const std::string& action) {
  Value value{};
  socklen_t size = sizeof value;
  checked(getsockopt(*socket, level, name, &value, &size), action);
  return value;
}

template <class SocketAddress>
void bind_to(const Descriptor& socket, const SocketAddress& address, const std::string& action) {
  checked(bind(*socket, reinterpret_cast<const sockaddr*>(&address), sizeof address), action);
}

// Pages that are shared with the kernel, all present from the start.
class Mapping {
 public:
  Mapping() = default;
  // With no socket, they are fresh ones.
  Mapping(u32 size, const std::string& action, const Descriptor& socket = {}, u64 offset = 0);

  Span<u8> bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<u8> start_;
  u32 size_ = 0;
};

// For a word that the kernel also writes or reads.
inline u32 load_shared(const u32& word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
inline void store_shared(u32& word, u32 value) { __atomic_store_n(&word, value, __ATOMIC_RELEASE); }

}  // namespace baleen
