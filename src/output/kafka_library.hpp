#pragma once

#include <librdkafka/rdkafka.h>

namespace baleen {

// librdkafka's functions, found at run time so that only those who use Kafka need the library and all that it links.
class KafkaLibrary {
 public:
  // Throws Error if the library is not installed.
  static const KafkaLibrary& get();

#define BALEEN_KAFKA_FUNCTION(name) \
  decltype(&::rd_kafka_##name) name = reinterpret_cast<decltype(&::rd_kafka_##name)>(find("rd_kafka_" #name))
  BALEEN_KAFKA_FUNCTION(conf_new);
  BALEEN_KAFKA_FUNCTION(conf_destroy);
  BALEEN_KAFKA_FUNCTION(conf_set);
  BALEEN_KAFKA_FUNCTION(conf_set_opaque);
  BALEEN_KAFKA_FUNCTION(conf_set_dr_msg_cb);
  BALEEN_KAFKA_FUNCTION(conf_set_error_cb);
  BALEEN_KAFKA_FUNCTION(conf_set_log_cb);
  BALEEN_KAFKA_FUNCTION(destroy);
  BALEEN_KAFKA_FUNCTION(topic_new);
  BALEEN_KAFKA_FUNCTION(topic_destroy);
  BALEEN_KAFKA_FUNCTION(produce);
  BALEEN_KAFKA_FUNCTION(poll);
  BALEEN_KAFKA_FUNCTION(last_error);
  BALEEN_KAFKA_FUNCTION(err2str);
#undef BALEEN_KAFKA_FUNCTION
  decltype(&::rd_kafka_new) create = reinterpret_cast<decltype(&::rd_kafka_new)>(find("rd_kafka_new"));

 private:
  KafkaLibrary() = default;

  static void* find(const char* name);
};

}  // namespace baleen
