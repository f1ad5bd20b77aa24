#include "support/dialogue_samples.hpp"

#include <fmt/core.h>

#include "support/messages.hpp"
#include "support/wire.hpp"

namespace baleen::test {

Turns turns_of(const std::vector<SmbExchange>& exchanges) {
  Turns turns;
  for (const auto& [request, response] : exchanges) turns.insert(turns.end(), {request, response});
  return turns;
}

Turns smtp_session(const std::string& mail) {
  return {"",
          "220 ready\r\n",
          "EHLO client.test\r\n",
          "250-hello\r\n250 PIPELINING\r\n",
          "MAIL FROM:<a@example.org> SIZE=9\r\nRCPT TO:<b@example.org>\r\nRCPT TO:<c@example.org>\r\nDATA\r\n",
          "250 ok\r\n250 ok\r\n250 ok\r\n354 go on\r\n",
          mail + ".\r\n",
          "250 queued\r\n",
          "QUIT\r\n",
          "221 bye\r\n"};
}

std::vector<Turns> sample_dialogues(const std::string& text) {
  const std::string front = text.substr(0, text.size() / 2);
  const std::string back = text.substr(front.size());
  const std::string stub = rpc_request(2, 0, 9, "NEE", 1) + rpc_request(2, 0, 9, "DLE" + front.substr(0, 9), 2);
  const std::string zipped = packed(text);
  const std::string keys = ssh_key_exchange_init() + ssh_record(21, "");
  return {
      {"SSH-2.0-Client_1 note\r\n", "SSH-2.0-Server_2\r\n", keys, keys, "sealed", "sealed"},
      smtp_session(mail_with("a.bin", text)),
      {"", "220 (ready)\r\n", "USER guest\r\n", "331 more\r\n", "PORT 10,9,9,9,4,0\r\n", "200-fine\r\n200 ok\r\n"},
      turns_of({smb2_negotiate(), smb2_logon(1, "CORP", "robin"), smb2_tree_connect(2, "\\\\host\\share", 5, false),
                smb2_create(3, 5, "b.bin", 'f'), smb2_write(4, 5, 'f', 0, front),
                smb2_write(5, 5, 'f', front.size(), back), smb2_close(6, 5, 'f'),
                smb2_tree_connect(7, "\\\\host\\IPC$", 6, true), smb2_create(8, 6, "spoolss", 'p'),
                smb2_write(9, 6, 'p', 0, rpc_bind(1, 0)), smb2_read(10, 6, 'p', 0, rpc_bind_ack(1)),
                smb2_write(11, 6, 'p', 0, stub.substr(0, 10)), smb2_write(12, 6, 'p', 0, stub.substr(10)),
                smb2_read(13, 6, 'p', 0, rpc_response(2, "done"))}),
      turns_of({smb1_create(1, "c.bin", 0x4000), smb1_write(2, 0x4000, {"NEE", "DLE"}), smb1_close(3, 0x4000)}),
      {rpc_bind(1, 0), rpc_bind_ack(1), stub, rpc_response(2, "done")},
      {sized(4, kerberos_request("robin")), sized(4, kerberos_reply("robin", 23, 18))},
      {std::string{http2_preface} + http2_frame(4, 0, 0, hex("0003 00000064")) +
           http2_frame(1, 5, 1, hpack({":method: GET", ":path: /b", ":authority: Example.test"})),
       http2_frame(4, 0, 0, "") + http2_frame(1, 4, 1, hpack({":status: 200", "content-encoding: gzip"})) +
           http2_frame(0, 0, 1, zipped.substr(0, 9)) + http2_frame(0, 9, 1, '\2' + zipped.substr(9) + "..")},
  };
}

std::string dialogue_rules() {
  return R"(
alert ssh any any -> any any (ssh.software; content:"Server_2"; sid:1;)
alert ssh any any -> any any (ssh.hassh.string; content:"kex|3b|enc0"; sid:2;)
alert smtp any any -> any any (smtp.rcpt_to; content:"<c@"; file.data; content:"NEEDLE"; sid:3;)
alert smtp any any -> any any (email.url; content:"example.com/a"; sid:4;)
alert tcp any any -> any any (ftpbounce; sid:5;)
alert smb any any -> any any (file.name; content:"b.bin"; file.data; content:"NEEDLE"; sid:6;)
alert smb any any -> any any (smb.ntlmssp_user; content:"robin"; sid:7;)
alert smb any any -> any any (flow:to_server; dce_opnum:9; dce_stub_data; content:"NEEDLE"; startswith; sid:8;)
alert smb any any -> any any (filename:"c.bin"; filesize:6; sid:9;)
alert tcp any any -> any any (flow:to_server; app-layer-protocol:dcerpc; app-layer-protocol:!smb; content:"DLE"; sid:10;)
alert krb5 any any -> any any (app-layer-event:krb5.weak_encryption; sid:11;)
alert http any any -> any any (http.uri; content:"/b"; bsize:2; http.host; content:"example.test"; sid:12;)
alert http2 any any -> any any (http.stat_code; content:"200"; file.data; content:"NEEDLE"; sid:13;)
alert http2 any any -> any any (frame:pdu; content:"|0003 00000064|"; sid:14;)
)";
}

void add_ftp_transfer(Traffic& traffic, const Route& control, u16 data_port, const std::string& command,
                      const std::string& text) {
  Route route = control;
  route.source_port += 20000;
  route.destination_port = data_port;
  Connection commands{traffic, control};
  Connection data{traffic, route};
  commands.open().send(from_server, "220 ready\r\n").send(from_client, "USER a\r\n").send(from_server, "230 in\r\n");
  commands.send(from_client, "EPSV\r\n").send(from_server, fmt::format("229 Passive (|||{}|)\r\n", data_port));
  data.open();
  commands.send(from_client, command + "\r\n").send(from_server, "150 opening\r\n");
  data.send(command.starts_with("STOR") ? from_client : from_server, text).close();
  commands.send(from_server, "226 done\r\n").close();
}

}  // namespace baleen::test
