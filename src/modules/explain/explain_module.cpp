#include "modules/explain/explain_module.hpp"

#include <algorithm>

#include "modules/detect/detect_lane.hpp"

namespace baleen {
namespace {

// The buffer that a rung's own condition tests, and the tests of it that the rung below has.
struct Focus {
  u32 view;
  Span<const Instruction> earlier;
};

std::optional<Focus> find_focus(Image image, Span<const Clause> below, Span<const Clause> own) {
  for (const Clause& clause : own) {
    const auto is_same = [&](const Clause& other) {
      return other.view == clause.view && other.instructions.count == clause.instructions.count;
    };
    if (std::ranges::any_of(below, is_same)) continue;
    const auto* shorter = std::ranges::find(below, clause.view, &Clause::view);
    return Focus{clause.view, shorter == below.end() ? Span<const Instruction>{} : image[shorter->instructions]};
  }
  return std::nullopt;
}

class ExplainLane final : public ModuleLane {
 public:
  ExplainLane(u32 flow_capacity, const Ladder& ladder, const PlacedRules& rungs, const DetectSettings& settings,
              Attempts& attempts)
      : ladder_{ladder},
        rungs_{rungs.image()},
        attempts_{attempts},
        detect_{Backend::cpu, flow_capacity, rungs, settings, {}},
        frames_(most_regex_frames) {
    const Image image = rungs_.image;
    std::vector<Span<const Clause>> clauses(ladder.ends_sid() + 1);
    for (const Rule& rung : image[rungs_.rules]) clauses[rung.sid] = image[rung.clauses];
    for (u32 height = 0; height < ladder.height(); ++height)
      focus_above_.push_back(find_focus(image, clauses[height], clauses[height + 1]));
    focus_above_.emplace_back();
  }

  bool wants_tcp_audit() const override { return detect_.wants_tcp_audit(); }

  // What its stages skip is counted by the detection already.
  void inspect(Workspace& work, FlowBatch flows) override {
    work.uncounted([&] { detect_.inspect(work, flows); });
  }

  void commit(Workspace& work, FlowBatch flows) override {
    Span<const u64> matches = detect_.matches();
    for (u32 index = 0; index < detect_.units().size(); ++index) {
      const u32 count = partition_point(matches, [&](u64 match) { return Match::unpack(match).unit <= index; });
      if (detect_.units()[index].kind != Unit::Kind::unused) follow(detect_.units()[index], matches.first(count));
      matches = matches.from(count);
    }
    work.uncounted([&] { detect_.commit(work, flows); });
    detect_.take_output();
  }

  std::any take_output() override { return {}; }

 private:
  void follow(const Unit& unit, Span<const u64> matches) {
    const Step& step = *unit.step;
    const auto [place, is_new] =
        attempts_.try_emplace(step.has_flow() ? step.totals.first_packet : step.packet->number);
    Attempt& attempt = place->second;
    note_hindrances(unit, attempt);
    u32 height = 0;
    for (const u64 match : matches) {
      const u32 sid = rungs_.image[rungs_.rules][Match::unpack(match).rule].sid;
      attempt.fits_ends = attempt.fits_ends || sid == ladder_.ends_sid();
      if (sid != ladder_.ends_sid()) height = std::max(height, sid);
    }
    if (is_new || height > attempt.height)
      attempt = {detect_.units().ends(unit), height, attempt.fits_ends, focus_above_[height].has_value(),
                 attempt.hindrances};
    const bool follows_match = height == attempt.height;
    if (attempt.excerpt && (attempt.excerpt->follows_match || !follows_match)) return;
    if (std::optional<Excerpt> excerpt = excerpt_of(unit, attempt.height)) {
      excerpt->follows_match = follows_match;
      attempt.excerpt = std::move(excerpt);
      attempt.lacks_buffer = false;
      attempt.ends = detect_.units().ends(unit);
    }
  }

