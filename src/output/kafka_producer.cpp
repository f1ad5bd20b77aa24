#include "output/kafka_producer.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <sstream>

#include "base/error.hpp"
#include "modules/log_text.hpp"
#include "output/kafka_library.hpp"

namespace baleen {
namespace {

using namespace std::chrono_literals;

// The user's properties come later, and so replace these.
std::vector<KafkaSettings::Property> kafka_defaults(const KafkaSettings& settings) {
  return {{"bootstrap.servers", settings.brokers},
          {"client.id", "baleen"},
          {"enable.idempotence", "true"},
          {"acks", "all"},
          {"message.timeout.ms", "0"},
          {"queue.buffering.max.kbytes", "65536"},
          {"queue.buffering.max.messages", "1000000"},
          {"reconnect.backoff.max.ms", "1000"}};
}

bool is_secret_property(std::string_view name) {
  constexpr std::array signs{"password", "passphrase", "secret", "key.pem", "jaas", "oauthbearer.config"};
  return std::ranges::any_of(signs, [&](const char* sign) { return name.find(sign) != std::string_view::npos; });
}

}  // namespace

// Word by word, since librdkafka also quotes a value from where it stopped parsing.
std::string without_secrets(std::string message, const KafkaSettings& settings) {
  constexpr std::string_view mask = "***";
  for (const auto& [name, value] : settings.properties) {
    if (!is_secret_property(name)) continue;
    std::istringstream words{value};
    for (std::string word; words >> word;) {
      for (size_t at = message.find(word); at != std::string::npos; at = message.find(word, at + mask.size()))
        message.replace(at, word.size(), mask);
    }
  }
  return message;
}

// librdkafka calls back only from within poll(), so nothing here is shared between threads.
struct KafkaProducer::Client {
  using Configuration = std::unique_ptr<rd_kafka_conf_t, decltype(&rd_kafka_conf_destroy)>;

  Client(const KafkaSettings& settings, std::atomic<u64>& lost) : lost_lines{lost} {
    Configuration configuration = configure(settings);
    std::array<char, 512> cause{};
    handle.reset(library.create(RD_KAFKA_PRODUCER, configuration.get(), cause.data(), cause.size()));
    if (!handle) throw Error("cannot set Kafka up: " + without_secrets(cause.data(), settings));
    std::ignore = configuration.release();  // the handle owns it now
    topic.reset(library.topic_new(handle.get(), settings.topic.c_str(), nullptr));
    if (!topic)
      throw Error("cannot use the Kafka topic " + settings.topic + ": " + library.err2str(library.last_error()));
  }

  Configuration configure(const KafkaSettings& settings) {
    Configuration configuration{library.conf_new(), library.conf_destroy};
    for (const auto& properties : {kafka_defaults(settings), settings.properties}) {
      for (const auto& [name, value] : properties) {
        std::array<char, 512> cause{};
        const auto result =
            library.conf_set(configuration.get(), name.c_str(), value.c_str(), cause.data(), cause.size());
        if (result == RD_KAFKA_CONF_UNKNOWN) throw Error("librdkafka has no property " + name);
        if (result != RD_KAFKA_CONF_OK)
          throw Error("cannot set the Kafka property " + name + ": " + without_secrets(cause.data(), settings));
      }
    }
    library.conf_set_opaque(configuration.get(), this);
    library.conf_set_dr_msg_cb(configuration.get(), [](rd_kafka_t*, const rd_kafka_message_t* message, void* self) {
      static_cast<Client*>(self)->note_delivery(message->err);
    });
    library.conf_set_error_cb(configuration.get(), [](rd_kafka_t*, int code, const char* reason, void* self) {
      static_cast<Client*>(self)->note_error(code, reason);
    });
    if (std::ranges::count(settings.properties, "debug", &KafkaSettings::Property::first) == 0)
      library.conf_set_log_cb(configuration.get(), nullptr);
    return configuration;
  }

  rd_kafka_resp_err_t produce(std::string_view record, std::optional<u32> partition) {
    if (library.produce(topic.get(), partition ? static_cast<int32_t>(*partition) : RD_KAFKA_PARTITION_UA,
                        RD_KAFKA_MSG_F_COPY, const_cast<char*>(record.data()), record.size(), nullptr, 0, nullptr) != 0)
      return library.last_error();
    if (undelivered++ == 0) last_progress = Clock::now();
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  }

  void note_delivery(rd_kafka_resp_err_t result) {
    --undelivered;
    last_progress = Clock::now();
    last_complaint.clear();
    if (result == RD_KAFKA_RESP_ERR_NO_ERROR) return;
    ++lost_lines;
    if (refusal.empty()) refusal = library.err2str(result);
  }

  void note_error(int code, const char* reason) {
    if (code == RD_KAFKA_RESP_ERR__FATAL) {
      is_broken = true;
      refusal = reason;
    } else if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {  // which only follows the cause
      last_complaint = reason;
    }
  }

