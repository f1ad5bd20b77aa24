#include <gmock/gmock.h>

#include "cli/command_line.hpp"

#include <iterator>
#include <sstream>

#include "support/scratch_folder.hpp"

namespace baleen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Command parse(const std::string& line) {
  std::istringstream words{line};
  return parse_command_line({std::istream_iterator<std::string>{words}, {}});
}

TEST(CommandLine, AcceptsEverySpellingOfGetopt) {
  for (const char* line : {"-r a.pcap -l logs -k none -v -v -v --runmode single --set stream.midstream=yes",
                           "-ra.pcap -llogs -knone -vvv --runmode=single --set=stream.midstream=yes",
                           "-l old -vvvr a.pcap -l logs -k none --run=single --se stream.midstream=yes --no-random"}) {
    SCOPED_TRACE(line);
    const Command command = parse(line);
    EXPECT_EQ(command.kind, Command::Kind::inspect);
    EXPECT_EQ(command.captures, std::vector<std::filesystem::path>{"a.pcap"});
    EXPECT_EQ(command.verbosity, 3U);
    EXPECT_EQ(command.settings.output.folder, "logs");
    EXPECT_EQ(command.settings.engine.checksums, ChecksumPolicy::ignore);
    EXPECT_EQ(command.settings.engine.threads, 1U);
    EXPECT_TRUE(command.settings.engine.flow.midstream);
  }
}

TEST(CommandLine, ReadsBaleensOwnFlags) {
  const Command command =
      parse("-T --backend gpu --threads 5 --runmode single --gpu-lanes 3 --batch-size 64K --gpu-memory 4G --profile");
  const EngineSettings& engine = command.settings.engine;
  EXPECT_EQ(command.kind, Command::Kind::test_configuration);
  EXPECT_EQ(command.gpu_memory, 4 * gib);
  EXPECT_EQ(engine.backend, BackendChoice::gpu);
  EXPECT_EQ(engine.threads, 5U);
  EXPECT_EQ(engine.gpu_lanes, 3U);
  EXPECT_EQ(engine.batch_size, 64 * kib);
  EXPECT_TRUE(engine.profile);
  EXPECT_TRUE(engine.gpus.empty());
  EXPECT_EQ(parse("-T --gpus 2,0,0").settings.engine.gpus, (std::vector<u32>{2, 0, 0}));
}

TEST(CommandLine, SimulatingPreventionInspectsAtOnce) {
  const Settings settings = parse("-T --simulate-ips").settings;
  EXPECT_TRUE(settings.prevention.is_on && settings.proto.http.body_inline);
  EXPECT_EQ(settings.engine.flow.release, Release::immediate);
}

TEST(CommandLine, RuleFlagsAddToOrReplaceTheConfiguredFiles) {
  const std::string configured = "-T --set default-rule-path=/rules --set rule-files.0=a ";
  EXPECT_THAT(parse(configured + "-s b -s c").settings.rules.files, ElementsAre("/rules/a", "b", "c"));
  EXPECT_THAT(parse(configured + "-S b").settings.rules.files, ElementsAre("b"));
}

TEST(CommandLine, OutputsKeepTheirStockPositionsWithoutAFile) {
  const OutputSettings output = parse("-T --set outputs.1.eve-log.enabled=no").settings.output;
  EXPECT_TRUE(output.eve.empty());
  EXPECT_EQ(output.fast.size(), 1U);
}

TEST(CommandLine, ACapturesLogsStayOutOfTheConfiguredFolder) {
  const test::ScratchFolder folder;
  const std::string file = "-c " + folder.write("main.yaml", "default-log-dir: /sensor");
  EXPECT_EQ(parse(file + " -T").settings.output.folder, "/sensor");
  EXPECT_EQ(parse(file + " -r a").settings.output.folder, ".");
  EXPECT_EQ(parse(file + " -r a --set default-log-dir=mine").settings.output.folder, "mine");
}

TEST(CommandLine, PrintsHelpAndSuricatasVersionFirst) {
  EXPECT_EQ(parse("-h").kind, Command::Kind::print_text);
  EXPECT_THAT(parse("--help").text, HasSubstr("--batch-size"));
  EXPECT_THAT(parse("-V").text, testing::MatchesRegex("[^0-9]*8\\.0 .*Baleen " BALEEN_VERSION "\n"));
}

TEST(CommandLine, NamesWhatIsWrong) {
  const struct {
    const char* line;
    const char* message;
  } cases[] = {
      {"", "no capture to read"},
      {"-r", "-r"},
      {"-T --dpdk", "unknown argument --dpdk"},
      {"-T -S a b", "unknown argument b"},
      {"--backend cpu filter -r a udp", "a command comes first, as in `baleen filter"},
      {"clasify -r a", "unknown argument clasify: it is no command"},
      {"-r a -S b /dev/null", "this flag takes one path"},
      {"-r a --shard 4/4", "--shard: takes I/N with I from 0"},
      {"-r a --shard 0/1000001", "--shard: takes at most 1000000 shards"},
      {"-r a --shard 1", "--shard: takes I/N"},
      {"-i lo --resume", "--resume is for detection alone"},
      {"merge a", "-l is required"},
      {"-T --gpu 1", "unknown argument --gpu"},
      {"-T -k some", "-k: some"},
      {"-T --backend tpu", "--backend: tpu"},
      {"-T --threads 0", "--threads: takes a number from 1 to 255, not '0'"},
      {"-T --gpus 0,", "--gpus: takes all, or card numbers such as 0,2, not '0,'"},
      {"-T --gpus -1", "--gpus"},
      {"-T --batch-size 1", "--batch-size: takes a size from 4K to 1G"},
      {"-T --gpu-memory lots", "--gpu-memory: takes a size"},
      {"-T --set stream", "--set takes KEY=VALUE"},
      {"-T --set stream.midstream=2", "--set: stream.midstream must be yes or no"},
      {"-T --set classification-file=/gone", "classification-file must be a readable file"},
      {"-T -c /gone.yaml", "/gone.yaml: No such file or directory"},
      {"-T --include /gone.yaml", "/gone.yaml: No such file or directory"},
  };
  for (const auto& c : cases) EXPECT_THAT(test::error_of([&] { parse(c.line); }), HasSubstr(c.message)) << c.line;
}

}  // namespace
}  // namespace baleen
