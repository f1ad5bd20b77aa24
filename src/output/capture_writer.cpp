#include "output/capture_writer.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include "base/utf8.hpp"
#include "capture/file_format.hpp"

namespace baleen {
namespace {

constexpr u32 snap_length_at = 16;

void append_words(std::string& bytes, std::initializer_list<u32> words) {
  bytes.append(reinterpret_cast<const char*>(words.begin()), 4 * words.size());
}

Descriptor open_capture_for_writing(const std::filesystem::path& path) {
  const int file =
      path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return Descriptor{checked(file, "write to " + path.string())};
}

}  // namespace

// Readers cut frames to the snap length, which can be raised afterwards only in a file of one's own.
CaptureWriter::CaptureWriter(const std::filesystem::path& path, CaptureShape shape, bool is_pcapng)
    : name_{path == "-" ? "standard output" : path.string()},
      file_{open_capture_for_writing(path)},
      is_pcapng_{is_pcapng},
      shape_{shape} {
  if (path == "-" || lseek(*file_, 0, SEEK_CUR) != 0)
    shape_.snap_length = greater(shape.snap_length, CaptureShape::usual_snap_length);
  if (is_pcapng_) add_block(FileFormat::section_block, {0x1a2b3c4d, 1, max_u32, max_u32});
}

void CaptureWriter::add(const chain::Leaver& frame) {
  if (is_pcapng_) return add(frame.as_captured(), {});
  add_pcap(frame);
  ++frames_;
}

void CaptureWriter::add_pcap(const chain::Leaver& frame) {
  if (frames_ == 0) {
    shape_.link_type = frame.link_type;
    add_pcap_header();
  }
  if (frame.link_type != shape_.link_type) {
    flush();
    throw Error(
        fmt::format("cannot write to {}: pcap holds one link type, and these packets have {} and {}; a name "
                    "that ends in .pcapng takes both",
                    name_, shape_.link_type, frame.link_type));
  }
  added_.add(frame);
}

// Once the first frame has settled the link type, the parts are gathered side by side.
void CaptureWriter::write_leaving(const chain::Leavers& frames) {
  const bool gathers = !is_pcapng_ && frames_ > 0;
  by_part_.resize(greater(by_part_.size(), frames.parts()));
  if (gathers) {
    frames.share_out([&](size_t part) {
      Gathered records = std::move(by_part_[part]);  // neighbours share a line of the cache
      for (const chain::Leaver& frame : frames.part(part)) {
        if (!frame.leaves()) continue;
        records.is_uniform = records.is_uniform && frame.link_type == shape_.link_type;
        records.add(frame);
      }
      by_part_[part] = std::move(records);
    });
  }
  for (size_t part = 0; part < frames.parts(); ++part) {
    if (gathers && by_part_[part].is_uniform) {
      frames_ += by_part_[part].frames;
      write_gathered(by_part_[part]);
      continue;
    }
    for (const chain::Leaver& frame : frames.part(part)) {
      if (frame.leaves()) add(frame);
    }
    flush();
  }
}

void CaptureWriter::Gathered::add(const chain::Leaver& frame) {
  ++frames;
  longest_frame = greater(longest_frame, frame.frame().size());
  if (runs.empty() || static_cast<u8*>(runs.back().iov_base) + runs.back().iov_len != frame.record.data())
    runs.push_back({const_cast<u8*>(frame.record.data()), 0});
  runs.back().iov_len += frame.record.size();
}

void CaptureWriter::write_gathered(Gathered& records) {
  longest_frame_ = greater(longest_frame_, records.longest_frame);
  write_all(records.runs);
  records.runs.clear();
  records.frames = 0;
}

void CaptureWriter::add_pcap_header() {
  append_words(made_, {FileFormat::pcap_microseconds, 0x00040002, 0, 0, shape_.snap_length, shape_.link_type});
}

void CaptureWriter::add(const Record& record, std::span<const std::string> comments) {
  constexpr u32 comment_code = 1;
  const auto interface = static_cast<u32>(std::ranges::find(link_types_, record.link_type) - link_types_.begin());
  if (interface == link_types_.size()) {
    link_types_.push_back(record.link_type);
    add_block(FileFormat::interface_block, {record.link_type, 0});
  }
  std::string options;
  for (const std::string& comment : comments) {
    std::string head = comment.substr(0, 4 * kib);
    if (!is_utf8(bytes_of(head)))
      std::ranges::replace_if(head, [](char byte) { return static_cast<u8>(byte) > 0x7f; }, '?');
    const Bytes text = bytes_of(head);
    append_words(options, {text.size() << 16 | comment_code});
    options.append(text_of(text)).append(round_up(text.size(), 4U) - text.size(), '\0');
  }
  if (!options.empty()) append_words(options, {0});
  ++frames_;
  add_block(FileFormat::enhanced_packet_block,
            {interface, static_cast<u32>(record.time_us >> 32), static_cast<u32>(record.time_us), record.frame.size(),
             record.wire_size},
            record.frame, options);
  if (made_.size() >= mib) flush();
}

void CaptureWriter::add_block(u32 type, std::initializer_list<u32> words, Bytes frame, std::string_view options) {
  const u32 padded = round_up(frame.size(), 4U);
  const auto size = static_cast<u32>(12 + 4 * words.size() + padded + options.size());
  append_words(made_, {type, size});
  append_words(made_, words);
  made_.append(text_of(frame)).append(padded - frame.size(), '\0').append(options);
  append_words(made_, {size});
}

void CaptureWriter::flush() {
  iovec made{made_.data(), made_.size()};
  write_all({&made, made_.empty() ? 0U : 1U});
  made_.clear();
  write_gathered(added_);
}

void CaptureWriter::write_all(std::span<iovec> parts) const {
  while (!parts.empty()) {
    size_t written =
        checked(writev(*file_, parts.data(), std::min<size_t>(parts.size(), IOV_MAX)), "write to " + name_);
    for (; !parts.empty() && written >= parts.front().iov_len; parts = parts.subspan(1))
      written -= parts.front().iov_len;
    if (written > 0)
      parts.front() = {static_cast<u8*>(parts.front().iov_base) + written, parts.front().iov_len - written};
  }
}

void CaptureWriter::finish() {
  if (frames_ == 0) is_pcapng_ ? add_block(FileFormat::interface_block, {shape_.link_type, 0}) : add_pcap_header();
  flush();
  const u32 enough = greater(longest_frame_, CaptureShape::usual_snap_length);
  if (longest_frame_ > shape_.snap_length && shape_.snap_length < CaptureShape::usual_snap_length)
    checked(pwrite(*file_, &enough, sizeof enough, snap_length_at), "write to " + name_);
}

}  // namespace baleen
