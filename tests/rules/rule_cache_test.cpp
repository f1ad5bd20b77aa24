#include <gmock/gmock.h>

#include "rules/rule_cache.hpp"

#include "rules/text_file.hpp"
#include "support/harness.hpp"
#include "support/messages.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

namespace fs = std::filesystem;

class RuleCache : public testing::Test {
 protected:
  RuleCacheEntry entry() const { return {folder.path("cache"), texts, options.rules}; }
  RuleSet compiled() const { return compile_rules(texts, options.rules); }

  ScratchFolder folder;
  Options options;
  std::vector<RuleText> texts{{"my.rules", rule(1, "alert http",
                                                R"(msg:"m"; http.uri; pcre:"/n.+e/"; metadata:a b; )"
                                                "threshold:type limit, track by_src, count 1, seconds 9;") +
                                               rule(2, "alert tcp", "flowbits:isset,unset_bit;") +
                                               rule(3, "alert tcp", "nonsense;")}};
};

TEST_F(RuleCache, GivesBackAllThatWasStored) {
  EXPECT_FALSE(entry().load());
  const RuleSet original = compiled();
  entry().store(original);
  const RuleSet loaded = entry().load().value_or(RuleSet{});
  const std::string capture = pcap(conversation({http_get("/needle"), http_ok(""), http_get("/needle"), http_ok("")}));
  EXPECT_EQ(inspect(loaded, capture, options).summary(), "1@7");
  EXPECT_EQ(inspect(loaded, capture, options).eve, inspect(original, capture, options).eve);
  ASSERT_EQ(loaded.skipped.size(), 1);
  EXPECT_EQ(loaded.skipped[0].line, 3);
  EXPECT_EQ(loaded.skipped[0].cause, original.skipped[0].cause);
  EXPECT_EQ(loaded.flowbits_never_set, original.flowbits_never_set);
  EXPECT_EQ(fs::status(folder.path("cache")).permissions(), fs::perms::owner_all);
}

TEST_F(RuleCache, KeepsWhatTheThresholdFileSaid) {
  options.rules.threshold_file =
      folder.write("limits", "suppress gen_id 1, sig_id 1, track by_src, ip 10.0.0.1\nwrong");
  entry().store(compiled());
  const RuleSet loaded = entry().load().value_or(RuleSet{});
  EXPECT_EQ(loaded.notices.size(), 1);
  for (const auto& [source, alerts] : {std::pair{"10.0.0.1", 0}, {"10.0.0.2", 1}})
    EXPECT_EQ(inspect(loaded, pcap(conversation({http_get("/needle"), ""}, {source})), options).count(1), alerts);
}

TEST_F(RuleCache, KeepsSetsAndTheirContexts) {
  const std::string hosts = folder.write("hosts", R"([{"host": "example.com", "year": 2005}])");
  texts = {{"my.rules", rule(1, "alert http",
                             "http.host; dataset:isset,hosts,type string,format json,value_key host,"
                             "context_key seen,load " +
                                 hosts + ';')}};
  entry().store(compiled());
  const RuleSet loaded = entry().load().value_or(RuleSet{});
  EXPECT_EQ(inspect(loaded, pcap(conversation({http_get("/"), ""})), options).count(1), 1);
  EXPECT_EQ(loaded.infos.at(0).contexts.at(0).entries->at(0), R"({"host":"example.com","year":2005})");
}

