#include "exec/executor.hpp"

#include <cstring>

namespace baleen {

Executor::Executor(Backend backend, bool profile) : backend_{backend}, profile_{profile} {
  if constexpr (gpu::built) {
    if (backend_ != Backend::gpu) return;
    stream_ = gpu::create_stream();
    mailbox_ = Mailbox{stream_};
  }
}

Executor::~Executor() {
  if constexpr (gpu::built) {
    if (backend_ == Backend::gpu) gpu::destroy_stream(stream_);
    if (side_stream_ != nullptr) gpu::destroy_stream(side_stream_);
    if (mark_ != nullptr) gpu::destroy_mark(mark_);
  }
}

void Executor::fork() {
  if constexpr (gpu::built) {
    if (side_stream_ == nullptr) side_stream_ = gpu::create_stream();
    if (mark_ == nullptr) mark_ = gpu::create_mark();
    gpu::set_mark(stream_, mark_);
    gpu::await_mark(side_stream_, mark_);
  }
}

void Executor::join() {
  if constexpr (gpu::built) {
    gpu::set_mark(side_stream_, mark_);
    gpu::await_mark(stream_, mark_);
  }
}

void Executor::copy(void* target, const void* source, u64 size) {
  if (size == 0) return;
  if constexpr (gpu::built) {
    if (backend_ == Backend::gpu) return gpu::copy(stream_for_work(), target, source, size);
  }
  std::memcpy(target, source, size);
}

void Executor::fill(void* target, u8 byte, u64 size) {
  if (size == 0) return;
  if constexpr (gpu::built) {
    if (backend_ == Backend::gpu) return gpu::fill(stream_for_work(), target, byte, size);
  }
  std::memset(target, byte, size);
}

void Executor::wait() {
  if constexpr (gpu::built) {
    if (backend_ == Backend::gpu) gpu::wait(stream_);
  }
}

void Executor::read(void* target, const void* source, u64 size) {
  if (backend_ == Backend::gpu && size > 0 && size <= Mailbox::largest_letter) {
    std::memcpy(target, mailbox_.fetch({static_cast<const u8*>(source), static_cast<u32>(size)}), size);
    return;
  }
  copy(target, source, size);
  wait();
}

Memory Executor::upload(Bytes bytes) {
  Memory memory{backend_, bytes.size()};
  copy(memory.data(), bytes.data(), bytes.size());
  wait();
  return memory;
}

std::chrono::steady_clock::time_point Executor::idle_time() {
  wait();
  return std::chrono::steady_clock::now();
}

}  // namespace baleen
