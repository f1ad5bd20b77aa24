#include "output/kafka_library.hpp"

#include <dlfcn.h>

#include <string>

#include "base/error.hpp"

namespace baleen {

const KafkaLibrary& KafkaLibrary::get() {
  static const KafkaLibrary library;
  return library;
}

KafkaLibrary::Symbol KafkaLibrary::find(const char* name) {
  void* library = dlopen("librdkafka.so.1", RTLD_NOW | RTLD_LOCAL);  // never closed
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr)
    throw Error(std::string{"logging to Kafka needs librdkafka; install the package librdkafka1: "} + dlerror());
  return {function};
}

}  // namespace baleen
