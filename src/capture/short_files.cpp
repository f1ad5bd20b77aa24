#include "capture/short_files.hpp"

namespace baleen {

void ShortFiles::count(Workspace& work, const CapturePiece& piece, Bytes bytes) {
  constexpr size_t few_interfaces = 16;
  const std::vector<PiecePart>& parts = piece.parts();
  piece_ = &piece;
  bytes_ = bytes;
  counts_.assign(parts.size(), ShortFile::irregular);
  for (size_t i = 0; i < parts.size() && parts.size() > 1; ++i) {
    const ListedCapture& capture = *parts[i].capture;
    const bool is_sound = parts[i].fault.empty() && piece.why_unread(i).empty();
    const bool has_known_start = capture.headers_size != 0 && capture.headers_size <= parts[i].size &&
                                 capture.headers.interfaces().size() <= few_interfaces;
    if (is_sound && has_known_start && parts[i].size <= longest) ask_for(i, nullptr);
  }
  if (asked_.empty()) return;
  std::vector<ShortFile> walked;
  work.download(walk_asked(work), walked);
  for (size_t i = 0; i < walked.size(); ++i) counts_[asked_[i].first] = walked[i].count;
  asked_.clear();
}

void ShortFiles::list(Workspace& work) {
  if (!asked_.empty()) walk_asked(work);
  asked_.clear();
}

Span<ShortFile> ShortFiles::walk_asked(Workspace& work) {
  work.reset();
  std::vector<Interface> interfaces;
  for (const auto& [part, records] : asked_)
    std::ranges::copy(piece_->parts()[part].capture->headers.interfaces(), std::back_inserter(interfaces));
  const Span<Interface> placed = work.allocate<Interface>(static_cast<u32>(interfaces.size()));
  std::vector<ShortFile> files;
  Span<const Interface> rest = placed;
  for (const auto& [index, records] : asked_) {
    const PiecePart& part = piece_->parts()[index];
    const FileHeaders& headers = part.capture->headers;
    const Span<const Interface> own = rest.first(static_cast<u32>(headers.interfaces().size()));
    files.push_back(
        {bytes_.slice(part.place, part.size).from(part.capture->headers_size), headers.format(own), records});
    rest = rest.from(own.size());
  }
  const WalkShortFiles stage{work.allocate<ShortFile>(static_cast<u32>(files.size()))};
  work.copy(placed.data(), interfaces.data(), interfaces.size() * sizeof(Interface));
  work.copy(stage.files.data(), files.data(), files.size() * sizeof(ShortFile));
  work.wait();
  work.for_each(stage.files.size(), stage);
  return stage.files;
}

}  // namespace baleen
