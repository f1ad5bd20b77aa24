#include "modules/classify/protocol_files.hpp"

// Every pattern is anchored, so a flow of another protocol leaves the automata dead within a few bytes.
// NULs count, case matters unless (?i) says otherwise, and a dot is any byte.
namespace baleen {
namespace {

struct BuiltinProtocol {
  const char* name;
  const char* regex;
};

// Those with a telling word or magic number come before those known only by the shape of a header.
constexpr BuiltinProtocol builtin_table[] = {
    // RFC 9113, 3.4: the client's preface.
    {"http2", R"(^PRI \* HTTP/2\.0\r\n\r\nSM\r\n\r\n)"},
    // UPnP Device Architecture, 1: discovery borrows HTTP's syntax.
    {"ssdp", R"(^(M-SEARCH|NOTIFY) \* HTTP/1\.1\r\n)"},
    // RFC 7826, 3261 and 9112: a request line or a status line. A long target may push HTTP's version out of sight.
    {"rtsp", R"(^([A-Z_]+ (\*|rtsp[su]?://[!-~]+) RTSP/[12]\.0\r\n|RTSP/[12]\.0 \d{3} ))"},
    {"sip", R"(^(\r\n)*([A-Z]+ (?i:sips?|tel):[!-~]+ SIP/2\.0\r\n|SIP/2\.0 \d{3} ))"},
    {"http", R"(^((GET|HEAD|POST|PUT|DELETE|PATCH) /|[A-Z]+ [!-~]+ HTTP/1\.[01]\r?\n|HTTP/1\.[01] \d{3}))"},
    // RFC 8446, 5.1 and 4: a handshake record that opens with a hello.
    {"tls", R"(^\x16\x03[\x00-\x04][\x00-\x40].[\x01\x02]\x00..\x03[\x00-\x03])"},
    // RFC 9147, 4 and 5.2: the same in epoch 0.
    {"dtls", R"(^\x16\xfe[\xfd\xff]\x00\x00.{8}[\x01-\x03])"},
    // RFC 9000, 17.2: a long header of version 1, version 2 (RFC 9369), a draft, or Google's forerunner, whose
    // early versions put the connection ID first.
    {"quic", R"(^[\xc0-\xff]((\x00\x00\x00\x01|\x6b\x33\x43\xcf|\xff\x00\x00.)[\x00-\x14]|[QT]0\d\d))"
             R"(|^[\x09\x0d\x19\x1d].{8}Q0\d\d)"},
    // RFC 4253, 4.2.
    {"ssh", R"(^SSH-(2\.0|1\.\d\d?)-)"},
    // RFC 5321 and 959: both greet with 220, so the greeting's words or the client's first command decide.
    {"smtp", R"((?i)^220[ -]([^\n]*[ -])?E?SMTP|^(220[ -][^\n]*\n)*(EHLO|HELO) )"},
    {"ftp", R"((?i)^220[ -](([^\n]*[ (-])?(vs|Pro)?FTPd?[ )\r]|.*\n(USER |AUTH (TLS|SSL)|FEAT\r|SYST\r|OPTS )))"},
    // RFC 9051, 7.1, and RFC 1939, 4: the greetings.
    {"imap", R"(^\* (OK|PREAUTH)[ \r])"},
    {"pop3", R"(^\+OK[ \r])"},
    // MS-SMB2, 2.1 and 2.2, perhaps after a NetBIOS session request and its answer (RFC 1002, 4.3).
    {"smb", R"(^(\x81\x00\x00\x44.{68}\x82\x00\x00\x00)?\x00...[\xfc-\xff]SMB)"},
    // MS-RDPBCGR, 2.2.1.1: an X.224 connection request with a cookie or a negotiation request.
    {"rdp", R"(^\x03\x00...\xe0\x00\x00..\x00(Cookie: msts|\x01.\x08\x00))"},
    // RFC 6143, 7.1.1.
    {"vnc", R"(^RFB \d{3}\.\d{3}\n)"},
    // MQTT 3.1 to 5.0, 3.1: CONNECT.
    {"mqtt", R"(^\x10[\x80-\xff]{0,3}[\x00-\x7f]\x00(\x04MQTT|\x06MQIsdp))"},
    // AMQP 0-9-1 and 1.0: the protocol header.
    {"amqp", R"(^AMQP[\x00-\x03][\x00\x01])"},
    // BEP 3, 5 and 15: a peer's handshake, a DHT message, or a connection to a UDP tracker.
    {"bittorrent", R"(^(\x13BitTorrent protocol|d1:[ar]d2:id20:|\x00\x00\x04\x17\x27\x10\x19\x80\x00{4}))"},
    // A request for TLS or GSSAPI, or a start-up message of version 3.
    {"postgresql", R"(^\x00\x00(\x00\x08\x04\xd2\x16[\x2f\x30]|..\x00\x03\x00[\x00-\x02][a-z_]+\x00))"},
    // The server's handshake of version 10.
    {"mysql", R"(^.\x00\x00\x00\x0a\d+\.\d+\.[ -~]+\x00)"},
    // RESP: a command is an array of bulk strings.
    {"redis", R"(^\*[1-9]\d*\r\n\$[1-9]\d?\r\n[A-Za-z][A-Za-z._]+\r\n)"},
    // RFC 8489, 5: the magic cookie.
    {"stun", R"(^[\x00-\x3f]...\x21\x12\xa4\x42)"},
    // RFC 2131, 2 and 3: the magic cookie follows BOOTP's 236 bytes.
    {"dhcp", R"(^[\x01\x02]\x01\x06.{233}\x63\x82\x53\x63)"},
    // RFC 1157, 1901 and 3412: a sequence that opens with the version.
    {"snmp", R"(^\x30([\x00-\x7f]|\x81.|\x82..)\x02\x01([\x00\x01]\x04|\x03\x30))"},
    // RFC 854: two option negotiations.
    {"telnet", R"(^(\xff[\xfb-\xfe][\x00-\x31]){2})"},
    // RFC 1035, 4.1 and 4.2.2: a standard query or its answer with one question, after a length if over TCP.
    {"dns",
     R"(^([\x00-\x10].)?..([\x00\x01][\x00\x10\x20\x30]\x00\x01\x00\x00\x00\x00\x00[\x00-\x02])"
     R"(|[\x80-\x87].\x00\x01\x00.\x00.\x00.)([\x01-\x3f][!-~][\x01-\x7e]*)?\x00[\x00\x01].[\x00\x80][\x01\x03\xff])"},
    // RFC 5905, 7.3: exactly a header of version 3 or 4, in the modes 1 to 5.
    {"ntp", R"(^[\x19-\x1d\x21-\x25\xd9-\xdd\xe1-\xe5][\x00-\x10][\x00-\x11].{45}$)"},
};

}  // namespace

std::vector<Protocol> builtin_protocols() {
  std::vector<Protocol> protocols;
  for (const auto& [name, regex] : builtin_table)
    protocols.push_back({name, {.text = regex, .dot_all = true, .name = name}});
  return protocols;
}

}  // namespace baleen
