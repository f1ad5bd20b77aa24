#include "output/chain_outputs.hpp"

#include <iostream>

#include "decode/link.hpp"
#include "exec/host_threads.hpp"
#include "output/module_event.hpp"

namespace baleen {

ChainOutputs::ChainOutputs(const ChainOutputSettings& settings, const std::filesystem::path& log_folder,
                           CaptureShape input, Descriptor tap, LogFile::Warn warn, bool outlasts_frames)
    : printed_{&std::cout},
      tap_{std::move(tap)},
      warn_{warn},
      outlasts_frames_{outlasts_frames},
      texts_(usable_cores()) {
  if (!settings.events.empty())
    events_.emplace(log_folder, LogFileSettings{settings.events == "-" ? "/dev/stdout" : settings.events}, warn);
  if (!settings.leaving.empty()) leaving_.emplace(settings.leaving, input);
  if (!settings.dump.empty()) dump_.emplace(settings.dump, input);
}

void ChainOutputs::write_events(std::span<const chain::Emitted* const> events, const chain::Chain& chain) {
  constexpr size_t part_size = 1024;
  if (events.empty()) return;
  if (!events_) {
    const std::string module = chain.layout().links()[events.front()->module].kind.name;
    throw Error("the module " + module + " emits events, but has no type named Event");
  }
  writer_.add(*events_, round_up(events.size(), part_size) / part_size, texts_.size(), [&](size_t thread, size_t part) {
    JsonWriter out = std::move(texts_[thread]);  // neighbours share a line of the cache
    out.clear();
    for (const chain::Emitted* event :
         events.subspan(part * part_size, std::min(part_size, events.size() - part * part_size)))
      append_module_event(*event, chain, out);
    return (texts_[thread] = std::move(out)).written();
  });
}

// A capture may then end inside a record, after which nothing could be read.
template <class Output, class Write>
void ChainOutputs::attempt(Output& output, const Write& write) try {
  if (output) write(*output);
} catch (const Error& error) {
  if (!outlasts_frames_) throw;
  warn_(faults_.emplace_back(error.what()) + "; the sensor goes on without it");
  output = Output{};
}

void ChainOutputs::write_frames(const chain::Leavers& frames, Counts& counts) {
  namespace mark = chain::mark;
  attempt(leaving_, [&](CaptureWriter& file) { file.write_leaving(frames); });
  frames.for_each_with(mark::dumped | mark::for_kernel, [&](const chain::Leaver& frame) {
    if (frame.has(mark::dumped)) attempt(dump_, [&](CaptureWriter& file) { file.add(frame); });
    if ((frame.has(mark::dumped) && !dump_) || (frame.has(mark::for_kernel) && !send_to_kernel(frame)))
      ++counts[Counter::not_handed_out];
  });
  attempt(dump_, std::mem_fn(&CaptureWriter::flush));
  attempt(printed_, [&](std::ostream& out) {
    if (frames.parts() > 0 && !out.flush()) throw Error("cannot write to standard output");
  });
}

bool ChainOutputs::send_to_kernel(const chain::Leaver& frame) const {
  return tap_.is_open() && frame.link_type == link_type::ethernet &&
         write(*tap_, frame.frame().data(), frame.frame().size()) >= 0;
}

void ChainOutputs::reopen() {
  writer_.flush();
  if (events_) events_->reopen();
}

void ChainOutputs::finish() {
  writer_.flush();
  if (events_) events_->finish();
  attempt(leaving_, std::mem_fn(&CaptureWriter::finish));
  attempt(dump_, std::mem_fn(&CaptureWriter::finish));
}

}  // namespace baleen
