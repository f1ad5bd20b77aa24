#include <gmock/gmock.h>

#include <iterator>
#include <sstream>

#include "cli/command_line.hpp"
#include "support/scratch_folder.hpp"

namespace baleen {
namespace {

class LiveCommandLine : public testing::Test {
 protected:
  Command read(const std::string& line) const {
    std::istringstream words{line + " -c " + file};
    return parse_command_line({std::istream_iterator<std::string>{words}, {}});
  }

  std::string ports(const std::string& line) const {
    std::string text;
    for (const PortSettings& port : read(line).settings.live.ports)
      text += port.name() + '>' + port.forwards_to + '*' + std::to_string(port.queues) + ' ';
    return text;
  }

  test::ScratchFolder folder;
  std::string file = folder.write("main.yaml", R"(
af-packet:
  - {interface: a, copy-mode: ips, copy-iface: b, threads: auto}
  - {interface: b, copy-mode: ips, copy-iface: a}
  - {interface: default, threads: 3, bpf-filter: tcp}
af-xdp: [{interface: x}]
)");
};

TEST_F(LiveCommandLine, TakesAnInterfacesOptionsFromItsEntryOrTheDefault) {
  EXPECT_EQ(ports("--af-packet"), "a>b*0 b>a*3 ");
  EXPECT_EQ(ports("--af-packet=b"), "b>a*3 a>b*0 ");
  EXPECT_EQ(ports("-i c -i d -i c"), "c>*3 d>*3 ");
  EXPECT_EQ(ports("--af-packet=0 --af-packet=no"), "0>*3 no>*3 ");
  EXPECT_EQ(ports("--af-xdp"), "x>*0 ");
  EXPECT_EQ(ports("--pcap=c"), "c>*0 ");
  EXPECT_EQ(ports("-q 0 -q 7"), "NFQ#0>*0 NFQ#7>*0 ");
  EXPECT_TRUE(read("--af-packet").settings.prevention.is_on);
  EXPECT_TRUE(read("--af-packet").settings.proto.http.body_inline);
  EXPECT_FALSE(read("-i c").settings.prevention.is_on);
}

TEST_F(LiveCommandLine, AFilterOnItTakesThePlaceOfTheConfiguredOne) {
  const auto filter = [&](const std::string& line) { return read(line).settings.live.ports.at(0).filter; };
  EXPECT_EQ(filter("-i c"), "tcp");
  EXPECT_EQ(filter("--af-packet not port 22"), "not port 22");
  EXPECT_EQ(filter("-i c -F " + folder.write("filter", "\xef\xbb\xbf# ours\r\nnot\r\nport 22# ssh\r\n")),
            "not port 22");
}

TEST_F(LiveCommandLine, ReadsTimesAndRates) {
  for (const char* time : {"2", "2ms", "2000us", "0.002S"})
    EXPECT_EQ(read(std::string{"-i c --max-latency "} + time).settings.live.max_latency_us, 2000U) << time;
  for (const char* rate : {"2.5G", "2500m", "2.5Gbit/s", "2500000000"})
    EXPECT_EQ(parse_command_line({"replay", "a.pcap", "-i", "c", "--rate", rate}).replay.pace.bits_per_second, 2.5e9)
        << rate;
}

TEST_F(LiveCommandLine, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"-i c -r a.pcap", "-r cannot go with live capture"},
      {"-i c -q 0", "-q cannot go with an interface"},
      {"--af-packet --af-xdp", "cannot go together"},
      {"--pcap", "no interface to listen on"},
      {"-i a -i c", "must have the same copy-mode"},
      {"-i a --set af-packet.0.copy-iface=a", "must name another interface"},
      {"-i c --set af-packet.9.threads=2", "af-packet.9 must be an entry that names its interface"},
      {"-i c --max-latency soon", "a time such as"},
      {"-i c --set af-packet.2.threads=many", "threads must be"},
      {"-i c --set af-packet.2.cluster-type=round", "cluster-type must be"},
      {"-i c --set stats.interval=0", "stats.interval must be at least 1"},
      {"-i c --set unix-command.enabled=maybe", "unix-command.enabled must be"},
      {"-q 65536", "-q: takes a number"},
      {"-q 0 --set nfq.mode=repeat", "nfq.mode must be accept"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(test::error_of([&] { read(each.first); }), testing::HasSubstr(each.second)) << each.first;
}

}  // namespace
}  // namespace baleen
