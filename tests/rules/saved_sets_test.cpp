#include "engine_test.hpp"
#include "rules/text_file.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(SavedSets);

TEST_P(SavedSets, AreReadAgainByTheNextRun) {
  const ScratchFolder folder;
  options.rules.sets.data_folder = folder.path("");
  const Traffic traffic = traffic_of({udp_frame(dns_query("abc"), to_port(53))});
  const std::string rules = rule(1, "alert dns", "dns.query; dataset:set,names,type string,state names;") +
                            rule(2, "alert dns", "dns.query; to_md5; dataset:set,sums,type md5,save sums;") +
                            rule(3, "alert ip", "ip.dst; dataset:set,hosts,type ip,state hosts;");
  EXPECT_EQ(run(rules, traffic).summary(), "1@1 2@1 3@1");
  EXPECT_EQ(run(rules, traffic).summary(), "2@1");
  EXPECT_EQ(read_file(folder.path("names"), "set"), "YWJj\n");
  EXPECT_EQ(read_file(folder.path("sums"), "set"), "900150983cd24fb0d6963f7d28e17f72\n");
  EXPECT_EQ(read_file(folder.path("hosts"), "set"), "192.0.2.1\n");
}

// The first key's base64 is a word that begins rules. The first set cannot be written, since its folder is a file.
TEST_P(SavedSets, SurviveAnyKeyAndAnotherSetsFailure) {
  const ScratchFolder folder;
  folder.write("taken", "");
  options.rules.sets.data_folder = folder.path("");
  const Traffic traffic =
      traffic_of({udp_frame(dns_query("\x76\xba\x29"), to_port(53)), udp_frame(dns_query("zzz"), to_port(53))});
  const std::string rules = rule(1, "alert dns", "dns.query; dataset:set,lost,type string,save taken/lost; noalert;") +
                            rule(2, "alert dns", "dns.query; dataset:set,names,type string,state new/names;") +
                            rule(3, "alert dns", "dns.query; to_sha1; dataset:set,sums,type sha1,state sums;");
  EXPECT_EQ(run(rules, traffic).summary(), "2@1 3@1 2@2 3@2");
  EXPECT_EQ(read_file(folder.path("new/names"), "set"), "drop\nenp6\n");
  EXPECT_EQ(run(rules, traffic).summary(), "");
}

}  // namespace
}  // namespace baleen::test
