#pragma once

#include "base/json_writer.hpp"
#include "modules/chain/chain_module.hpp"
#include "output/capture_writer.hpp"
#include "output/log_writer.hpp"

namespace baleen {

// An empty path is none, and `-` is standard output.
struct ChainOutputSettings {
  std::filesystem::path leaving;
  std::filesystem::path dump;
  std::filesystem::path events;
  std::string tap;
};

// Where a chain's frames and events go. Throws Error.
class ChainOutputs final : public chain::ChainSink {
 public:
  // `tap` is open if the settings name one. `warn` is as for a LogFile. With `outlasts_frames`, an output of frames
  // that fails is given up with a warning.
  ChainOutputs(const ChainOutputSettings& settings, const std::filesystem::path& log_folder, CaptureShape input,
               Descriptor tap, LogFile::Warn warn, bool outlasts_frames);

  void write_events(std::span<const chain::Emitted* const> events, const chain::Chain& chain) override;
  void write_frames(const chain::Leavers& frames, Counts& counts) override;

  void reopen();
  // These return when all is written.
  void flush() { writer_.flush(); }
  void finish();

  std::optional<u64> frames_written() const { return leaving_ ? std::optional{leaving_->frames()} : std::nullopt; }
  u64 lost_lines() const { return events_ ? events_->lost_lines() : 0; }
  // Why outputs of frames were given up.
  const std::vector<std::string>& faults() const { return faults_; }

 private:
  template <class Output, class Write>
  void attempt(Output& output, const Write& write);
  bool send_to_kernel(const chain::Leaver& frame) const;

  std::optional<CaptureWriter> leaving_;
  std::optional<CaptureWriter> dump_;
  std::ostream* printed_;  // by callbacks
  Descriptor tap_;
  LogFile::Warn warn_;
  bool outlasts_frames_;
  std::vector<std::string> faults_;
  std::optional<LogFile> events_;
  std::vector<JsonWriter> texts_;  // one for each thread
  LogWriter writer_;
};

}  // namespace baleen
