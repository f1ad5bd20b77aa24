#include "output/log_writer.hpp"

#include <atomic>
#include <utility>

#include "exec/host_threads.hpp"

namespace baleen {

LogWriter::LogWriter() : thread_{&LogWriter::write_queued, this} {}

LogWriter::~LogWriter() {
  const std::scoped_lock lock{mutex_};
  is_closing_ = true;
  queued_.notify_one();
}

void LogWriter::add(LogFile& file, size_t parts, size_t threads, const Format& format) {
  const u64 first = std::exchange(added_, added_ + parts);
  std::atomic<size_t> next{0};
  run_on_all_cores(std::min(parts, threads), [&](size_t thread) {
    try {
      for (size_t part = next++; part < parts; part = next++) queue(first + part, file, format(thread, part));
    } catch (...) {
      fail();  // or the others would wait for this part
      throw;
    }
  });
}

void LogWriter::flush() {
  std::unique_lock lock{mutex_};
  progressed_.wait(lock, [&] { return failure_ || written_ == added_; });
  if (failure_) std::rethrow_exception(failure_);
}

void LogWriter::queue(u64 number, LogFile& file, std::string_view lines) {
  std::unique_lock lock{mutex_};
  progressed_.wait(lock, [&] {
    return failure_ || number < written_ + always_queued ||
           (number < written_ + most_queued && queued_bytes_ + lines.size() <= most_queued_bytes);
  });
  if (failure_) std::rethrow_exception(failure_);
  queued_bytes_ += lines.size();
  Text text{&file};
  if (!spare_.empty()) {
    text.lines = std::move(spare_.back());
    spare_.pop_back();
  }
  lock.unlock();
  text.lines = lines;
  lock.lock();
  texts_.emplace(number, std::move(text));
  if (number == written_) queued_.notify_one();
}

void LogWriter::write_queued() try {
  std::unique_lock lock{mutex_};
  for (;;) {
    queued_.wait(lock, [&] { return is_closing_ || texts_.contains(written_); });
    auto next = texts_.extract(written_);
    if (next.empty()) return;
    lock.unlock();
    next.mapped().file->write(next.mapped().lines);
    lock.lock();
    queued_bytes_ -= next.mapped().lines.size();
    spare_.push_back(std::move(next.mapped().lines));
    // Waking every thread that waits for room takes about as long as a write.
    if (++written_ % (always_queued / 2) == 0 || texts_.empty()) progressed_.notify_all();
  }
} catch (...) {
  fail();
}

void LogWriter::fail() {
  const std::scoped_lock lock{mutex_};
  if (!failure_) failure_ = std::current_exception();
  progressed_.notify_all();
}

}  // namespace baleen
