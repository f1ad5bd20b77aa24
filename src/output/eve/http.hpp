#pragma once

#include "output/eve/http_exchange.hpp"
#include "output/eve/record.hpp"

namespace baleen::eve {

// The members of an object `http`, which the caller opens and closes.
void put_http_members(JsonWriter& out, const HttpExchange& exchange, const EveHttpSettings& settings);

void write_http(const Record& record, const HttpExchange& exchange, const EveHttpSettings& settings);

// What stands for the target of a request that was not captured, in Suricata's logs.
constexpr std::string_view unseen_target = "/libhtp::request_uri_not_seen";

}  // namespace baleen::eve
