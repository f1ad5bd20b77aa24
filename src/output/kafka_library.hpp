#pragma once

#include <librdkafka/rdkafka.h>

namespace baleen {

// librdkafka's functions, found at run time so that only those who use Kafka need the library and all that it links.
class KafkaLibrary {
 public:
  // Throws Error if the library is not installed.
  static const KafkaLibrary& get();

  decltype(&rd_kafka_conf_new) conf_new = find("rd_kafka_conf_new");
  decltype(&rd_kafka_conf_destroy) conf_destroy = find("rd_kafka_conf_destroy");
  decltype(&rd_kafka_conf_set) conf_set = find("rd_kafka_conf_set");
  decltype(&rd_kafka_conf_set_opaque) conf_set_opaque = find("rd_kafka_conf_set_opaque");
  decltype(&rd_kafka_conf_set_dr_msg_cb) conf_set_dr_msg_cb = find("rd_kafka_conf_set_dr_msg_cb");
  decltype(&rd_kafka_conf_set_error_cb) conf_set_error_cb = find("rd_kafka_conf_set_error_cb");
  decltype(&rd_kafka_conf_set_log_cb) conf_set_log_cb = find("rd_kafka_conf_set_log_cb");
  decltype(&rd_kafka_new) create = find("rd_kafka_new");
  decltype(&rd_kafka_destroy) destroy = find("rd_kafka_destroy");
  decltype(&rd_kafka_topic_new) topic_new = find("rd_kafka_topic_new");
  decltype(&rd_kafka_topic_destroy) topic_destroy = find("rd_kafka_topic_destroy");
  decltype(&rd_kafka_produce) produce = find("rd_kafka_produce");
  decltype(&rd_kafka_poll) poll = find("rd_kafka_poll");
  decltype(&rd_kafka_last_error) last_error = find("rd_kafka_last_error");
  decltype(&rd_kafka_err2str) err2str = find("rd_kafka_err2str");

 private:
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  KafkaLibrary() = default;

  static Symbol find(const char* name);
};

}  // namespace baleen
