#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "capture/capture_file.hpp"
#include "capture/file_headers.hpp"

namespace baleen {

struct ListedCapture {
  std::string name;
  std::filesystem::path path;                 // empty for standard input
  u64 likely_size = 0;                        // once it is decompressed
  bool is_stream = false;                     // compressed, or a pipe: it can only be read in order
  std::shared_ptr<const CaptureBytes> bytes;  // if it is not a file at all
  u64 stored_size = 0;                        // 0 for a pipe
  u64 first_time_us = 0;
  FileHeaders headers;  // those at its start
  u32 headers_size = 0;
  u32 ordinal = 0;  // its place in the whole list, of which a run may read a part

  bool is_pipe() const { return is_stream && stored_size == 0; }
};

struct CaptureList {
  std::vector<ListedCapture> captures;
  std::vector<std::string> notices;  // each names a file of a folder that is no capture
  std::vector<std::string> faults;   // and each of these one that could not be opened

  u64 likely_size() const;
};

// Takes files, pipes, `-` for standard input, and folders with all that is below them. The captures are put in the
// order of their first packets, and pipes last. Those at or below a path of `passed_over` are not looked for in
// folders. Throws Error if the only path cannot be read.
CaptureList list_captures(const std::vector<std::filesystem::path>& paths,
                          const std::vector<std::filesystem::path>& passed_over = {});
inline CaptureList list_captures(const std::filesystem::path& path) { return list_captures(std::vector{path}); }

bool is_named_like_a_capture(const std::filesystem::path& path);

}  // namespace baleen
