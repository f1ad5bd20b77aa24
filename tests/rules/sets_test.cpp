#include <gmock/gmock.h>

#include "engine_test.hpp"
#include "modules/detect/evaluation.hpp"
#include "rules/rule_set.hpp"
#include "rules/sets/address_map_builder.hpp"
#include "rules/sets/key_set_builder.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Sets : public EngineTest {
 protected:
  Sets() { options.rules.sets.data_folder = folder.path(""); }

  RuleSet compiled(const std::string& rules) const { return compile_rules({{"my.rules", rules}}, options.rules); }

  ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Sets, testing::Values(Backend::cpu, Backend::gpu), backend_name);

Traffic lookups_of(const std::vector<std::string>& names, Route route = {}) {
  route.destination_port = 53;
  Traffic traffic;
  for (const std::string& name : names) traffic.add(udp_frame(dns_query(name), route));
  return traffic;
}

// A MaxMind database in which 0.0.0.0/1 is in NL, 128.0.0.0/2 is nowhere, and 192.0.0.0/2 is in DE.
std::string country_database() {
  const auto text = [](const std::string& value) { return static_cast<char>(0x40 + value.size()) + value; };
  const auto record = [&](const std::string& code) {
    return hex("e1") + text("country") + hex("e1") + text("iso_code") + text(code);
  };
  return hex("000012 000001 000002 000028") + std::string(16, '\0') + record("NL") + record("DE") + hex("abcdef") +
         "MaxMind.com" + hex("e9") + text("node_count") + hex("c102") + text("record_size") + hex("a118") +
         text("ip_version") + hex("a104") + text("database_type") + text("test") + text("languages") + hex("0004") +
         text("binary_format_major_version") + hex("a102") + text("binary_format_minor_version") + hex("a0") +
         text("build_epoch") + hex("010201") + text("description") + hex("e0");
}

// clang-format off
TEST_P(Sets, DatasetsOfNames) {
  folder.write("names", "\xef\xbb\xbfYS50ZXN0\r\n\r\n  LmIudGVzdA==  \r\n");  // a.test and .b.test
  folder.write("digests", "900150983CD24FB0D6963F7D28E17F72");               // of abc
  folder.write("rated", "YS50ZXN0,200\nYWJj, 7\n");
  options.rules.sets.datasets["declared"] = {{"type", "string"}, {"state", "names"}};
  expect_alerts(lookups_of({"a.test", "x.a.test", "b.test", "x.y.b.test", "abc"}), "alert dns", {
      {1, "dns.query; dataset:isset,names,type string,load names,memcap 1mb;"},
      {4, "dns.query; dataset:isnotset,names;"},
      {2, "dns.query; dataset:isset,names,match subdomain;"},
      {2, "dns.query; dotprefix; dataset:isset,names,match subdomain;"},
      {1, "dns.query; dataset:isset,declared;"},
      {1, "dns.query; to_md5; dataset:isset,digests,type md5,load digests;"},
      {0, "dns.query; dataset:isset,digests;"},
      {5, "dns.query; dataset:isnotset,fresh,type sha256,state not-there-yet;"},
      {1, "dns.query; datarep:rated,>,7,type string,load rated;"},
      {1, "dns.query; datarep:rated,<,200;"},
      {0, "dns.query; datarep:rated,<,0;"},
      {1, "dns.query; datarep:rated,==,7;"},
  });
}

TEST_P(Sets, DatasetsOfAddresses) {
  folder.write("mixed", "::ffff:10.0.0.1\n2001:db8:1::2\n");
  folder.write("four", "192.0.2.1\n");
  Traffic traffic = lookups_of({"a.test", "b.test"});
  traffic.add(udp_frame("x", ipv6_route()));
  expect_alerts(traffic, "alert ip", {
      {2, "ip.src; dataset:isset,mixed,type ip,load mixed;"},
      {1, "ip.dst; dataset:isset,mixed;"},
      {1, "ip.dst; dataset:isnotset,four,type ipv4,load four;"},
      {1, R"(dns.query; content:"b.test"; ip.dst; dataset:isset,four;)"},
      {1, R"(content:"x"; ip.dst; dataset:isset,mixed;)"},
  });
}

TEST_P(Sets, ReputationsGoByTheSmallestNetwork) {
  options.rules.sets.reputation_categories = folder.write("categories", "1,Bad,Bad hosts\r\n2,Other,Others\r\n");
  options.rules.sets.reputation_files = {
      folder.write("hosts", "ip,category,score\n10.0.0.1,1,100\n10.0.0.0/8,1,0\n2001:db8::/32,2,9\nnonsense\n")};
  const Traffic traffic = traffic_of({udp_frame("a"), udp_frame("a"), udp_frame("b", {"10.0.0.2", "10.0.0.1"}),
                                      udp_frame("c", ipv6_route())});
  expect_alerts(traffic, "alert ip", {
      {1, "iprep:src,Bad,>,99;"},      {2, "iprep:src,Bad,>,99; dsize:1;"},  {1, "iprep:src,Bad,=,0;"},
      {2, "iprep:any,Bad,=,100;"},     {1, "iprep:both,Bad,isset;"},         {2, "iprep:dst,Bad,isnotset;"},
      {1, "iprep:both,Other,<=,9;"},   {0, "iprep:dst,Other,!=,9;"},
  });
  EXPECT_THAT(compiled(rule(1, "alert ip", "iprep:src,Bad,isset;")).notices, ElementsAre(HasSubstr("hosts:5")));
}

