#include <gmock/gmock.h>

#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(RecordIndex);

const std::string every_datagram = rule(1, "alert udp", "dsize:>0;");

// Some payloads are captures themselves, whose records a tile that starts inside them takes for real.
Traffic datagrams(u32 count) {
  const std::string decoy = pcap(traffic_of(std::vector(12, udp_frame("decoy"))));
  PcapngWriter decoy_ng;
  decoy_ng.start_section(false);
  decoy_ng.add_interface(1, false);
  for (u32 i = 0; i < 12; ++i) decoy_ng.add_packet(0, {udp_frame("decoy"), Traffic::start_us});

  Random random{1};
  Traffic traffic;
  for (u32 i = 0; i < count; ++i) {
    const std::string plain = random.bytes(random.between(1, random.one_in(20) ? 9000 : 200));
    traffic.add(udp_frame(random.pick({plain, plain, decoy, "xx" + decoy_ng.bytes()}), to_port(1000 + i)));
  }
  return traffic;
}

std::string pcapng_of_many_parts(const Traffic& traffic) {
  constexpr u16 raw_ip = 101;
  PcapngWriter file;
  for (u32 i = 0; i < traffic.frames.size(); ++i) {
    if (i % 50 == 0) {
      file.start_section(i % 100 != 0);
      file.add_interface(raw_ip, false);
      file.add_interface(1, false);
    }
    if (i % 50 == 20) file.add_interface(1, true);
    if (i % 7 == 0) file.add_block(i % 2 == 0 ? 5 : 0xbad, std::string(i == 70 ? 20'000 : i, '\x06'));
    file.add_packet(i % 50 >= 20 && i % 2 == 0 ? 2 : 1, traffic.frames[i]);
  }
  return file.bytes();
}

TEST_P(RecordIndex, EveryFormatAndTilingGivesTheSamePackets) {
  const Traffic traffic = datagrams(120);
  options.output.eve.front().packet = true;
  const Inspection reference = run(every_datagram, traffic);
  ASSERT_EQ(reference.alerts.size(), traffic.frames.size());
  EXPECT_THAT(reference.eve, testing::HasSubstr(":20.001000"));

  const std::pair<const char*, std::string> files[] = {
      {"pcap", pcap(traffic)},
      {"big-endian pcap", pcap(traffic, {.big_endian = true})},
      {"pcap in nanoseconds", pcap(traffic, {.nanoseconds = true})},
      {"pcapng", pcapng_of_many_parts(traffic)},
  };
  const struct {
    u32 tile_size;
    u32 batch_size;
  } tilings[] = {{64, 0}, {256, 4 * kib}, {1024, 0}};
  for (const auto& [name, file] : files) {
    for (const auto& tiling : tilings) {
      options.engine.batch_size = tiling.batch_size;
      options.engine.checksums = ChecksumPolicy::validate;
      options.alter_plan = [&](Plan& plan) {
        plan.index_tile_size = tiling.tile_size;
        plan.batch_packets = 33;
      };
      const Inspection seen = inspect(every_datagram, file, options);
      EXPECT_TRUE(seen.eve == reference.eve) << name << " in tiles of " << tiling.tile_size << ": " << seen.summary();
      EXPECT_EQ(seen.counts.values, reference.counts.values) << name << " in tiles of " << tiling.tile_size;
    }
  }
}

TEST_P(RecordIndex, EachInterfaceHasItsOwnLinkType) {
  const std::string ethernet = udp_frame("x");
  PcapngWriter file;
  file.start_section(false);
  for (const u16 link_type : {1, 101, 113, 0, 147}) file.add_interface(link_type, false);
  file.add_simple_packet(ethernet);
  file.add_packet(1, {ethernet.substr(14), 0});
  file.add_packet(2, {hex("0000") + ethernet, 0});
  file.add_packet(3, {hex("02000000") + ethernet.substr(14), 0});
  file.add_packet(4, {ethernet, 0});
  const Inspection seen = inspect(every_datagram, file.bytes(), options);
  EXPECT_EQ(seen.summary(), "1@1 1@2 1@3 1@4");
  EXPECT_EQ(seen.skipped(), "link_type_unknown=1");
}

TEST_P(RecordIndex, FilesMayBeJoinedEndToEnd) {
  const Traffic traffic = datagrams(10);
  const std::string plain = pcap(traffic);
  const std::string joined = plain + plain + pcap(traffic, {.big_endian = true, .nanoseconds = true}) +
                             pcapng_of_many_parts(traffic) + pcap(traffic, {.nanoseconds = true});
  options.engine.batch_size = 4 * kib;
  const Inspection seen = inspect(every_datagram, joined, options);
  EXPECT_EQ(seen.alerts.size(), 50);
  EXPECT_EQ(seen.skipped(), "");
  EXPECT_EQ(seen.fault, std::nullopt);
}

TEST_P(RecordIndex, KeepsWhatComesBeforeTheDamage) {
  const Traffic two = traffic_of({udp_frame("one"), udp_frame("two")});
  const std::string whole = pcap(two);
  constexpr u32 second = 24 + 16 + 45;
  PcapngWriter writer;
  writer.start_section(false);
  writer.add_interface(1, false);
  writer.add_packet(0, two.frames[0]);
  const size_t second_block = writer.bytes().size();
  writer.add_packet(0, two.frames[1]);
  const std::string& ng = writer.bytes();
  const std::string overlong = patched(whole, second + 8, hex("ffffff7f"));

  // clang-format off
  const struct { const char* name; std::string file; u32 packets; u32 cut; const char* fault; } cases[] = {
      {"no packets",            whole.substr(0, 24),                            0, 0,  "none"},
      {"cut in a header",       whole.substr(0, second + 5),                    1, 5,  "none"},
      {"cut in a frame",        whole.substr(0, second + 30),                   1, 30, "none"},
      {"cut block",             ng.substr(0, second_block + 40),                1, 40, "none"},
      {"empty",                 "",                                             0, 0,  "too short"},
      {"cut file header",       whole.substr(0, 20),                            0, 0,  "too short"},
      {"text",                  "this is no capture, but it is long enough",    0, 0,  "not a pcap"},
      {"torn last block",       overlong,                                       1, 61, "none"},
      {"huge record",           overlong + std::string(4 * kib, 'x'),           1, 0,  "byte 85 is corrupt"},
      {"odd block size",        patched(ng, second_block + 4, hex("51")),       1, 0,  "corrupt"},
      {"block sizes differ",    patched(ng, ng.size() - 4, hex("10")),          1, 0,  "corrupt"},
      {"no such interface",     patched(ng, second_block + 8, hex("01")),       1, 0,  "corrupt"},
      {"frame exceeds block",   patched(ng, second_block + 20, hex("ff")),      1, 0,  "corrupt"},
      {"no byte-order mark",    patched(ng, 8, "what"),                         0, 0,  "byte-order"},
  };
  // clang-format on
  for (const auto& c : cases) {
    const Inspection seen = inspect(every_datagram, c.file, options);
    EXPECT_EQ(seen.alerts.size(), c.packets) << c.name;
    EXPECT_EQ(seen.counts[Counter::capture_cut], c.cut) << c.name;
    EXPECT_THAT(seen.fault.value_or("none"), testing::HasSubstr(c.fault)) << c.name;
  }
}

}  // namespace
}  // namespace baleen::test
