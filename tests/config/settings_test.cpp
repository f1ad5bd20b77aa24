#include <gmock/gmock.h>

#include "config/sections.hpp"
#include "config/sources.hpp"
#include "config/survey.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::config {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ConfigSettings : public testing::Test {
 protected:
  Settings read(const std::string& yaml, bool prevention = false) const {
    return read_settings(load({.file = folder.write("main.yaml", yaml)}), prevention);
  }
  Settings read_http(const std::string& options, bool prevention = false) const {
    return read("app-layer.protocols.http.libhtp.default-config: {" + options + "}", prevention);
  }

  test::ScratchFolder folder;
};

TEST_F(ConfigSettings, NoFileGivesTheStockValues) {
  const Settings settings = read_settings(load({}), false);
  EXPECT_EQ(settings.proto.http.request.limit, 100 * kib);
  EXPECT_EQ(settings.proto.http.response.minimal_size, 40 * kib);
  EXPECT_EQ(settings.proto.http.response.window, 16 * kib);
  EXPECT_EQ(settings.engine.flow.stream_depth, mib);
  EXPECT_EQ(settings.engine.flow.tcp.established, 600U);
  EXPECT_EQ(settings.rules.address_groups.at("EXTERNAL_NET"), "!$HOME_NET");
  EXPECT_THAT(settings.notices, IsEmpty());
}

TEST_F(ConfigSettings, TunnelsHavePortsAndCanBeTurnedOff) {
  const Settings settings = read(R"(
decoder:
  vxlan: {enabled: true, ports: "[$VXLAN_PORTS, 8472]"}
  geneve: {enabled: false, ports: 6081}
  teredo: {ports: any}
  recursion-level: {use-for-tracking: false}
)");
  const TunnelSettings& tunnels = settings.engine.tunnels;
  EXPECT_THAT(tunnels.vxlan.listed, ElementsAre(4789, 8472, 0, 0));
  EXPECT_FALSE(tunnels.geneve.has(6081));
  EXPECT_TRUE(tunnels.teredo.has(9));
  EXPECT_TRUE(tunnels.gtp.has(2152));
  EXPECT_FALSE(settings.engine.flow.depth_in_key);
  EXPECT_THAT(settings.notices, IsEmpty());
}

TEST_F(ConfigSettings, AnEmptyFileGivesSuricatasFallbacksAndBothLogs) {
  const Settings settings = read("");
  EXPECT_EQ(settings.proto.http.response.limit, 4 * kib);
  EXPECT_EQ(settings.engine.flow.stream_depth, 0U);
  EXPECT_EQ(settings.engine.flow.tcp.established, 300U);
  EXPECT_EQ(settings.output.eve.at(0).file.path, "eve.json");
  EXPECT_EQ(settings.output.fast.at(0).path, "fast.log");
}

TEST_F(ConfigSettings, VariablesFallBackOneByOne) {
  const RuleSettings rules = read("vars: {port-groups: {HTTP_PORTS: [80, 8080], my_port: 7}}").rules;
  EXPECT_EQ(rules.port_groups.at("HTTP_PORTS"), "[80,8080]");
  EXPECT_EQ(rules.port_groups.at("my_port"), "7");
  EXPECT_EQ(rules.port_groups.at("SSH_PORTS"), "22");
}

TEST_F(ConfigSettings, ReadsFlowsAndStreams) {
  const Settings settings = read(R"(
stream: {midstream: On, reassembly: {depth: 8kb, toserver-chunk-size: 100}}
flow-timeouts: {tcp: {closed: 5}, default: {new: 7}}
defrag.timeout: 9
vlan.use-for-tracking: off)");
  const FlowSettings& flow = settings.engine.flow;
  EXPECT_TRUE(flow.midstream && !flow.vlan_in_key);
  EXPECT_EQ(flow.stream_depth, 8192U);
  EXPECT_THAT((std::array{flow.tcp.closed, flow.other.fresh, flow.udp.fresh, flow.fragment_timeout}),
              ElementsAre(5, 7, 30, 9));
  EXPECT_EQ(settings.proto.chunk_size_to_server, 100U);
}

TEST_F(ConfigSettings, AutoFollowsPrevention) {
  for (const bool prevention : {false, true}) {
    EXPECT_EQ(read("stream.inline: auto", prevention).engine.flow.release == Release::immediate, prevention);
    EXPECT_EQ(read("stream.inline: yes", prevention).engine.flow.release, Release::immediate);
    EXPECT_EQ(read("stream.inline: no", prevention).engine.flow.release, Release::passive);
    EXPECT_EQ(read_http("http-body-inline: auto", prevention).proto.http.body_inline, prevention);
  }
}