  void note_hindrances(const Unit& unit, Attempt& attempt) const {
    const Step& step = *unit.step;
    const auto note = [&](Hindrance hindrance, bool holds) {
      if (holds) attempt.hindrances.set(static_cast<size_t>(hindrance));
    };
    note(Hindrance::gap, !step.gaps().empty());
    note(Hindrance::depth, step.findings.reaches_depth);
    if (step.packet == nullptr || step.packet->layer != Layer::tcp) return;
    note(Hindrance::bad_checksum, step.packet->bad_checksum);
    note(Hindrance::no_handshake,
         !step.established && !step.in_stream && step.packet->payload_size > 0 && !step.packet->bad_checksum);
    note(Hindrance::encryption, unit.hides_payload);
  }

  std::optional<Excerpt> excerpt_of(const Unit& unit, u32 height) {
    const std::optional<Focus>& focus = focus_above_[height];
    if (!focus) return std::nullopt;
    for (const Text* text = unit.texts; text != nullptr; text = text->next) {
      if (focus->view != (text->view == View::stream ? View::payload : text->view)) continue;
      const u32 cursor = cursor_after(focus->earlier, text->bytes());
      const u32 offset = cursor - std::min(cursor, Excerpt::longest / 4);
      return Excerpt{std::string{text_of(text->bytes().slice(offset, Excerpt::longest))}, offset, cursor, text->size,
                     unit.step->packet == nullptr ? 0 : unit.step->packet->number};
    }
    return std::nullopt;
  }

  // With the first match of each test.
  u32 cursor_after(Span<const Instruction> tests, Bytes bytes) {
    u64 variables[most_variables] = {};
    BufferMatch buffer{rungs_.image, bytes, 0, 0, 0, variables, span_of(frames_), {}};
    for (const Instruction test : tests) {
      const auto outcome = BufferInstructions::run<Outcome>(rungs_.image, test, buffer);
      if (outcome == Outcome::no || outcome == Outcome::hopeless || buffer.bytes.data() != bytes.data()) return 0;
      buffer.resume = 0;
    }
    return std::min(buffer.cursor, bytes.size());
  }

  const Ladder& ladder_;
  RuleImage rungs_;
  Attempts& attempts_;
  DetectLane detect_;
  std::vector<RegexFrame> frames_;
  std::vector<std::optional<Focus>> focus_above_;  // by height
};

}  // namespace

ExplainModule::ExplainModule(u32 sid, const Ladder& ladder, const DetectSettings& settings, LogSink& logs)
    : sid_{sid}, ladder_{ladder}, rungs_{ladder.rungs, Backend::cpu}, settings_{settings}, logs_{logs} {
  settings_.record = {};
  settings_.tagged_packets = false;
  settings_.proto.provide(rungs_.image().fields, rungs_.image().inspected);
  settings_.proto.is_inline = settings_.flow.release == Release::immediate;
}

Attempts ExplainModule::take_attempts() {
  Attempts all;
  for (Attempts& lane : lanes_) all.merge(lane);
  return all;
}

u64 ExplainModule::bytes_per_flow() const { return DetectLane::bytes_per_flow(rungs_.image(), settings_); }

std::unique_ptr<ModuleLane> ExplainModule::make_lane(Backend /*backend*/, u32 flow_capacity) {
  return std::make_unique<ExplainLane>(flow_capacity, ladder_, rungs_, settings_, lanes_.emplace_back());
}

void ExplainModule::write(std::span<LogEntry> entries) {
  for (const LogEntry& entry : entries) {
    if (entry.rule == nullptr || entry.is_candidate || entry.rule->sid != sid_ || entry.rule->gid != ladder_.gid)
      continue;
    ++alerts_by_flow_[entry.event->has_flow() ? entry.event->totals.first_packet : entry.event->stamp.number];
  }
  logs_.write(entries);
}

}  // namespace baleen
