#include <gmock/gmock.h>

#include "engine/plan.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Placement, LeavesOutCardsThatAreBrokenOrNearlyTaken) {
  const Placement placement =
      on_cards({{0, {"busy", gib}}, {1, {"large", 80 * gib}}, {2, {}, "too old"}, {3, {"fair", 48 * gib}}}, false);
  EXPECT_THAT(placement.cards, ElementsAre(1, 3));
  EXPECT_EQ(placement.detail, "large, fair");
  EXPECT_EQ(placement.available_memory, 48 * gib);
  EXPECT_THAT(placement.unused_cards, ElementsAre(HasSubstr("card 0: it has less"), "card 2: too old"));
}

TEST(Placement, UsesEveryCardThatIsNamedOrFails) {
  const Card large{0, {"large", 80 * gib}};
  EXPECT_EQ(on_cards({large, {1, {"busy", gib}}}, true).available_memory, gib);
  EXPECT_EQ(on_cards({large, large}, true).available_memory, 40 * gib);
  EXPECT_EQ(error_of([&] { on_cards({large, {2, {}, "too old"}}, true); }), "card 2: too old");
}

TEST(Placement, KeepsASensorOnTheCpuUpToSixtyMegabitsForEachThread) {
  EngineSettings settings;
  settings.threads = 4;
  EXPECT_THAT(choose_live_placement(settings, 240).detail, HasSubstr("sooner than a GPU"));
  for (const u64 megabits : {241U, 0U})
    EXPECT_THAT(choose_live_placement(settings, megabits).detail, testing::Not(HasSubstr("sooner than a GPU")));
}

TEST(Plan, GivesEachCardLanesAndFronts) {
  const Plan plan = make_plan({}, {Backend::gpu, "", 16 * gib, {4, 2, 7}}, 100 * gib, 200);
  std::vector<u32> lanes(3);
  std::vector<u32> fronts(3);
  for (u32 lane = 0; lane < plan.lanes; ++lane) ++lanes.at(plan.seat_of_lane(lane));
  for (u32 front = 0; front < plan.fronts; ++front) ++fronts.at(plan.seat_of_front(front));
  EXPECT_THAT(lanes, ElementsAre(2, 2, 2));
  EXPECT_THAT(fronts, ElementsAre(2, 2, 2));
}

TEST(Plan, LetsPiecesGrowOnAGpuUnlessSomethingLimitsThem) {
  const auto sizes = [](const EngineSettings& settings, Backend backend = Backend::gpu, u64 bytes_per_flow = 200) {
    const Plan plan = make_plan(settings, {backend, "", 80 * gib, {0}}, 8 * gib, bytes_per_flow);
    return std::pair{plan.usual_piece_size / mib, plan.piece_size / mib};
  };
  EXPECT_EQ(sizes({}), std::pair(512U, 1024U));
  EXPECT_EQ(sizes({.batch_size = 64 * mib}), std::pair(64U, 64U));
  EXPECT_EQ(sizes({.memory = 4 * gib}), std::pair(113U, 113U));
  EXPECT_EQ(sizes({.returns_frames = true}), std::pair(384U, 768U));
  EXPECT_EQ(sizes({.returns_frames = true}, Backend::gpu, 0), std::pair(512U, 512U));
  EXPECT_EQ(sizes({.threads = 2}, Backend::cpu), std::pair(2U, 2U));
}

TEST(Plan, CutsASmallCaptureIntoSeveralPiecesOnAGpu) {
  const auto usual_mib = [](u64 capture_mib) {
    return make_plan({}, {Backend::gpu, "", 80 * gib, {0}}, capture_mib * mib, 200).usual_piece_size / mib;
  };
  EXPECT_EQ(usual_mib(5), 5);
  EXPECT_EQ(usual_mib(24), 8);
  EXPECT_EQ(usual_mib(60), 10);
  EXPECT_EQ(usual_mib(400), 64);
  EXPECT_EQ(usual_mib(800), 100);
}

}  // namespace
}  // namespace baleen::test