TEST_F(ConfigSettings, EitherKeyTurnsChecksumsOff) {
  EXPECT_EQ(read("stream.checksum-validation: yes").engine.checksums, ChecksumPolicy::automatic);
  EXPECT_EQ(read("stream.checksum-validation: no").engine.checksums, ChecksumPolicy::ignore);
  EXPECT_EQ(read("pcap-file.checksum-checks: no").engine.checksums, ChecksumPolicy::ignore);
  EXPECT_EQ(read("pcap-file.checksum-checks: yes").engine.checksums, ChecksumPolicy::validate);
}

TEST_F(ConfigSettings, ClampsBodyLimitsAndSaysSo) {
  const Settings settings = read_http("request-body-limit: 0, response-body-limit: 1gb");
  EXPECT_EQ(settings.proto.http.request.limit, BodyLimits::highest_limit);
  EXPECT_EQ(settings.proto.http.response.limit, BodyLimits::highest_limit);
  EXPECT_THAT(settings.notices, ElementsAre(HasSubstr("request-body-limit is 0"), HasSubstr("limit is 1gb")));
}

TEST_F(ConfigSettings, ReadsDnsAndTls) {
  const Settings settings = read(R"(
app-layer.protocols:
  dns: {tcp: {enabled: no}, udp: {detection-ports: {dp: "[53, 5353:5354, $SSH_PORTS]"}}}
  tls: {encryption-handling: full})");
  EXPECT_TRUE(settings.proto.dns.over_udp && !settings.proto.dns.over_tcp);
  EXPECT_EQ(settings.proto.dns.udp_ports, (DnsSettings::Ports{53, 5353, 5354, 22}));
  EXPECT_EQ(settings.proto.dns.tcp_ports, DnsSettings::Ports{53});
  EXPECT_EQ(settings.proto.tls.encryption, EncryptionHandling::full);
  EXPECT_THAT(read("app-layer.protocols.dns.detection-ports.dp: '1:9'").notices, ElementsAre(HasSubstr("first 8")));
}

TEST_F(ConfigSettings, FindsRuleFilesAndClasses) {
  const std::string first = folder.write("a.rules", "");
  const std::string second = folder.write("b.rules", "");
  const Settings settings = read("default-rule-path: " + folder.path("") +
                                 "\nrule-files: ['*.rules', /gone.rules]\nclassification-file: /gone.config");
  EXPECT_THAT(settings.rules.files, ElementsAre(first, second, "/gone.rules"));
  EXPECT_TRUE(settings.rules.classification_file.empty());
  EXPECT_THAT(settings.notices, ElementsAre(HasSubstr("built-in classes")));
}

TEST_F(ConfigSettings, ReadsOutputs) {
  const Settings settings = read(R"(
outputs:
  - fast: {enabled: no}
  - eve-log:
      enabled: yes
      filename: a.json
      append: no
      types: [{alert: {packet: yes, metadata: no, xff: {enabled: yes}}}, dns, {tls: {enabled: no}}]
  - eve-log: {enabled: yes, types: [nfs, flow, sip]}
  - eve-log: {enabled: yes, filetype: redis}
  - pcap-log: {enabled: yes})");
  EXPECT_TRUE(settings.output.fast.empty());
  ASSERT_EQ(settings.output.eve.size(), 2U);
  const EveSettings& eve = settings.output.eve[0];
  EXPECT_EQ(eve.file.path, "a.json");
  EXPECT_TRUE(eve.alerts && eve.packet && !eve.alert.rule_metadata && !eve.file.append);
  EXPECT_FALSE(settings.output.eve[1].alerts);
  EXPECT_THAT(settings.notices,
              ElementsAre("outputs not written: eve-log to redis, pcap-log", "EVE record types not written: nfs, sip",
                          "EVE options not honoured: alert.xff.enabled"));
}