TEST_P(Sets, Countries) {
  options.rules.sets.geoip_database = folder.write("countries", country_database());
  const Traffic traffic = traffic_of({udp_frame("a"), udp_frame("b", {"130.0.0.1", "255.0.0.1"}),
                                      udp_frame("c", ipv6_route())});
  expect_alerts(traffic, "alert ip", {
      {1, "geoip:src,NL;"},  {2, "geoip:dst,de;"},    {2, "geoip:DE;"},       {0, "geoip:both,DE;"},
      {1, "geoip:both,DE,NL;"},  {1, "geoip:src,!DE,FR;"},  {0, "geoip:dst,!DE;"},
  });
}

TEST_P(Sets, BadFilesAndOptionsAreNamed) {
  folder.write("garbled", "YQ==\nY!==\n");
  folder.write("mixed", "YQ==\nYg==,1\n");
  folder.write("high", "YQ==,65536\n");
  folder.write("six", "::1\n");
  options.rules.sets.geoip_database = folder.path("six");
  const std::pair<const char*, const char*> cases[] = {
      {"dataset:isset,a,type string,load garbled;",  "garbled:2: 'Y!==' is not base64"},
      {"dataset:isset,a,type string,load mixed;",    "mixed:2"},
      {"datarep:a,>,1,type string,load high;",       "65536"},
      {"dataset:isset,a,type md5,load six;",         "32 hexadecimal"},
      {"dataset:isset,a,type ipv4,load six;",        "not an IPv4"},
      {"dataset:isset,a,type ip,load missing;",      "missing"},
      {"dataset:isset,a;",                           "type"},
      {"dataset:isset,a,type ip,state ../six;",      "outside"},
      {"dataset:isset,a,type ip,match subdomain;",   "string"},
      {"dataset:isset,a,type ip; dataset:isset,a,type md5;", "defined without"},
      {"dataset:isset,a,type ip,load six,format json,value_key a,context_key a;", "not JSON"},
      {"bsize:1; iprep:src,Bad,isset;",              "reputation-categories-file"},
      {"bsize:1; geoip:NL;",                         "GeoIP database"},
  };
  for (const auto& [keywords, cause] : cases) {
    EXPECT_THAT(compiled(rule(1, "alert dns", std::string{"dns.query; "} + keywords)).skipped,
                ElementsAre(testing::FieldsAre("my.rules", 1, 1, true, HasSubstr(cause))));
  }
}
// clang-format on

TEST_P(Sets, JsonEntriesKeepTheirContext) {
  folder.write("feed", R"({"all": {"items": [{"ioc": {"name": "a.test"}, "n": 1}, {"n": 2},
                                             {"ioc": {"name": "a.test"}, "n": 3}, {"ioc": {"name": "b.test"}, "n": 4}]}})");
  const RuleSet rules = compiled(rule(1, "alert dns",
                                      "dns.query; dataset:isset,feed,type string,load feed,format json,"
                                      "array_key all.items,value_key ioc.name,context_key threat,remove_key;"));
  EXPECT_EQ(inspect(rules, pcap(lookups_of({"b.test", "c.test"})), options).summary(), "1@1");
  EXPECT_THAT(rules.notices, ElementsAre(HasSubstr("1 entries have no string at 'ioc.name'")));

  const Image image{rules.bytes.data()};
  const Rule& only = image[rules.layout.rules][0];
  const Text name{literal<"b.test">().data(), nullptr, 6, image[only.clauses][0].view, 0, 6};
  const AlertContext& context = rules.infos.at(0).contexts.at(0);
  std::vector<std::string> found;
  Evaluation::for_each_context(image, only, {.texts = &name},
                               [&](u32 entry) { found.push_back(context.entries->at(entry)); });
  EXPECT_EQ(context.key, "threat");
  EXPECT_THAT(found, ElementsAre(R"({"ioc":{},"n":4})"));
}

TEST(KeySet, HoldsManyKeysAndNoOthers) {
  constexpr u32 count = 100'000;
  KeySetBuilder builder;
  for (u32 i = 0; i < count; ++i) ASSERT_TRUE(builder.add(std::to_string(2 * i)));
  EXPECT_FALSE(builder.add("0"));
  ImageBuilder image;
  const KeySet keys = builder.write(image);
  for (u32 i = 0; i < 2 * count; ++i)
    ASSERT_EQ(keys.find(image.image(), bytes_of(std::to_string(i))), i % 2 == 0 ? i / 2 : KeySet::none);
}

TEST(AddressMap, AgreesWithATableOfEveryAddress) {
  constexpr u32 first = 0xffffff00;
  for (u32 seed = 0; seed < 200; ++seed) {
    AddressMapBuilder builder;
    std::vector<std::pair<u32, u16>> table(256, {max_u32, AddressMap::none});  // host bits, and the number
    for (u32 i = 0; i < seed % 20; ++i) {
      const u64 random = hash_word(seed, i);
      const u32 address = random % 256;
      const u32 host_bits = (random >> 8) % 9;
      const u16 number = (random >> 16) % 4;
      builder.add(false, first + address, host_bits, number);
      for (u32 other = 0; other < 256; ++other) {
        if (other >> host_bits == address >> host_bits && host_bits <= table[other].first)
          table[other] = {host_bits, number};
      }
    }
    ImageBuilder image;
    const AddressMap map = std::move(builder).write(image);
    for (u32 i = 0; i < 256; ++i) ASSERT_EQ(map.find(image.image(), 4, {0, first + i}), table[i].second) << seed;
  }
}

}  // namespace
}  // namespace baleen::test
