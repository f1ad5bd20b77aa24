#include "support/dialogue_messages.hpp"

#include <algorithm>

#include "baleen/aes.hpp"
#include "modules/log_text.hpp"
#include "support/wire.hpp"

namespace baleen::test {
namespace {

std::string zeros(size_t count) { return std::string(count, '\0'); }  // NOLINT(modernize-return-braced-init-list)

std::string utf16(std::string_view text) {
  std::string wide;
  for (const char letter : text) wide += little_endian(static_cast<u8>(letter), 2);
  return wide;
}

std::string rpc_number(u64 value, u32 size, bool big) {
  return big ? big_endian(value, size) : little_endian(value, size);
}

std::string rpc_uuid(bool big) {
  return rpc_number(0x12345678, 4, big) + rpc_number(0x1234, 2, big) + rpc_number(0xabcd, 2, big) +
         hex("ef000123456789ab");
}

std::string rpc_packet(u8 type, u8 flags, u32 call, const std::string& body, bool big = false) {
  return hex("0500") + big_endian(type, 1) + big_endian(flags, 1) + hex(big ? "00000000" : "10000000") +
         rpc_number(16 + body.size(), 2, big) + zeros(2) + rpc_number(call, 4, big) + body;
}

SmbExchange smb2_exchange(u16 command, u64 message, u32 tree, const std::string& asked, const std::string& answered) {
  const auto framed = [&](u32 flags, const std::string& body) {
    return sized(4, hex("fe534d42 4000 0000 00000000") + little_endian(command, 4) + little_endian(flags, 8) +
                        little_endian(message, 8) + zeros(4) + little_endian(tree, 4) + little_endian(7, 8) +
                        zeros(16) + body);
  };
  return {framed(0, asked), framed(1, answered)};
}

std::string smb1_header(u8 command, u16 message, bool is_response) {
  return hex("ff534d42") + big_endian(command, 1) + zeros(4) + hex(is_response ? "80 0040" : "00 0040") + zeros(12) +
         hex("0100 0200 0300") + little_endian(message, 2);
}

std::string smb1_block(const std::string& words, const std::string& bytes) {
  return big_endian(words.size() / 2, 1) + words + little_endian(bytes.size(), 2) + bytes;
}

std::string tagged(u8 tag, const std::string& contents) {
  return big_endian(tag, 1) + (contents.size() < 0x80 ? sized(1, contents) : '\x82' + sized(2, contents));
}
std::string integer_member(u8 number, u8 value) { return tagged(0xa0 + number, tagged(2, big_endian(value, 1))); }
std::string realm_member(u8 number) { return tagged(0xa0 + number, tagged(0x1b, "EXAMPLE.TEST")); }
std::string name_member(u8 number, const std::string& parts) {
  return tagged(0xa0 + number, tagged(0x30, integer_member(0, 1) + tagged(0xa1, tagged(0x30, parts))));
}
std::string service_member(u8 number) {
  return name_member(number, tagged(0x1b, "krbtgt") + tagged(0x1b, "EXAMPLE.TEST"));
}
std::string secret_member(u8 number, u8 encryption) {
  return tagged(0xa0 + number, tagged(0x30, integer_member(0, encryption) + tagged(0xa2, tagged(4, "sealed"))));
}

}  // namespace

std::string ssh_record(u8 type, std::string_view payload) {
  return sized(4, '\4' + big_endian(type, 1).append(payload) + zeros(4));
}

std::string ssh_key_exchange_init() {
  std::string lists;
  for (const char* list : {"kex", "host", "enc0", "enc1", "mac0", "mac1", "zip0", "zip1", "", ""})
    lists += sized(4, list);
  return ssh_record(20, zeros(16) + lists + zeros(5));
}

std::string base64_lines(std::string_view plain) {
  std::string lines;
  for (size_t at = 0; at < plain.size(); at += 57) lines += base64(bytes_of(plain.substr(at, 57))) + "\r\n";
  return lines;
}

std::string mail_with(const std::string& name, std::string_view file) {
  return "From: a@example.org\r\nTo: \"Doe, J\" <b@example.org>, c@example.org\r\nSubject: two\r\n lines\r\n"
         "Content-Type: multipart/mixed; boundary=\"cut\"\r\n\r\n--cut\r\nContent-Transfer-Encoding: "
         "quoted-printable\r\n\r\n"
         "See http://exam=\r\nple.com/=61 now\r\n--cut\r\nContent-Disposition: attachment; filename=\"" +
         name + "\"\r\nContent-Transfer-Encoding: base64\r\n\r\n" + base64_lines(file) + "--cut--\r\n";
}

std::string rpc_bind(u32 call, u16 context, bool big_endian) {
  return rpc_packet(11, 3, call,
                    zeros(8) + hex("01000000") + rpc_number(context, 2, big_endian) + hex("0100") +
                        rpc_uuid(big_endian) + rpc_number(1, 4, big_endian) + zeros(20),
                    big_endian);
}

std::string rpc_bind_ack(u32 call, u16 result) {
  return rpc_packet(12, 3, call, zeros(8) + hex("0400 31333500 0000 01000000") + little_endian(result, 4) + zeros(20));
}

std::string rpc_request(u32 call, u16 context, u16 operation, std::string_view stub, u8 flags, bool big_endian) {
  const std::string body =
      zeros(4) + rpc_number(context, 2, big_endian) + rpc_number(operation, 2, big_endian).append(stub);
  return rpc_packet(0, flags, call, body, big_endian);
}

std::string rpc_response(u32 call, std::string_view stub) { return rpc_packet(2, 3, call, zeros(8).append(stub)); }

std::string rpc_datagram(u8 type, u16 operation, std::string_view stub, u8 flags) {
  return '\4' + big_endian(type, 1) + big_endian(flags, 1) + hex("00 10000000") + zeros(16) + rpc_uuid(false) +
         std::string(16, '\x11') + zeros(4) + hex("01000000 09000000") + little_endian(operation, 2) + zeros(4) +
         little_endian(stub.size(), 2) + zeros(4).append(stub);
}

SmbExchange smb2_negotiate() {
  return smb2_exchange(0, 0, 0, hex("2400 0200") + zeros(32) + hex("0202 1103"), hex("4100 0000 1103") + zeros(58));
}

SmbExchange smb2_logon(u64 message, std::string_view domain, std::string_view user) {
  const auto place = [](size_t size, size_t at) {
    return repeated(little_endian(2 * size, 2), 2) + little_endian(at, 4);
  };
  const std::string token = "NTLMSSP" + hex("00 03000000") + zeros(16) + place(domain.size(), 64) +
                            place(user.size(), 64 + 2 * domain.size()) + zeros(16) + hex("01000000") + utf16(domain) +
                            utf16(user);
  return smb2_exchange(1, message, 0,
                       hex("1900") + zeros(10) + hex("5800") + little_endian(token.size(), 2) + zeros(8) + token,
                       hex("0900") + zeros(6));
}

SmbExchange smb2_tree_connect(u64 message, std::string_view share, u32 tree, bool is_pipe) {
  return smb2_exchange(3, message, tree, hex("0900 0000 4800") + little_endian(2 * share.size(), 2) + utf16(share),
                       hex(is_pipe ? "1000 02" : "1000 01") + zeros(13));
}

SmbExchange smb2_create(u64 message, u32 tree, std::string_view name, char file) {
  return smb2_exchange(
      5, message, tree,
      hex("3900") + zeros(42) + hex("7800") + little_endian(2 * name.size(), 2) + zeros(8) + utf16(name),
      hex("5900") + zeros(62) + std::string(16, file) + zeros(8));
}

SmbExchange smb2_write(u64 message, u32 tree, char file, u64 offset, std::string_view data) {
  const std::string size = little_endian(data.size(), 4);
  return smb2_exchange(
      9, message, tree,
      hex("3100 7000") + size + little_endian(offset, 8) + std::string(16, file) + zeros(16).append(data),
      hex("1100 0000") + size + zeros(8));
}

SmbExchange smb2_read(u64 message, u32 tree, char file, u64 offset, std::string_view data) {
  const std::string size = little_endian(data.size(), 4);
  return smb2_exchange(8, message, tree,
                       hex("3100 0000") + size + little_endian(offset, 8) + std::string(16, file) + zeros(17),
                       hex("1100 5000") + size + zeros(8).append(data));
}

SmbExchange smb2_close(u64 message, u32 tree, char file) {
  return smb2_exchange(6, message, tree, hex("1800") + zeros(6) + std::string(16, file), hex("3c00") + zeros(58));
}

std::string smb2_compound(const std::vector<std::string>& frames) {
  std::string messages;
  for (const std::string& frame : frames) {
    std::string message = frame.substr(4);
    message.resize(round_up<size_t>(message.size(), 8));
    messages += &frame == &frames.back() ? frame.substr(4) : patched(message, 20, little_endian(message.size(), 4));
  }
  return sized(4, messages);
}

SmbExchange smb1_create(u16 message, std::string_view name, u16 file) {
  return {sized(4, smb1_header(0xa2, message, false) + smb1_block('\xff' + zeros(47), std::string{name} + '\0')),
          sized(4, smb1_header(0xa2, message, true) +
                       smb1_block('\xff' + zeros(4) + little_endian(file, 2) + zeros(61), ""))};
}

SmbExchange smb1_write(u16 message, u16 file, const std::vector<std::string>& parts) {
  constexpr u32 block_head_size = 27;
  std::string request = smb1_header(0x2f, message, false);
  u32 offset = 0;
  for (const std::string& part : parts) {
    const size_t data_at = request.size() + block_head_size;
    request += smb1_block(hex(&part == &parts.back() ? "ff00" : "2f00") + little_endian(data_at + part.size(), 2) +
                              little_endian(file, 2) + little_endian(offset, 4) + zeros(10) +
                              little_endian(part.size(), 2) + little_endian(data_at, 2),
                          part);
    offset += part.size();
  }
  return {sized(4, request), sized(4, smb1_header(0x2f, message, true) + smb1_block('\xff' + zeros(11), ""))};
}

SmbExchange smb1_close(u16 message, u16 file) {
  return {sized(4, smb1_header(4, message, false) + smb1_block(little_endian(file, 2) + zeros(4), "")),
          sized(4, smb1_header(4, message, true) + smb1_block("", ""))};
}

std::string kerberos_request(std::string_view user) {
  const std::string body = name_member(1, tagged(0x1b, std::string{user})) + realm_member(2) + service_member(3);
  return tagged(0x6a, tagged(0x30, integer_member(1, 5) + integer_member(2, 10) + tagged(0xa4, tagged(0x30, body))));
}

std::string kerberos_reply(std::string_view user, u8 encryption, u8 ticket_encryption) {
  const std::string ticket =
      integer_member(0, 5) + realm_member(1) + service_member(2) + secret_member(3, ticket_encryption);
  return tagged(0x6b,
                tagged(0x30, integer_member(0, 5) + integer_member(1, 11) + realm_member(3) +
                                 name_member(4, tagged(0x1b, std::string{user})) +
                                 tagged(0xa5, tagged(0x61, tagged(0x30, ticket))) + secret_member(6, encryption)));
}

std::string kerberos_error(u8 code) {
  return tagged(0x7e, tagged(0x30, integer_member(0, 5) + integer_member(1, 30) + integer_member(6, code) +
                                       realm_member(9) + service_member(10)));
}

std::string http2_frame(u8 type, u8 flags, u32 stream, std::string_view payload) {
  return big_endian(payload.size(), 3) + big_endian(type, 1) + big_endian(flags, 1) +
         big_endian(stream, 4).append(payload);
}

std::string hpack(const std::vector<std::string>& headers) {
  std::string block;
  for (const std::string& header : headers) {
    const size_t end = header.find(": ");
    block += '\x40' + sized(1, header.substr(0, end)) + sized(1, header.substr(end + 2));
  }
  return block;
}

std::string quic_crypto_frame(u32 offset, std::string_view data) {
  return '\6' + big_endian(0x4000 | offset, 2) + big_endian(0x4000 | data.size(), 2).append(data);
}

std::string quic_initial(QuicSender sender, u8 number, std::string frames) {
  constexpr const char* secrets[] = {
      "1f369613dd76d5467730efcbe3b1a22d 9f50449e04a0e810283a1e9933adedd2 fa044b2f42a3fd3b46fb255c",
      "cf3a5331653c364c88f0f379b6067e37 c206b8d9b9f0f37644430b490eeaa314 0ac1493ca1905853b0bba03e",
      "8b1a0bc121284290a29e0971b5cd045d 45b95e15235d6f45a6b19cbcb0294ba9 91f73e2351d8fa91660e909f"};
  const std::string secret = hex(secrets[static_cast<u32>(sender)]);
  frames += zeros(8);
  std::string header = hex(sender == QuicSender::client_of_version_2 ? "d0 6b3343cf" : "c0 00000001") +
                       hex(sender == QuicSender::server ? "00 00 00" : "08 8394c8f03e515708 00 00") +
                       big_endian(0x4000 | (1 + frames.size() + 16), 2) + big_endian(number, 1);
  GcmNonce nonce{};
  std::ranges::copy(secret.substr(32), nonce.begin());
  nonce.back() ^= number;
  const AesBlock tag = gcm_seal(AesKey{bytes_of(secret).first(16)}, nonce, bytes_of(header), bytes_of(frames),
                                reinterpret_cast<u8*>(frames.data()));
  frames += text_of(tag.view());
  AesBlock sample;
  std::copy_n(frames.begin() + 3, 16, sample.bytes.begin());
  const AesBlock mask = AesKey{bytes_of(secret).slice(16, 16)}.encrypt_block(sample);
  header.front() = static_cast<char>(header.front() ^ (mask.bytes[0] & 0x0f));
  header.back() = static_cast<char>(header.back() ^ mask.bytes[1]);
  return header + frames;
}

}  // namespace baleen::test
