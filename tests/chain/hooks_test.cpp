#include <gmock/gmock.h>

#include "chain/chain_harness.hpp"
#include "modules/chain/relocation.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Hooks);

const std::string arp_frame = std::string(12, '\x02') + "\x08\x06" + std::string(28, '\0');

std::string in_vxlan(const std::string& inner) {
  return udp_frame(std::string{"\x08\0\0\0\0\0\1\0", 8} + inner, {"10.9.9.1", "10.9.9.2", 5000, 4789});
}

Traffic datagrams(const std::vector<std::string>& payloads) {
  Traffic traffic;
  for (const std::string& payload : payloads) traffic.add(udp_frame(payload));
  return traffic;
}

TEST_P(Hooks, FollowTheLayersOfEachFrame) {
  Traffic traffic = traffic_of({arp_frame, udp_frame("hi"), frame({}, tcp({}, {"S"})), frame({}, icmp({}, 8, 0, ""))});
  for (const std::string& part : fragments({}, udp({}, "in pieces"), 16)) traffic.add(part);
  const ChainOutcome seen = run_chain({"frames"}, traffic, options);
  EXPECT_EQ(seen.notes(), "1:frame 2:frame 2:ip 2:udp=hi 3:frame 3:ip 3:tcp 4:frame 4:ip 5:frame 5:ip 6:frame 6:ip");
  EXPECT_EQ(seen.frames(), frames_of(traffic));
  EXPECT_EQ(seen.detected.counts[Counter::flows], 0U);
}

TEST_P(Hooks, WithAFlowAlsoSeeDatagramsAndWhatTunnelsCarry) {
  Traffic traffic = traffic_of(fragments({}, udp({}, "in pieces"), 16));
  traffic.add(in_vxlan(udp_frame("inner")));
  const ChainOutcome seen = run_chain({"flows"}, traffic, options);
  EXPECT_THAT(seen.notes(), testing::StartsWith("2:udp=in pieces 3:udp=inner 3:udp="));
  EXPECT_EQ(seen.frames(), frames_of(traffic));
}

TEST_P(Hooks, GetStreamsInOrderWithTheirGaps) {
  const Traffic traffic = diagram({"open", "> A 4 1 def", "> A 1 1 abc", "< A 1 7 ok", "> A 1 3 abc", "> A 10 3 jkl",
                                   "< A 3 13", "> A 13 3 m", "> A 20 3 late"});
  EXPECT_EQ(run_chain({"flows"}, traffic, options).notes(), "5:>0=abcdef 6:<0=ok 10:>9!jklm end:>19!late end:had11");
}

TEST_P(Hooks, StartAfreshWithEachFlowOfAKey) {
  Traffic traffic = conversation({"one"});
  traffic.wait(1000);
  Connection{traffic, {}, 70000, 90000}.open().send(from_client, "two");
  for (const u32 batch_size : {4 * kib, 0U}) {
    options.engine.batch_size = batch_size;
    EXPECT_THAT(run_chain({"flows"}, traffic, options).notes(),
                testing::MatchesRegex("4:>0=one end:had8 12:>0=two end:had5"));
  }
}

