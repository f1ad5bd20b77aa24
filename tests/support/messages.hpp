#pragma once

#include <vector>

#include "support/wire.hpp"

// Messages of the application protocols.
namespace baleen::test {

// `headers` are whole lines.
std::string http_get(const std::string& target, const std::string& headers = "");
std::string http_post(const std::string& target, const std::string& body, const std::string& headers = "");
std::string http_ok(const std::string& body, const std::string& headers = "");
std::string http_ok_chunked(std::string_view body, u32 chunk_size, const std::string& headers = "");

// The values are zlib's window bits.
enum class Packing : i32 { gzip = 31, zlib = 15, raw_deflate = -15 };
std::string packed(std::string_view plain, Packing packing = Packing::gzip, int level = 6);

std::string dns_query(std::string_view name);
std::string dns_response(std::string_view name, std::string_view canonical_name);  // its answer's name is a pointer

// Its serial number is 01:A2:B3, its issuer "C=NL, O=Example, CN=Example CA", and its subject "O=Example, CN=" and the
// name. Its alternative names are the name and "alt." before the name.
std::string certificate(const std::string& name);

std::string tls_record(u8 type, std::string_view fragment);
std::string tls_client_hello(std::string_view server_name);
std::string tls_server_flight(const std::string& certificate, u32 record_size = 16384);  // of TLS 1.2
inline std::string tls_application_data(std::string_view data) { return tls_record(23, data); }

}  // namespace baleen::test
