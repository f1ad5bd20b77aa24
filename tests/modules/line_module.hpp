#pragma once

#include <utility>

#include "modules/line_stages.hpp"
#include "modules/module.hpp"

namespace baleen::test {

class LineLane final : public ModuleLane {
 public:
  LineLane(Backend backend, u32 flow_capacity) : kept_{backend, flow_capacity} {}

  void inspect(Workspace& work, FlowBatch flows) override {
    updated_ = work.allocate<LineProgress>(flows.size());
    const List<Line> lines = work.open_list<Line>();
    work.for_each(flows.size(), FindLines{flows, kept_.span(), updated_, lines});
    found_ = work.close(lines);
  }

  void commit(Workspace& work, FlowBatch flows) override {
    work.for_each(flows.size(), CommitLines{flows, updated_, kept_.span()});
    if (!found_.empty()) work.download(found_, output_);
  }

  std::any take_output() override { return std::exchange(output_, {}); }

 private:
  Buffer<LineProgress> kept_;
  Span<LineProgress> updated_;
  Span<Line> found_;
  std::vector<Line> output_;
};

// The smallest module with state and streams: it lists the lines of every TCP connection.
class LineModule final : public Module {
 public:
  const std::vector<Line>& lines() const { return lines_; }
  u32 lanes() const { return lanes_; }

  u64 bytes_per_flow() const override { return sizeof(LineProgress); }

  std::unique_ptr<ModuleLane> make_lane(Backend backend, u32 flow_capacity) override {
    ++lanes_;
    return std::make_unique<LineLane>(backend, flow_capacity);
  }

  void report(std::span<std::any> outputs, Counts& /*counts*/) override {
    for (const std::any& output : outputs) {
      for (const Line& line : std::any_cast<const std::vector<Line>&>(output)) lines_.push_back(line);
    }
  }

 private:
  std::vector<Line> lines_;
  u32 lanes_ = 0;
};

}  // namespace baleen::test
