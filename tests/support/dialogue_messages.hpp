#pragma once

#include <string>
#include <vector>

#include "base/types.hpp"

// Messages of the protocols that are parsed as dialogues.
namespace baleen::test {

std::string ssh_record(u8 type, std::string_view payload);
// Its lists are "kex", "host", and "enc", "mac" and "zip", each with 0 for the client's way and 1 for the server's.
std::string ssh_key_exchange_init();

// In lines of 76 digits.
std::string base64_lines(std::string_view plain);
// A text that names http://example.com/a, and the file as an attachment.
std::string mail_with(const std::string& name, std::string_view file);

constexpr std::string_view rpc_interface = "12345678-1234-abcd-ef00-0123456789ab";  // of version 1.0
std::string rpc_bind(u32 call, u16 context, bool big_endian = false);
std::string rpc_bind_ack(u32 call, u16 result = 0);
std::string rpc_request(u32 call, u16 context, u16 operation, std::string_view stub, u8 flags = 3,
                        bool big_endian = false);
std::string rpc_response(u32 call, std::string_view stub);
std::string rpc_datagram(u8 type, u16 operation, std::string_view stub, u8 flags = 0);

// Each gives a request and its response, in NetBIOS's frames. The file's id is made of one byte.
struct SmbExchange {
  std::string request;
  std::string response;
};
SmbExchange smb2_negotiate();
SmbExchange smb2_logon(u64 message, std::string_view domain, std::string_view user);
SmbExchange smb2_tree_connect(u64 message, std::string_view share, u32 tree, bool is_pipe);
SmbExchange smb2_create(u64 message, u32 tree, std::string_view name, char file);
SmbExchange smb2_write(u64 message, u32 tree, char file, u64 offset, std::string_view data);
SmbExchange smb2_read(u64 message, u32 tree, char file, u64 offset, std::string_view data);
SmbExchange smb2_close(u64 message, u32 tree, char file);
// The messages of some frames, as one compound.
std::string smb2_compound(const std::vector<std::string>& frames);
SmbExchange smb1_create(u16 message, std::string_view name, u16 file);
// A chain of one write for each part.
SmbExchange smb1_write(u16 message, u16 file, const std::vector<std::string>& parts);
SmbExchange smb1_close(u16 message, u16 file);

// For krbtgt in the realm EXAMPLE.TEST.
std::string kerberos_request(std::string_view user);
std::string kerberos_reply(std::string_view user, u8 encryption, u8 ticket_encryption);
std::string kerberos_error(u8 code);

constexpr std::string_view http2_preface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
std::string http2_frame(u8 type, u8 flags, u32 stream, std::string_view payload);
// Literals that the table takes in, from "name: value".
std::string hpack(const std::vector<std::string>& headers);

std::string quic_crypto_frame(u32 offset, std::string_view data);
// Sealed with the keys that RFC 9001 and RFC 9369 print for their examples.
enum class QuicSender : u8 { client, server, client_of_version_2 };
std::string quic_initial(QuicSender sender, u8 number, std::string frames);

}  // namespace baleen::test