  const KafkaLibrary& library = KafkaLibrary::get();
  std::atomic<u64>& lost_lines;
  u64 undelivered = 0;
  Clock::time_point last_progress;
  std::string last_complaint;  // about what librdkafka tries again
  std::string refusal;         // why it has given messages up
  bool is_broken = false;      // for good
  std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)> handle{nullptr, library.destroy};
  std::unique_ptr<rd_kafka_topic_t, decltype(&rd_kafka_topic_destroy)> topic{nullptr, library.topic_destroy};
};

KafkaProducer::KafkaProducer(KafkaSettings settings, Warn warn, std::atomic<u64>& lost_lines)
    : settings_{std::move(settings)},
      warn_{warn},
      lost_lines_{lost_lines},
      client_{std::make_unique<Client>(settings_, lost_lines)} {}

KafkaProducer::~KafkaProducer() = default;

void KafkaProducer::write(std::string_view lines) {
  if (client_) take_reports(0ms);
  if (may_lose_lines()) replace_broken_client();
  while (!lines.empty()) {
    const std::string_view record = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(record.size() + 1, lines.size()));
    if (client_) {
      send(record);
    } else {
      ++lost_lines_;
    }
  }
}

void KafkaProducer::finish() {
  if (!client_) return;
  const Clock::time_point deadline = may_lose_lines() ? Clock::now() + 5s : Clock::time_point::max();
  while (client_->undelivered != 0 && Clock::now() < deadline) take_reports(100ms);
  if (client_->undelivered != 0) abandon_client();
}

void KafkaProducer::send(std::string_view record) {
  rd_kafka_resp_err_t result = client_->produce(record, settings_.partition);
  while (result == RD_KAFKA_RESP_ERR__QUEUE_FULL && client_->undelivered != 0 && !may_lose_lines()) {
    take_reports(100ms);
    result = client_->produce(record, settings_.partition);
  }
  if (result == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  ++lost_lines_;
  if (result ==
      RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {  // traffic decides a record's size, so this must not end the run
    note("a record of " + std::to_string(record.size()) + " bytes is left out; raise message.max.bytes");
  } else if (result == RD_KAFKA_RESP_ERR__QUEUE_FULL) {
    fail_or_warn("the buffer is full; its size is queue.buffering.max.kbytes");
  } else {
    take_reports(0ms);  // which may know more
    fail_or_warn(client_->library.err2str(result));
  }
}

void KafkaProducer::take_reports(std::chrono::milliseconds wait) {
  client_->library.poll(client_->handle.get(), static_cast<int>(wait.count()));
  if (!client_->refusal.empty()) fail_or_warn(std::exchange(client_->refusal, {}));
  if (client_->undelivered != 0) check_progress();
}

void KafkaProducer::check_progress() {
  const auto waited = std::chrono::floor<std::chrono::seconds>(Clock::now() - client_->last_progress);
  const bool is_limited = !may_lose_lines() && settings_.patience != 0s;
  const bool gives_up = is_limited && waited >= settings_.patience;
  if (!gives_up && waited < 2s) return;
  std::string cause = "no broker has taken a record for " + std::to_string(waited.count()) + " s";
  if (gives_up) {
    cause += ", and " + std::to_string(client_->undelivered) + " that were queued may be lost";
  } else {
    cause += is_limited ? "; waiting up to " + std::to_string(settings_.patience.count()) + " s" : "; still trying";
  }
  if (!client_->last_complaint.empty()) cause += ": " + client_->last_complaint;
  if (gives_up) throw Error(describe(cause));
  note(cause);
}

// After a fatal error, such as a cluster that has lost what it had confirmed, a client takes nothing ever again.
void KafkaProducer::replace_broken_client() try {
  if (client_ && client_->is_broken) abandon_client();
  if (client_ || Clock::now() < next_client_) return;
  next_client_ = Clock::now() + 10s;
  client_ = std::make_unique<Client>(settings_, lost_lines_);
} catch (const Error& error) {
  note(error.what());
}

void KafkaProducer::abandon_client() {
  lost_lines_ += client_->undelivered;
  client_.reset();
}

void KafkaProducer::fail_or_warn(const std::string& cause) {
  if (!may_lose_lines()) throw Error(describe(cause));
  note(cause);
}

void KafkaProducer::note(const std::string& cause) {
  if (Clock::now() < silent_until_) return;
  silent_until_ = Clock::now() + 1min;
  if (warn_ != nullptr) return warn_(describe(cause));
  std::cerr << "Warning: " + printable(describe(cause)) + '\n';
}

std::string KafkaProducer::describe(const std::string& cause) const {
  return "cannot write the Kafka topic " + settings_.topic + " at " + settings_.brokers + ": " +
         without_secrets(cause, settings_);
}

}  // namespace baleen
