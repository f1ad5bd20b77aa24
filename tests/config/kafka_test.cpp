#include <gmock/gmock.h>

#include <netinet/in.h>
#include <sys/socket.h>

#include "config/sections.hpp"
#include "config/sources.hpp"
#include "output/log_file.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::config {
namespace {

Settings read_with_kafka(const std::string& section, const std::vector<std::string>& assignments = {}) {
  const test::ScratchFolder folder;
  const std::string yaml = "outputs: [{eve-log: {enabled: yes, filetype: kafka, kafka: {" + section + "}}}]";
  return read_settings(load({.file = folder.write("main.yaml", yaml), .assignments = assignments}), false);
}

TEST(Kafka, KeysThatAreNotBaleensAreProperties) {
  using testing::Pair;
  const Settings settings = read_with_kafka(
      "brokers: ['a:1', 'b:2'], topic: eve, patience: 7, partition: any, topic.metadata.refresh.sparse: false",
      {"outputs.0.eve-log.kafka.sasl.password=a=b"});
  const LogFileSettings& log = settings.output.eve.at(0).file;
  EXPECT_EQ(log.kind, LogFileSettings::Kind::kafka);
  EXPECT_EQ(log.kafka.brokers, "a:1,b:2");
  EXPECT_EQ(log.kafka.topic, "eve");
  EXPECT_EQ(log.kafka.patience.count(), 7);
  EXPECT_FALSE(log.kafka.partition);
  EXPECT_THAT(log.kafka.properties,
              testing::ElementsAre(Pair("topic.metadata.refresh.sparse", "false"), Pair("sasl.password", "a=b")));
  EXPECT_THAT(settings.notices, testing::IsEmpty());
}

TEST(Kafka, BadSettingsAreNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"topic: eve", "needs kafka.brokers and kafka.topic"},
      {"brokers: a", "needs kafka.brokers and kafka.topic"},
      {"brokers: a, topic: eve, partition: 2147483648", "kafka.partition must be a partition's number, or any"},
      {"brokers: a, topic: eve, patience: long", "kafka.patience must be a whole number"},
      {"brokers: a, topic: eve, enable.idempotence: false", "enable.idempotence must be true"},
      {"brokers: a, topic: eve, delivery.report.only.error: true", "only.error must be false"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(test::error_of([&] { read_with_kafka(each.first); }), testing::HasSubstr(each.second));
}

TEST(Kafka, MessagesHideSecretsAndTheirParts) {
  const KafkaSettings settings{.properties = {{"sasl.password", "hunter2"},
                                              {"sasl.oauthbearer.config", "scope=all token=t0p"},
                                              {"sasl.username", "anna"}}};
  EXPECT_EQ(without_secrets("anna, hunter2, hunter2 at: token=t0p", settings), "anna, ***, *** at: ***");
}

TEST(Kafka, ASensorWithoutABrokerGoesOnAndCountsWhatItLoses) {
  const Descriptor deaf{socket(AF_INET, SOCK_STREAM, 0)};
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(*deaf, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(*deaf, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const Settings settings = read_with_kafka("brokers: '127.0.0.1:" + std::to_string(ntohs(address.sin_port)) +
                                            "', topic: eve, queue.buffering.max.messages: 2");

  static std::string warnings;
  LogFile log{"", settings.output.eve.at(0).file, [](std::string_view warning) { warnings += warning; }};
  log.write("1\n2\n3\n4\n5\n");
  EXPECT_EQ(log.lost_lines(), 3U);
  EXPECT_THAT(warnings, testing::HasSubstr("the buffer is full"));
  log.finish();
  EXPECT_EQ(log.lost_lines(), 5U);
}

}  // namespace
}  // namespace baleen::config
