#pragma once

#include <vector>

#include "base/error.hpp"
#include "capture/file_format.hpp"

namespace baleen {

// The file cannot be read beyond this point.
class CorruptCapture : public Error {
 public:
  using Error::Error;
};

// What the headers of a capture file have said so far: pcap's file header, or pcapng's section and interface blocks.
class FileHeaders {
 public:
  bool empty() const { return !seen_any_; }
  const std::vector<Interface>& interfaces() const { return interfaces_; }

  // The caller points the format at its own copy of the interfaces.
  FileFormat format(Span<const Interface> interfaces) const { return {pcapng_, big_endian_, interfaces}; }

  // The size of the header that starts `prefix`, or 0 if 12 bytes of it are not there yet. Throws CorruptCapture.
  u32 measure(Bytes prefix) const;

  // Takes in one whole header. Throws CorruptCapture.
  void read(Bytes header);

 private:
  void read_pcap_header(Bytes header);
  void read_interface(Bytes block);

  bool seen_any_ = false;
  bool pcapng_ = false;
  bool big_endian_ = false;
  std::vector<Interface> interfaces_;
};

}  // namespace baleen
