#include "support/messages.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <charconv>
#include <stdexcept>

namespace baleen::test {
namespace {

std::string with_length(const std::string& body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

std::string dns_name(std::string_view name) {
  const size_t dot = name.find('.');
  return sized(1, name.substr(0, dot)) + (dot == std::string_view::npos ? hex("00") : dns_name(name.substr(dot + 1)));
}

std::string der(u8 tag, const std::string& contents) {
  return static_cast<char>(tag) + (contents.size() < 0x80 ? sized(1, contents) : hex("82") + sized(2, contents));
}

std::string der_sequence(const std::string& contents) { return der(0x30, contents); }

std::string name_part(const char* type, const std::string& value) {
  return der(0x31, der_sequence(der(0x06, hex(type)) + der(0x13, value)));
}

std::string handshake(u8 type, const std::string& body) { return static_cast<char>(type) + sized(3, body); }

}  // namespace

std::string http_get(const std::string& target, const std::string& headers) {
  return "GET " + target + " HTTP/1.1\r\nHost: example.com\r\n" + headers + "\r\n";
}

std::string http_post(const std::string& target, const std::string& body, const std::string& headers) {
  return "POST " + target + " HTTP/1.1\r\nHost: example.com\r\n" + headers + with_length(body);
}

std::string http_ok(const std::string& body, const std::string& headers) {
  return "HTTP/1.1 200 OK\r\n" + headers + with_length(body);
}

std::string http_ok_chunked(std::string_view body, u32 chunk_size, const std::string& headers) {
  std::string message = "HTTP/1.1 200 OK\r\n" + headers + "Transfer-Encoding: chunked\r\n\r\n";
  for (size_t at = 0; at < body.size(); at += chunk_size) {
    const std::string_view chunk = body.substr(at, chunk_size);
    char digits[16];
    message.append(digits, std::to_chars(digits, std::end(digits), chunk.size(), 16).ptr);
    message.append("\r\n").append(chunk).append("\r\n");
  }
  return message + "0\r\n\r\n";
}

std::string packed(std::string_view plain, Packing packing, int level) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, static_cast<int>(packing), 8, Z_DEFAULT_STRATEGY);
  std::string result(deflateBound(&stream, plain.size()) + 64, '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(plain.data());
  stream.avail_in = plain.size();
  stream.next_out = reinterpret_cast<Bytef*>(result.data());
  stream.avail_out = result.size();
  const int status = deflate(&stream, Z_FINISH);
  result.resize(stream.total_out);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) throw std::runtime_error("zlib cannot compress the sample");
  return result;
}

std::string dns_query(std::string_view name) {
  return hex("1234 0100 0001 0000 0000 0000") + dns_name(name) + hex("0001 0001");
}

std::string dns_response(std::string_view name, std::string_view canonical_name) {
  return patched(dns_query(name), 2, hex("8180 0001 0001")) + hex("c00c 0005 0001 0000003c") +
         sized(2, dns_name(canonical_name));
}

std::string certificate(const std::string& name) {
  const std::string algorithm = der_sequence(der(0x06, hex("2b6570")));  // Ed25519
  const std::string organisation = name_part("55040a", "Example");
  const std::string issuer = der_sequence(name_part("550406", "NL") + organisation + name_part("550403", "Example CA"));
  const std::string validity = der_sequence(der(0x17, "230101000000Z") + der(0x17, "330101000000Z"));
  const std::string subject = der_sequence(organisation + name_part("550403", name));
  const std::string key = der_sequence(algorithm + der(0x03, std::string(33, '\0')));
  const std::string names = der_sequence(der(0x82, name) + der(0x82, "alt." + name));
  const std::string extensions = der(0xa3, der_sequence(der_sequence(der(0x06, hex("551d11")) + der(0x04, names))));
  const std::string signed_part = der_sequence(der(0xa0, hex("020102")) + der(0x02, hex("01a2b3")) + algorithm +
                                               issuer + validity + subject + key + extensions);
  return der_sequence(signed_part + algorithm + der(0x03, std::string(65, '\0')));
}

std::string tls_record(u8 type, std::string_view fragment) {
  return static_cast<char>(type) + hex("0303") + sized(2, fragment);
}

std::string tls_client_hello(std::string_view server_name) {
  const std::string extension = hex("0000") + sized(2, sized(2, hex("00") + sized(2, server_name)));
  return tls_record(
      22, handshake(1, hex("0303") + "time" + std::string(28, 'c') + hex("00 0002c02f 0100") + sized(2, extension)));
}

std::string tls_server_flight(const std::string& certificate, u32 record_size) {
  const std::string messages = handshake(2, hex("0303") + "TIME" + std::string(28, 's') + hex("00 c02f 00")) +
                               handshake(11, sized(3, sized(3, certificate))) + handshake(14, "");
  std::string records;
  for (size_t at = 0; at < messages.size(); at += record_size)
    records += tls_record(22, messages.substr(at, record_size));
  return records;
}

}  // namespace baleen::test
