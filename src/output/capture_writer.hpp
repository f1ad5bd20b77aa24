#pragma once

#include <sys/uio.h>

#include <filesystem>
#include <optional>

#include "base/descriptor.hpp"
#include "modules/chain/leavers.hpp"

namespace baleen {

// What a pcap file's header says.
struct CaptureShape {
  static constexpr u32 usual_snap_length = 256 * kib;

  u16 link_type = 1;
  u32 snap_length = usual_snap_length;
};

// Writes frames as pcap, or as pcapng if the name ends so. `-` is standard output. Throws Error.
class CaptureWriter {
 public:
  // The shape is the input's, as far as that is known. The first frame has the last word on the link type.
  CaptureWriter(const std::filesystem::path& path, CaptureShape shape)
      : CaptureWriter{path, shape, path.extension() == ".pcapng"} {}
  // As pcapng, whatever its name.
  explicit CaptureWriter(const std::filesystem::path& path) : CaptureWriter{path, {}, true} {}

  // The frame has to last until the next flush.
  void add(const chain::Leaver& frame);
  void write_leaving(const chain::Leavers& frames);
  // Only for pcapng.
  void add(const Record& record, std::span<const std::string> comments);
  void flush();
  void finish();

  u64 frames() const { return frames_; }

 private:
  // Records of pcap, where they lie.
  struct Gathered {
    std::vector<iovec> runs;
    u64 frames = 0;
    u32 longest_frame = 0;
    bool is_uniform = true;  // in link type

    void add(const chain::Leaver& frame);
  };

  CaptureWriter(const std::filesystem::path& path, CaptureShape shape, bool is_pcapng);

  void add_pcap(const chain::Leaver& frame);
  void add_block(u32 type, std::initializer_list<u32> words, Bytes frame = {}, std::string_view options = {});
  void add_pcap_header();
  void write_gathered(Gathered& records);
  void write_all(std::span<iovec> parts) const;

  std::string name_;
  Descriptor file_;
  bool is_pcapng_;
  CaptureShape shape_;
  u64 frames_ = 0;
  u32 longest_frame_ = 0;
  std::vector<u16> link_types_;  // of pcapng's interfaces
  std::string made_;             // headers and blocks, which go before
  Gathered added_;
  std::vector<Gathered> by_part_;
};

}  // namespace baleen
