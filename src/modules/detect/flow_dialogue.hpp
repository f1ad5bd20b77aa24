#pragma once

#include "modules/detect/stream_walk.hpp"
#include "proto/dialogue_runner.hpp"

namespace baleen {

// Joins the walk through one flow to the runner of its dialogue.
class FlowDialogue {
 public:
  static constexpr bool are_run = true;

  struct Outcome {
    u64 boundary = 0;
    bool hands_on = false;
    bool starts_encryption = false;
  };

  // `saved` is the memo from the slice before, if the flow is still what it was then.
  BALEEN_HD FlowDialogue(const ProtoSettings& settings, const FlowWork& flow, Bytes saved, Heap heap,
                         List<Expectation> announced, Expectations expected, Tally tally, Helpers helpers)
      : runner_{settings, flow, heap, announced, tally, helpers}, flow_{flow}, saved_{saved}, expected_{expected} {}

  // The protocol that was announced for the flow, or else unknown.
  BALEEN_HD AppProtocol expected_at(const Step& step) {
    announcement_ = expected_.find(*flow_.key, step);
    return announcement_ == nullptr ? AppProtocol::unknown : announcement_->protocol;
  }

  BALEEN_HD bool is_at_rest(AppIdentity& identity, const StreamProgress& progress) {
    prepare(identity);
    return runner_.is_at_rest() && !(progress.sides[0].finished && progress.sides[1].finished && runner_.has_open());
  }

  // Takes the step's own side up to `end`, after which `missing` bytes never came. Messages are made like `model`.
  BALEEN_HD BALEEN_OUTLINE Outcome add_segment(Unit model, AppIdentity& identity, StreamProgress& progress, u64 end,
                                               u32 missing, UnitPlaces& units) {
    const Step& step = *model.step;
    const u32 side = model.to_server ? 0 : 1;
    SideProgress& own = progress.sides[step.side];
    SideProgress& peer = progress.sides[1 - step.side];
    const bool had_finished = own.finished && peer.finished;
    prepare(identity);
    runner_.enter(step, side, &flow_.streams[step.side], &flow_.streams[1 - step.side]);
    // What the peer had acknowledged came before what this packet acknowledges. Inline, only this side has news.
    runner_.read_stream(side, own.parsed, end);
    if (missing != 0) runner_.cross_gap(own.parsed, end, missing);
    if (missing == 0) runner_.read_stream(1 - side, peer.parsed, step.peer_acknowledged);
    if (missing == 0 && step.stream_ends && !own.finished && !runner_.is_handing_on()) {
      own.finished = true;
      runner_.finish(own.parsed, end, !step.closing || step.is_at_depth);
    }
    const bool ends_flow = missing == 0 && step.packet == nullptr && step.side == 1;
    if (ends_flow || had_finished || runner_.is_handing_on()) runner_.close_transactions();
    send(model, own.parsed, units);
    const Outcome outcome{runner_.take_boundary(), runner_.has_handed_on(), runner_.starts_encryption()};
    if (runner_.is_over() || ends_flow) identity.course = AppIdentity::Course::over;
    return outcome;
  }

  BALEEN_HD BALEEN_OUTLINE void add_datagram(const Unit& model, AppIdentity& identity, UnitPlaces& units) {
    prepare(identity);
    runner_.enter(*model.step, model.to_server ? 0 : 1, nullptr, nullptr);
    runner_.read_datagram(model.stream);
    send(model, 0, units);
    if (runner_.is_over()) identity.course = AppIdentity::Course::over;
  }

  // Gives what is to be remembered, and has the streams keep what that refers to.
  BALEEN_HD Bytes leave(AppIdentity identity) {
    if (!identity.has_dialogue() || identity.course == AppIdentity::Course::fresh) return {};
    prepare(identity);
    for (u32 side = 0; side < 2 && flow_.streams != nullptr; ++side)
      runner_.keep_bodies(identity.to_server(side) ? 0 : 1, flow_.streams[side]);
    return runner_.save();
  }

 private:
  BALEEN_HD void prepare(AppIdentity& identity) {
    if (identity.course == AppIdentity::Course::fresh) {
      const bool was_announced = announcement_ != nullptr && announcement_->protocol == identity.protocol;
      runner_.start(identity.protocol, was_announced ? announcement_ : nullptr);
    } else if (!is_prepared_) {
      runner_.resume(identity.protocol, saved_);
    }
    identity.course = AppIdentity::Course::going;
    is_prepared_ = true;
  }

  BALEEN_HD void send(Unit unit, u64 position, UnitPlaces& units) {
    for (const Outgoing* each = runner_.take_messages(position); each != nullptr; each = each->next) {
      unit.message = each->message;
      unit.body = each->body;
      units.push(unit);
    }
  }

  DialogueRunner runner_;
  const FlowWork& flow_;
  Bytes saved_;
  Expectations expected_;
  const Expectation* announcement_ = nullptr;
  bool is_prepared_ = false;
};

}  // namespace baleen
