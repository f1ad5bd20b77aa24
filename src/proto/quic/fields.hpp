#pragma once

#include "proto/dialogue/notes.hpp"
#include "proto/tls/fields.hpp"

namespace baleen::quic {

namespace field {
constexpr Field version = own_field(0);  // as text
constexpr Field server_name = own_field(1);
constexpr Field user_agent = own_field(2);
constexpr Field cyu_hash = own_field(3);
constexpr Field cyu_string = own_field(4);
constexpr Field hello = log_tag(0);  // the body of TLS's, for its direction
}  // namespace field

enum class Event : u8 { failed_decrypt, error_on_data, crypto_frag_too_long };

template <class Sink>
BALEEN_HD void extract(const Extraction& job, const Message& message, bool to_server, Sink& sink) {
  const Bytes body = Notes{message.wire}.last(field::hello);
  if (!body.empty())
    tls::FieldExtractor<Sink>{job, sink}.add_fingerprints(tls::read_hello(body, to_server), body.size(), 'q');
}

}  // namespace baleen::quic
