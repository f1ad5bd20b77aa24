#include <filesystem>

#include "base/archive_reader.hpp"
#include "engine/same_result.hpp"
#include "fuzz/targets.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

// What the fuzzers have found worth keeping, and each input that once showed a fault.
FuzzTarget::Inputs corpus_of(const FuzzTarget& target) {
  const char* moved_to = std::getenv("BALEEN_CORPUS");
  const std::filesystem::path folder = moved_to != nullptr ? moved_to : BALEEN_CORPUS;
  FuzzTarget::Inputs inputs;
  for (ArchiveReader archive{folder / (target.name + ".tar.xz"), true}; archive.next_member();)
    inputs.push_back(archive.read_rest(mib).value_or(""));
  return inputs;
}

class Corpus : public testing::TestWithParam<FuzzTarget> {
 protected:
  // The reference is one lane of the CPU.
  static void expect_one_result(Backend backend) {
    const FuzzTarget& target = GetParam();
    u64 alerts = 0;
    for (Trial& trial : target.trials(corpus_of(target))) {
      std::vector<RuleText> texts;
      for (const std::string& text : trial.rule_files) texts.push_back({"fuzzed.rules", text});
      const RuleSet rules = compile_rules(texts, trial.options.rules);
      trial.options.set_lanes(1);
      const Inspection reference = inspect(rules, trial.capture, trial.options);
      trial.options.set_lanes(2);
      trial.options.engine.backend = Options{backend}.engine.backend;
      expect_same(inspect(rules, trial.capture, trial.options), reference, target.name);
      alerts += reference.alerts.size();
    }
    EXPECT_GT(alerts, 0U);
  }
};

TEST_P(Corpus, Cpu) {
  const FuzzTarget::Inputs inputs = corpus_of(GetParam());
  EXPECT_GT(inputs.size(), 20U);
  for (const std::string& input : inputs) EXPECT_NO_THROW(GetParam().check(input)) << testing::PrintToString(input);
  if (GetParam().trials) expect_one_result(Backend::cpu);
  if (GetParam().outcomes) {
    EXPECT_NE(GetParam().outcomes(inputs, Backend::cpu), "");
  }
}

TEST_P(Corpus, Gpu) {
  const FuzzTarget& target = GetParam();
  if (!target.trials && !target.outcomes) GTEST_SKIP() << "only the host parses these";
  if (!why_no_gpu().empty()) GTEST_SKIP() << why_no_gpu();
  if (target.trials) return expect_one_result(Backend::gpu);
  const FuzzTarget::Inputs inputs = corpus_of(target);
  EXPECT_TRUE(target.outcomes(inputs, Backend::gpu) == target.outcomes(inputs, Backend::cpu));
}

INSTANTIATE_TEST_SUITE_P(, Corpus, testing::ValuesIn(fuzz_targets()),
                         [](const testing::TestParamInfo<FuzzTarget>& own) {
                           std::string name = own.param.name;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace baleen::test
