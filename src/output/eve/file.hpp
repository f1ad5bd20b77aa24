#pragma once

#include "output/eve/http_exchange.hpp"
#include "output/eve/record.hpp"

namespace baleen::eve {

// A line `fileinfo` for the body of a response or an upload, or for each file of a form.
void write_files(const Record& record, const HttpExchange& exchange, const EveFileSettings& settings);

// The member `files` of an alert on a body.
void put_alert_files(const Record& record, const HttpExchange& exchange);

}  // namespace baleen::eve