TEST_F(ConfigSettings, ReadsTheTypesOfEve) {
  const auto with_types = [&](const std::string& types) {
    return read("outputs: [{eve-log: {enabled: yes, types: [" + types + "]}}]").output.eve.at(0);
  };
  const EveSettings eve = with_types(
      "{dns: {version: 2, types: [AAAA, mx], formats: grouped}}, {http: {custom: [x_a], dump-all-headers: response}}, "
      "{tls: {extended: yes, custom: [sni, ja4]}}, {files: {force-hash: [SHA256]}}, netflow, stats");
  EXPECT_TRUE(eve.dns->version == 2 && eve.dns->grouped && !eve.dns->detailed);
  EXPECT_THAT(eve.dns->types, ElementsAre(28, 15));
  EXPECT_TRUE(eve.http->all_response_headers && !eve.http->all_request_headers);
  EXPECT_THAT(eve.http->headers, ElementsAre("x-a"));
  EXPECT_THAT(eve.tls->fields, ElementsAre(TlsField::sni, TlsField::ja4));
  EXPECT_THAT(eve.files->hashes, ElementsAre("sha256"));
  EXPECT_TRUE(eve.netflows && eve.stats && !eve.flows && !eve.alerts);
  for (const char* bad :
       {"{dns: {version: 1}}", "{dns: {types: [b]}}", "{tls: {custom: [x]}}", "{files: {force-hash: crc}}"})
    EXPECT_THROW(with_types(bad), Error) << bad;
}

TEST_F(ConfigSettings, ReadsTheOptionsOfEachDialogue) {
  const Settings settings = read(R"(
app-layer.protocols:
  quic: {enabled: no}
  krb5: {tcp: {enabled: no}}
  ftp: {max-line-length: 1kb}
  smb: {detection-ports: {dp: "4450, 139"}, stream-depth: 2mb})");
  EXPECT_THAT(settings.notices, IsEmpty());
  EXPECT_FALSE(settings.proto.of(AppProtocol::quic).over_udp);
  EXPECT_TRUE(settings.proto.of(AppProtocol::krb5).over_udp && !settings.proto.of(AppProtocol::krb5).over_tcp);
  EXPECT_TRUE(settings.proto.of(AppProtocol::ssh).over_tcp);
  EXPECT_EQ(settings.proto.of(AppProtocol::ftp).options[0], kib);
  EXPECT_THAT(settings.engine.flow.smb_ports, testing::UnorderedElementsAre(4450, 139, 0, 0));
  EXPECT_EQ(settings.engine.flow.smb_depth, 2 * mib);
  EXPECT_THAT(read("app-layer.protocols.smb.enabled: no").engine.flow.smb_ports, testing::Each(0));
  EXPECT_THROW(read("app-layer.protocols.ftp.max-tx: many"), Error);
}

TEST_F(ConfigSettings, NamesOnlyWhatWouldChangeResults) {
  EXPECT_THAT(read(R"(
stream: {bypass: false, midstream-policy: ignore}
exception-policy: auto
host-os-policy: {windows: [0.0.0.0/0], linux: []}
af-packet: [{interface: eth0}])")
                  .notices,
              IsEmpty());
  EXPECT_THAT(read(R"(
stream: {bypass: true, midstream-policy: drop-flow, memcap: 1gb}
app-layer.protocols: {nfs: {enabled: yes}, dnp3: {enabled: no}})")
                  .notices,
              ElementsAre("protocols not parsed: nfs", "settings not honoured: stream.bypass, stream.midstream-policy",
                          testing::EndsWith(": stream.memcap")));
}

TEST_F(ConfigSettings, NamesWhatLiesInTheWrongPlace) {
  const std::string heading = "settings out of place, and ignored: ";
  const std::pair<const char*, const char*> cases[] = {
      {"outputs:\n- eve-log:\n  enabled: yes\n  types: [alert]", "outputs.0.enabled, outputs.0.types"},
      {"outputs: {fast: {enabled: yes}}", "outputs.fast"},
      {"outputs: [eve-log: {enabled: yes, types: [alert: [dns]]}]", "outputs.0.eve-log.types.0.alert.0"},
      {"vars: {HOME_NET: 10.0.0.1, address-group: {A: any}}", "vars.HOME-NET, vars.address-group"},
      {"vars:\naddress-groups: {HOME_NET: 10.0.0.1}", "address-groups"},
      {"vars.address-groups: [HOME_NET: 10.0.0.1]", "vars.address-groups.0"},
      {"outputs: [fast: yes]", "outputs.0.fast"},
      {"outputs: [eve-log: {enabled: yes, types: [dns: no]}]", "outputs.0.eve-log.types.0.dns"}};
  for (const auto& [yaml, keys] : cases) EXPECT_THAT(read(yaml).notices, ElementsAre(heading + keys));
  EXPECT_THAT(read_settings(load({.assignments = {"outputs.0.eve-log.filename=z"}}), false).notices,
              ElementsAre(heading + "outputs.0.eve-log"));
}

TEST_F(ConfigSettings, ADatasetsOptionsAreSpeltAsInARule) {
  EXPECT_EQ(read("datasets.a: {value_key: host, remove_key: no}").rules.sets.datasets.at("a"),
            (DatasetOptions{{"value_key", "host"}}));
}

