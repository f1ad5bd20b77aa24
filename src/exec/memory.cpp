#include "exec/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include "base/error.hpp"
#include "exec/gpu.hpp"

namespace baleen {

void select_card(Backend backend, u32 card) {
  if constexpr (gpu::built) {
    if (backend == Backend::gpu) gpu::select_device(card);
  }
}

u32 selected_card(Backend backend) {
  if constexpr (gpu::built) {
    if (backend == Backend::gpu) return gpu::selected_device();
  }
  return 0;
}

Memory::Memory(Backend backend, u64 size) : size_{size} {
  if (size == 0) return;
  if constexpr (gpu::built) {
    if (backend == Backend::gpu) {
      block_ = {static_cast<u8*>(gpu::allocate(round_up<u64>(size, sizeof(u64)))), gpu::release};
      return;
    }
  }
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw Error(fmt::format("cannot reserve {} bytes of memory", size));
  // A fault for each small page would cost a tenth of a run. A small block is spared the clearing of a large one.
  if (size >= 16 * u64{mib}) madvise(pages, size, MADV_HUGEPAGE);
  block_ = {static_cast<u8*>(pages), [size](u8* start) { munmap(start, size); }};
}

Memory Memory::pinned(u64 size) {
  Memory memory;
  if constexpr (gpu::built) memory.block_ = {static_cast<u8*>(gpu::allocate_pinned(size)), gpu::release_pinned};
  memory.size_ = size;
  return memory;
}

Memory Memory::pin(Span<u8> pages) {
  Memory memory;
  if constexpr (gpu::built) {
    gpu::pin(pages.data(), pages.size());
    memory.block_ = {pages.data(), gpu::unpin};
  }
  memory.size_ = pages.size();
  return memory;
}

}  // namespace baleen
