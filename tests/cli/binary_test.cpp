#include <gmock/gmock.h>

#include <sys/wait.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/harness.hpp"
#include "support/messages.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Binary : public testing::Test {
 protected:
  struct Run {
    int status;
    std::string out;
    std::string errors;
  };

  Binary() {
    folder.write("web.pcap", pcap(conversation({http_get("/needle"), http_ok("")}, {.vlans = {7}})));
    write_rule(R"(msg:"found"; classtype:trojan-activity; rev:2; metadata:tag one;)");
  }

  void write_rule(const std::string& keywords) const {
    folder.write("my.rules", rule(1, "alert http", R"(http.uri; content:"needle"; )" + keywords));
  }

  std::string read(const std::string& name) const {
    std::ifstream file{folder.path(name)};
    return {std::istreambuf_iterator<char>{file}, {}};
  }

  Run run(const std::string& arguments) const {
    const std::string command =
        "cd '" + folder.path("") + "' && TZ=UTC XDG_CACHE_HOME=$PWD/cache '" BALEEN_BINARY "' " + arguments;
    const int status = std::system((command + " >out 2>errors").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("out"), read("errors")};
  }

  ScratchFolder folder;
};

TEST_F(Binary, InspectsACapture) {
  folder.write("classes", "config classification: trojan-activity,A Trojan,1\n");
  const Run result = run("-r web.pcap -S my.rules -l . --set classification-file=classes");
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_THAT(result.out, testing::ContainsRegex("Running on the .PU.*Engine started.*time elapsed"));
  EXPECT_THAT(result.out, AllOf(HasSubstr("10 packets"), HasSubstr("1 flows, 1 alerts, 1 rules loaded")));
  EXPECT_EQ(read("fast.log"),
            "11/14/2023-22:13:20.007000  [**] [1:1:2] found [**] [Classification: A Trojan] "
            "[Priority: 1] {TCP} 10.0.0.1:40000 -> 192.0.2.1:80\n");

  const auto alert = nlohmann::json::parse(read("eve.json"));
  const auto wanted = nlohmann::json::parse(R"({
      "timestamp": "2023-11-14T22:13:20.007000+0000", "pcap_cnt": 7, "event_type": "alert", "vlan": [7],
      "src_ip": "10.0.0.1", "src_port": 40000, "dest_ip": "192.0.2.1", "dest_port": 80, "proto": "TCP",
      "app_proto": "http", "direction": "to_server", "tx_id": 0,
      "alert": {"action": "allowed", "gid": 1, "signature_id": 1, "rev": 2, "signature": "found", "severity": 1,
                "category": "A Trojan", "metadata": {"tag": ["one"]}}})");
  for (const auto& [key, value] : wanted.items()) EXPECT_EQ(alert.at(key).dump(), value.dump()) << key;
}

TEST_F(Binary, OddBytesInARuleCannotForgeALogLine) {
  write_rule("msg:\"a\\\"b\\\\c\rd\x1b[2Je\xff\xc3\xa9\"; metadata:k\x01\" v\xfe\";");
  ASSERT_EQ(run("-r web.pcap -S my.rules -l . --backend cpu --threads 1").status, 0);
  EXPECT_EQ(nlohmann::json::parse(read("eve.json")).at("alert").at("signature").get<std::string>(),
            "a\"b\\c\rd\x1b[2Je\\xff\u00e9");
  const std::string fast = read("fast.log");
  EXPECT_EQ(std::ranges::count_if(fast, [](u8 byte) { return byte < 0x20; }), 1) << fast;
}

TEST_F(Binary, NamesARuleThatIsLeftOut) {
  write_rule("lua:a.lua;");
  const Run unsupported = run("-T -S my.rules");
  EXPECT_EQ(unsupported.status, 0);
  EXPECT_THAT(unsupported.errors, AllOf(HasSubstr("my.rules:1: sid 1"), HasSubstr("lua")));
  write_rule("nonsense;");
  EXPECT_EQ(run("-T -S my.rules").status, 1);
}

TEST_F(Binary, BadInputGivesOneMessageAndFails) {
  std::filesystem::create_directory(folder.path("empty"));
  const std::pair<const char*, const char*> cases[] = {
      {"-r missing.pcap -S my.rules", "missing.pcap"},
      {"-r empty -S my.rules", "folder"},
      {"-r my.rules -S my.rules --backend cpu", "not a pcap"},
      {"-r web.pcap -S missing.rules --backend cpu", "missing.rules"},
      {"-r web.pcap -S my.rules -c missing.yaml", "missing.yaml"},
      {"-r web.pcap -S my.rules -l web.pcap --backend cpu", "web.pcap"},
      {"-r web.pcap -S my.rules --no-such-flag", "--no-such-flag"},
      {"-r web.pcap -S my.rules --backend abacus", "--backend"},
  };
  for (const auto& [arguments, named] : cases) {
    const Run result = run(arguments);
    EXPECT_EQ(result.status, 1) << arguments;
    EXPECT_THAT(result.errors, AllOf(testing::StartsWith("Error: "), HasSubstr(named))) << arguments;
    EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result.errors;
  }
}

TEST_F(Binary, ASmallCaptureStaysOnTheCpu) {
  EXPECT_THAT(run("-r web.pcap -S my.rules -l .").out, AllOf(HasSubstr("on the CPU"), HasSubstr("too small")));
}

TEST_F(Binary, CompiledRulesAreCachedUntilTheyChange) {
  const std::string arguments = "-v -r web.pcap -S my.rules -l .";
  const auto from_cache = HasSubstr("compiled rules were read from");
  EXPECT_THAT(run(arguments).out, Not(from_cache));
  const std::string alert = read("eve.json");
  EXPECT_THAT(run(arguments).out, from_cache);
  EXPECT_EQ(read("eve.json"), alert + alert);
  EXPECT_THAT(run(arguments + " --no-rule-cache").out, Not(from_cache));
  write_rule(R"(content:"thread";)");
  EXPECT_THAT(run(arguments).out, AllOf(Not(from_cache), HasSubstr(" 0 alerts")));
}

TEST_F(Binary, ACacheThatCannotBeWrittenOnlyWarns) {
  folder.write("cache", "a file, where a folder is needed");
  const Run result = run("-r web.pcap -S my.rules -l .");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr(" 1 alerts"));
  EXPECT_THAT(result.errors, AllOf(HasSubstr("not cached"), HasSubstr("cache/baleen/rules")));
}

TEST_F(Binary, ADemandedGpuIsUsedOrTheRunFails) {
  const Run result = run("-r web.pcap -S my.rules -l . --backend gpu");
  const bool has_gpu = why_no_gpu().empty();
  EXPECT_EQ(result.status, has_gpu ? 0 : 1);
  EXPECT_THAT(result.out + result.errors, HasSubstr(has_gpu ? "Running on the GPU" : "Error: no GPU can be used"));
}

}  // namespace
}  // namespace baleen::test