TEST_F(RuleCache, AnyChangeOfItsInputsMisses) {
  const std::function<void()> changes[] = {
      [&] { texts[0].text += '\n' + rule(4, "alert udp", ""); },
      [&] { texts[0].file = "other.rules"; },
      [&] { options.rules.address_groups["HOME_NET"] = "192.0.2.0/24"; },
      [&] { options.rules.port_groups["HTTP_PORTS"] = "81"; },
      [&] { std::swap(options.rules.action_order[0], options.rules.action_order[1]); },
      [&] { ++options.rules.recursion_limit; },
      [&] { options.rules.trusts_checksums = true; },
      [&] { options.rules.sets.data_folder = folder.path(""); },
      [&] { texts[0].text += rule(5, "alert dns", "dns.query; dataset:isset,names,type string,load names;"); },
      [&] { folder.write("names", "YQ==\n"); },
      [&] { folder.write("names", "Yg==\n"); },
      [&] { fs::remove(folder.path("names")); },
      [&] { options.rules.classification_file = folder.write("classes", "config classification: a,A,1\n"); },
      [&] { folder.write("classes", "config classification: a,A,2\n"); },
      [&] { options.rules.threshold_file = folder.write("limits", "suppress gen_id 1, sig_id 1"); },
      [&] { folder.write("limits", "suppress gen_id 1, sig_id 2"); },
  };
  for (const auto& change : changes) {
    entry().store(compiled());
    EXPECT_TRUE(entry().load());
    change();
    EXPECT_FALSE(entry().load()) << "change " << &change - changes;
  }
}

TEST_F(RuleCache, ADamagedFileMissesAndIsReplaced) {
  const RuleCacheEntry cached = entry();
  cached.store(compiled());
  const std::string whole = read_file(cached.path(), "cache");
  std::vector<std::string> damaged{"", "short", whole.substr(0, whole.size() / 2), whole + 'x'};
  for (const size_t at : {size_t{0}, whole.size() / 2, whole.size() - 1}) damaged.emplace_back(whole)[at] ^= 1;
  for (const std::string& bytes : damaged) {
    std::ofstream{cached.path(), std::ios::binary} << bytes;
    EXPECT_FALSE(cached.load()) << bytes.size();
  }
  cached.store(compiled());
  EXPECT_TRUE(cached.load());

  texts[0].text += '\n';
  fs::copy_file(cached.path(), entry().path());
  EXPECT_FALSE(entry().load());
}

TEST_F(RuleCache, KeepsWhatWasUsedLast) {
  const RuleCacheEntry used = entry();
  used.store(compiled());
  const auto now = fs::file_time_type::clock::now();
  fs::last_write_time(used.path(), now - std::chrono::hours{1000});
  for (size_t age = 1; age <= RuleCacheEntry::most_entries; ++age)
    fs::last_write_time(folder.write("cache/" + std::to_string(age), ""), now - std::chrono::hours{age});
  EXPECT_TRUE(used.load());
  texts[0].text += '\n';
  entry().store(compiled());
  EXPECT_TRUE(used.load());
  EXPECT_EQ(std::distance(fs::directory_iterator{folder.path("cache")}, {}), RuleCacheEntry::most_entries);
  EXPECT_FALSE(fs::exists(folder.path("cache/" + std::to_string(RuleCacheEntry::most_entries))));
}

// Threads take the lines in parts, which must not show in the result.
TEST(CompileRules, ManyLinesKeepTheirOrder) {
  std::string text;
  for (u32 sid = 1; sid <= 3000; ++sid)
    text += rule(sid, "alert tcp", sid % 1000 == 0 ? "nonsense;" : "content:\"<" + std::to_string(sid) + ">\";");
  text += rule(1, "alert tcp", R"(content:"<newer>"; rev:2;)");
  const Options options;
  const RuleSet rules = compile_rules({{"my.rules", text}}, options.rules);
  std::vector<u32> lines;
  for (const SkippedRule& skipped : rules.skipped) lines.push_back(skipped.line);
  EXPECT_THAT(lines, testing::ElementsAre(1000, 2000, 3000, 1));
  const Inspection seen = inspect(rules, pcap(conversation({"<2999><newer><1025>", "ok"})), options);
  EXPECT_THAT(seen.alerts,
              testing::ElementsAre(testing::Field(&SeenAlert::sid, 1), testing::Field(&SeenAlert::sid, 1025),
                                   testing::Field(&SeenAlert::sid, 2999)));
}

}  // namespace
}  // namespace baleen::test
