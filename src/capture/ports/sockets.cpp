#include "capture/ports/sockets.hpp"

#include <sys/mman.h>

namespace baleen {

Mapping::Mapping(u32 size, const std::string& action, const Descriptor& socket, u64 offset) : size_{size} {
  const int kind = socket.is_open() ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, kind | MAP_POPULATE, *socket, static_cast<off_t>(offset));
  checked(pages == MAP_FAILED ? -1 : 0, action);
  start_ = {static_cast<u8*>(pages), [size](u8* start) { munmap(start, size); }};
}

}  // namespace baleen