TEST_F(ConfigSettings, ALoneTypeIsAListOfOne) {
  const Settings settings = read_settings(load({.assignments = {"outputs.1.eve-log.types=dns"}}), false);
  EXPECT_TRUE(settings.output.eve.at(0).dns.has_value());
  EXPECT_FALSE(settings.output.eve.at(0).alerts);
  EXPECT_THAT(settings.notices, IsEmpty());
}

TEST_F(ConfigSettings, TheOptionsOfADialoguesLogAreChecked) {
  const auto with = [&](const std::string& types) {
    return read("outputs: [eve-log: {enabled: yes, types: [" + types + "]}]");
  };
  for (const std::string yes : {"yes", "On", "1"}) {
    EXPECT_THAT(
        with("smtp: {extended: " + yes + '}').output.eve.at(0).transactions.at(AppProtocol::smtp).at("extended"),
        ElementsAre("yes"));
  }
  EXPECT_THAT(test::error_of([&] { with("smtp: {extended: maybe}"); }), HasSubstr("extended must be yes or no"));
  EXPECT_THAT(
      with("smtp: {custom: [X-Mailer, reply_to, relays], md5: body}, smb: {types: [ioctl, file, files]}").notices,
      ElementsAre("EVE options not honoured: smtp.custom.relays, smb.types.files"));
}

TEST_F(ConfigSettings, NamesDatesInFileNamesAndHashesOfTheFileStore) {
  EXPECT_THAT(
      read("outputs: [fast: {enabled: yes, filename: f-%d}, file-store: {enabled: yes, version: 2, force-hash: [md5]}]")
          .notices,
      ElementsAre("EVE options not honoured: dates in fast.filename, file-store.force-hash"));
}

TEST_F(ConfigSettings, TheSchemesOfUrlsFillTheirStatedRoom) {
  const auto with = [&](size_t letters) {
    return read("app-layer.protocols.smtp.mime.extract-urls-schemes: [http, " + std::string(letters, 'a') + ']');
  };
  EXPECT_EQ(with(56).proto.words.at(61), 'a');
  EXPECT_THAT(test::error_of([&] { with(57); }), HasSubstr("at most 61 characters"));
}

TEST_F(ConfigSettings, TheNameOfARuleFolderIsNoPattern) {
  std::filesystem::create_directory(folder.path("a [1]"));
  const std::filesystem::path file = folder.write("a [1]/b.rules", "");
  EXPECT_THAT(read("default-rule-path: " + file.parent_path().string() + "\nrule-files: ['*.rules']").rules.files,
              ElementsAre(file));
}

TEST_F(ConfigSettings, NoKeyThatIsReadIsCalledUnhonoured) {
  const std::set<std::string> honoured = honoured_keys();
  for (const FixedSetting& fixed : fixed_settings())
    EXPECT_FALSE(honoured.contains(std::string{fixed.key})) << fixed.key;
  const Settings settings = read("app-layer.protocols.smb: {max-read-size: 1mb, max-write-size: 2mb}");
  EXPECT_THAT(settings.proto.of(AppProtocol::smb).options, testing::IsSupersetOf({mib, 2 * mib}));
  EXPECT_THAT(settings.notices, IsEmpty());
}

TEST_F(ConfigSettings, ABadValueNamesItsPlaceAndKey) {
  const struct {
    const char* yaml;
    const char* message;
  } cases[] = {
      {"stream:\n  midstream: maybe", "main.yaml:2: stream.midstream must be yes or no, not 'maybe'"},
      {"stream.inline: [yes]", "stream.inline must be yes, no or auto"},
      {"stream.reassembly.depth: deep", "depth must be a size"},
      {"defrag.timeout: -1", "timeout must be a whole number"},
      {"action-order: [pass, alert]", "action-order must be a list of pass"},
      {"vars.address-groups.NET: !$HOME_NET", "NET must be in quotes if it starts with !"},
      {"vars.address-groups.NET: '[$A,10.0.0.0/33]'", "main.yaml:1: vars.address-groups.NET: '33' is not"},
      {"vars.port-groups.P: 80-90", "vars.port-groups.P: '80-90' is not"},
      {"vars.address-groups.NET:", "NET must be given a value"},
      {"app-layer.protocols.tls.encryption-handling: some", "must be one of track-only"},
      {"app-layer.protocols.dns.detection-ports.dp: 70000", "dp must be a list of ports"},
  };
  for (const auto& c : cases) EXPECT_THAT(test::error_of([&] { read(c.yaml); }), HasSubstr(c.message));
}

}  // namespace
}  // namespace baleen::config