TEST_P(Hooks, OfASettledFlowSeeEachPacketButNoMoreOfItsStreams) {
  Traffic traffic;
  std::string wanted;
  for (const std::string first : {"one", "two"}) {
    const size_t before = traffic.frames.size();
    Connection{traffic, {}, first == "one" ? 1000U : 70'000U}
        .open()
        .send(from_client, first)
        .send(from_server, std::string(100, 'x'), 1);
    for (u32 i = 0; i < 100; ++i) wanted += std::to_string(before + 6 + 2 * i) + ':' + first + ' ';
    wanted += "end:" + first + ". ";
    traffic.wait(1000);
    for (u32 i = 0; i < 2; ++i) traffic.add(udp_frame("the clock moves on"));
  }
  for (const u32 batch_size : {4 * kib, 0U}) {
    options.engine.batch_size = batch_size;
    std::string notes = run_chain({"settler"}, traffic, options).notes() + ' ';
    for (size_t at = 0; (at = notes.find("end:. ")) != std::string::npos;) notes.erase(at, 6);
    EXPECT_EQ(notes, wanted);
  }
}

TEST_P(Hooks, DropSkipDumpAndCallBack) {
  const ChainOutcome seen = run_chain({"puppet,flows"}, datagrams({"Drop", "Skip", "Host", "Write", "plain"}), options);
  EXPECT_EQ(seen.notes(), "3:udp=Host 4:udp=Write 5:udp=plain end:had3");
  EXPECT_EQ(seen.frames(), frames_of(datagrams({"Skip", "Host", "Write", "plain"})));
  EXPECT_EQ(seen.dumped, std::vector<u64>{4});
  EXPECT_EQ(seen.closing_text, "last=5 4=3 5=2 host3 ");
}

TEST_P(Hooks, BytesOfAPacketThatWasKeptFromAModuleAreAGapToIt) {
  const Traffic traffic = diagram({"open", "> A 1 1 abc", "> A 4 1 Drop", "> A 8 1 xyz"});
  EXPECT_EQ(run_chain({"none|flows,puppet,flows"}, traffic, options).notes(), "4:>0=abc 6:>7!xyz end:had5");
}

TEST_P(Hooks, TheClassKeyChoosesTheNextModule) {
  const Traffic traffic = datagrams({"0", "1", "2", "9"});
  for (const Scheduling scheduling : {Scheduling::off, Scheduling::bins, Scheduling::sort}) {
    EXPECT_EQ(run_chain({"puppet, frames | none | flows", {}, "", scheduling}, traffic, options).notes(),
              "1:frame 1:ip 1:udp=0 3:udp=2 4:udp=9 end:had2");
  }
}

TEST_P(Hooks, RewritingGivesTheFrameThatASenderWouldMake) {
  Route with_extensions = ipv6_route();
  with_extensions.ipv6_extensions = {0, 60};
  for (const Route& route : {Route{}, Route{.vlans = {5}, .ipv4_options = "\1\1\1\1"}, ipv6_route(), with_extensions}) {
    Route moved = route;
    moved.source.back() = '7';
    Traffic sent;
    std::vector<std::string> wanted;
    for (const auto& [before, after, new_route] :
         {std::tuple{"Grow", "ggggggggg", route}, {"Cut in half", "Cut i", route}, {"Address", "Address", moved}}) {
      const auto carriers = [](const Route& by, const char* payload) {
        return std::vector{udp_frame(payload, by), frame(by, tcp(by, {"A", 5, 6}, payload)),
                           frame(by, icmp(by, 128, 0, payload))};
      };
      for (const std::string& bytes : carriers(route, before)) sent.add(bytes + "pad");
      for (const std::string& bytes : carriers(new_route, after)) wanted.push_back(bytes + "pad");
    }
    EXPECT_EQ(run_chain({"puppet"}, sent, options).frames(), wanted) << route.source;
  }
}

TEST_P(Hooks, ARewriteThatOutgrowsItsLengthFieldIsRefusedAndCounted) {
  const Traffic traffic = datagrams({std::string(40'000, 'G')});
  const ChainOutcome seen = run_chain({"puppet"}, traffic, options);
  EXPECT_EQ(seen.frames(), frames_of(traffic));
  EXPECT_EQ(seen.detected.skipped(), "rewrite_refused=1");
}

TEST_P(Hooks, LaterModulesSeeWhatWasRewritten) {
  EXPECT_EQ(run_chain({"puppet,flows"}, datagrams({"Grow"}), options).notes(), "1:udp=ggggggggg end:had1");
}

TEST_P(Hooks, AFullTableCountsWhatItRefuses) {
  const ChainOutcome seen = run_chain({"puppet", {{"puppet.capacity", "1"}}}, datagrams({"a", "bb", "ccc"}), options);
  EXPECT_GE(seen.detected.counts[Counter::table_full], 3U);
  EXPECT_EQ(std::ranges::count(seen.closing_text, '='), 1);
}

TEST_P(Hooks, AndTheHostShareWhatIsPlacedAndTheTables) {
  const ChainOutcome seen = run_chain({"relay"}, datagrams({"a", "b"}), options);
  EXPECT_EQ(seen.notes(), "1:seaa42 2:seaa42");
  EXPECT_EQ(seen.closing_text, "sea 22 0 100000");
}

TEST(Relocation, MovesPointersIntoABlockAndNoOtherWord) {
  const Memory block{Backend::cpu, 100};
  const Memory copy{Backend::cpu, 100};
  const auto from = reinterpret_cast<u64>(block.data());
  const auto to = reinterpret_cast<u64>(copy.data());
  std::array<u64, 5> words{0, from - 1, from, from + 99, from + 100};
  chain::Relocation relocation;
  relocation.add(block, copy);
  relocation.apply({reinterpret_cast<u8*>(words.data()), sizeof words});
  EXPECT_THAT(words, testing::ElementsAre(0, from - 1, to, to + 99, from + 100));
}

TEST(Chains, ThatCannotRunAreRefusedWithTheCause) {
  const std::pair<ChainTrial, const char*> cases[] = {
      {{"frames,nonesuch"}, "'nonesuch', but the modules are detect, filter"},
      {{"frames,,flows"}, "names ''"},
      {{"detect,detect"}, "only once"},
      {{"flows,decrypt,detect"}, "detect would not see what decrypt rewrites"},
      {{"puppet", {{"puppet.capasity", "5"}}}, "has the option puppet.capasity"},
      {{"puppet", {{"puppet.capacity", "5x"}}}, "puppet.capacity takes a number"},
      {{"firewall"}, "firewall needs --firewall-rules"},
  };
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { run_chain(refused.first, {}, Options{}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(refused.second)));
  }
}

}  // namespace
}  // namespace baleen::test
