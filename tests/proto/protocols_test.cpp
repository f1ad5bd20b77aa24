#include <openssl/sha.h>

#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Http);
BALEEN_ENGINE_SUITE(Dns);
BALEEN_ENGINE_SUITE(Tls);

// clang-format off
TEST_P(Http, RequestBuffers) {
  const std::string line = "POST /a%20b?c HTTP/1.1";
  const std::string headers =
      "Host: WWW.Example.com.:8080\r\nUser-Agent:   probe/1  \r\nCookie: a=1\r\nX-Twice: 1\r\nAccept: */*\r\n"
      "X-Folded: one\r\n two\r\nx-twice: 2\r\nContent-Length: 4\r\n";
  expect_alerts(conversation({line + "\r\n" + headers + "\r\nbody", http_ok("")}), "alert http", {
      {1, is("http.request_line", line)},
      {1, is("http.method", "POST")},
      {1, is("http.uri", "/a b?c")},
      {1, is("http.uri.raw", "/a%20b?c")},
      {1, is("flow:to_server; http.protocol", "HTTP/1.1")},
      {1, is("http.host", "www.example.com.")},
      {1, is("http.host.raw", "WWW.Example.com.:8080")},
      {1, is("http.user_agent", "probe/1")},
      {1, is("http.cookie", "a=1")},
      {1, is("http.accept", "*/*")},
      {1, is("http.content_len", "4")},
      {1, is("http.request_header", "X-Twice: 1, 2")},
      {1, is("http.header", "Host: WWW.Example.com.:8080\r\nUser-Agent: probe/1\r\nX-Twice: 1, 2\r\nAccept: */*\r\n"
                            "X-Folded: one two\r\nContent-Length: 4\r\n")},
      {1, is("http.header.raw", headers + "\r\n")},
      {1, is("http.header_names",
             "\r\nHost\r\nUser-Agent\r\nCookie\r\nX-Twice\r\nAccept\r\nX-Folded\r\nContent-Length\r\n\r\n")},
      {1, is("http.request_body", "body")},
      {0, R"(http.referer; content:!"absent";)"},
      {0, R"(http.uri; content:"POST";)"},
      {1, R"(urilen:6;)"},
      {1, R"(urilen:8,raw;)"},
      {0, R"(urilen:>6;)"},
      {1, R"(content:"X-Folded"; http.method; content:"POST";)"},
  });
}

TEST_P(Http, ResponseBuffers) {
  const std::string head =
      "HTTP/1.0 302 Look There\r\nServer: s/1\r\nSet-Cookie: b=2\r\nLocation: /x\r\nContent-Type: a/b\r\n\r\n";
  expect_alerts(conversation({http_get("/"), head + "until the end"}), "alert http", {
      {1, is("http.response_line", "HTTP/1.0 302 Look There")},
      {1, is("http.stat_code", "302")},
      {1, is("http.stat_msg", "Look There")},
      {1, is("http.server", "s/1")},
      {1, is("http.cookie", "b=2")},
      {1, is("http.location", "/x")},
      {1, is("http.content_type", "a/b")},
      {1, is("http.header", "Server: s/1\r\nLocation: /x\r\nContent-Type: a/b\r\n")},
      {1, is("http.start", "GET / HTTP/1.1\r\nHost: example.com\r\n\r\n")},
      {1, is("http.response_body", "until the end")},
      {1, is("file.data", "until the end")},
      {0, R"(flow:to_server; http.cookie; content:"b=2";)"},
  });
}

TEST_P(Http, UrisAreNormalised) {
  const std::pair<std::string, std::string> uris[] = {
      {R"(http://Ex.COM:8080/A//b/./c/../%44%2fe\f%2541+%u0041?Q=%41+b%2541//./x)", "/A/b/D/e/f%41+A?Q=A+b%41//./x"},
      {"/../../etc/passwd", "/etc/passwd"},
      {"/one/%2e%2e/two",   "/two"},
      {"/100%zz%4",         "/100%zz%4"},
  };
  std::string requests;
  std::vector<RuleRow> rows{{1, is("http.host", "ex.com")}};
  for (const auto& [raw, normal] : uris) {
    requests += http_get(raw);
    rows.push_back({1, is("http.uri.raw", raw) + is("http.uri", normal)});
  }
  expect_alerts(conversation({requests}), "alert http", rows);
}

TEST_P(Http, LegacySpellings) {
  const std::string request = http_post("/p%61th", "sent", "User-Agent: probe\r\nCookie: a=1\r\nReferer: r\r\n");
  expect_alerts(conversation({request, http_ok("got")}), "alert tcp", {
      {1, R"(content:"POST"; http_method; content:"/path"; http_uri; content:"sent"; http_client_body;)"},
      {1, R"(content:"/p%61"; http_raw_uri; content:"example"; http_host; content:"probe"; http_user_agent;)"},
      {1, R"(content:"a=1"; http_cookie; content:"Referer"; http_header; content:"Cookie"; http_raw_header;)"},
      {0, R"(content:"Cookie"; http_header;)"},
      {1, R"(content:"200"; http_stat_code; content:"OK"; http_stat_msg; content:"got"; http_server_body;)"},
      {1, R"(content:"/p"; http_uri; content:"th"; http_uri; distance:1; within:2;)"},
      {1, R"(uricontent:"/path";)"},
      {1, R"(file_data; content:"got";)"},
      {1, R"(http_header_names; content:"Referer";)"},
      {1, R"(pcre:"/^\/path$/U"; pcre:"/%61/I"; pcre:"/^sent/P"; pcre:"/^probe$/V";)"},
      {0, R"(pcre:"/%61/U";)"},
  });
}

TEST_P(Http, TransactionsAreKeptApart) {
  const Traffic traffic = conversation({
      http_get("/one", "User-Agent: first\r\n") + "HEAD /two HTTP/1.1\r\n\r\n" + http_get("/three"),
      http_ok("1st") + "HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n" + "HTTP/1.1 304 Not Modified\r\n\r\n",
      "PUT /four HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n",
      "HTTP/1.1 100 Continue\r\n\r\n",
      "sent",
      http_ok_chunked("the 4th", 2),
      "POST /five HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\nX-Trailer: 1\r\n\r\n",
      http_ok(http_get("/inside")),
  });
  expect_alerts(traffic, "alert http", {
      {5, R"(http.uri; content:"/";)"},
      {4, is("http.stat_code", "200")},
      {1, is("http.stat_code", "304")},
      {1, R"(http.uri; content:"/one"; http.user_agent; content:"first";)"},
      {0, R"(http.uri; content:"/three"; http.user_agent; content:"first";)"},
      {1, R"(http.uri; content:"/four";)" + is("http.request_body", "sent")},
      {1, is("http.request_body", "abc")},
      {1, is("file.data", "the 4th")},
      {0, R"(file.data; content:"304";)"},
      {0, R"(http.uri; content:"/inside";)"},
  });
}

TEST_P(Http, UploadedFilesAreCutOutOfAForm) {
  const std::string form =
      "--B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nfield\r\n"
      "--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"1\"\r\n\r\nfirst\r\n"
      "--B\r\nContent-Disposition: form-data; name=\"g\"; filename=\"2\"\r\n\r\nsecond\r\n--B--\r\n";
  const std::string request = http_post("/", form, "Content-Type: multipart/form-data; boundary=B\r\n");
  expect_alerts(conversation({request, http_ok("")}), "alert http", {
      {1, is("file.data", "first")},
      {1, is("file.data", "second")},
      {0, R"(file.data; content:"field";)"},
      {1, is("http.request_body", form)},
  });
}

TEST_P(Http, LongBodiesAreInspectedInWindowsUpToTheLimit) {
  std::string body = Random{1}.text(110'000);
  body = patched(patched(patched(body, 0, "START"), 102'395, "LIMITBEYOND"), 41'995, "STRADDLES");
  for (u32 at = 1000; at < 100'000; at += 10'000) body = patched(body, at, "OFTEN");
  const Traffic traffic = conversation({http_get("/"), http_ok(body), http_get("/"), http_ok_chunked(body, 999),
                                        http_get("/"), http_ok(packed(body), "Content-Encoding: gzip\r\n")});
  for (const bool is_inline : {false, true}) {
    if (is_inline) options.make_inline();
    expect_alerts(traffic, "alert http", {
        {3, R"(file.data; content:"START"; startswith;)"},
        {3, R"(file.data; content:"STRADDLES";)"},
        {3, R"(file.data; content:"STRADDLES"; offset:41995; depth:9;)"},
        {3, R"(file.data; content:"OFTEN";)"},
        {3, R"(file.data; content:"LIMIT";)"},
        {0, R"(file.data; content:"BEYOND";)"},
    });
  }
}

TEST_P(Http, MisframedMessagesLoseNeitherTheirBytesNorTheNextMessage) {
  const struct {
    const char* name;
    std::vector<std::string> messages;
  } cases[] = {
      {"no length",     {"POST / HTTP/1.1\r\nHost: a\r\n\r\nPOSTED=marker\r\n", http_ok("")}},
      {"short length",  {http_get("/"), "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nmarker"}},
      {"body on a 304", {http_get("/"), "HTTP/1.1 304 Same\r\nContent-Length: 6\r\n\r\nmarker"}},
      {"body held back", {"PUT / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 500\r\n\r\n",
                          "HTTP/1.1 401 No\r\nContent-Length: 6\r\n\r\nmarker"}},
  };
  const std::string rules = rule(1, "alert http", R"(file.data; content:"marker";)") +
                            rule(2, "alert http", is("http.uri", "/next")) + rule(3, "alert http", is("file.data", "next"));
  for (auto [name, messages] : cases) {
    messages.insert(messages.end(), {http_get("/next"), http_ok("next")});
    const Inspection seen = run(rules, conversation(messages));
    for (const u32 sid : {1, 2, 3}) {
      EXPECT_EQ(seen.count(sid), 1U) << name << ", sid " << sid;
    }
  }
  for (const char* response : {"marker", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nmarker\r\n"}) {
    EXPECT_EQ(run(rules, conversation({http_get("/"), response})).count(1), 1U) << response;
  }
}

TEST_P(Http, APlainBodyIsInspectedAfterAGap) {
  Traffic traffic;
  Connection{traffic}.open().send(from_client, http_get("/"))
      .send(from_server, "HTTP/1.1 200 OK\r\nContent-Length: 20\r\n\r\nbefore").lose(from_server, 9)
      .send(from_server, "after").send(from_client, http_get("/")).send(from_server, http_ok("next")).close();
  expect_alerts(traffic, "alert http", {
      {1, R"(file.data; content:"before";)"},
      {1, R"(file.data; content:"after"; offset:15; depth:5;)"},
      {0, R"(file.data; content:"after"; startswith;)"},
      {0, R"(file.data; content:"beforeafter";)"},
      {1, is("file.data", "next")},
  });
}

TEST_P(Http, WhatAProxyTunnelsIsRecognised) {
  const std::string connect = "CONNECT example.com:443 HTTP/1.1\r\n\r\n";
  const std::string granted = "HTTP/1.1 200 Connection established\r\n\r\n";
  expect_alerts(conversation({connect, granted, tls_client_hello("example.com"), tls_server_flight(certificate("a"))}), "alert tcp", {
      {1, is("http.method", "CONNECT")},
      {1, is("tls.sni", "example.com")},
      {1, is("tls.cert_serial", "01:a2:B3")},
  });
}
// clang-format on

TEST_P(Tls, OneMarkNegatesAListOfVersions) {
  expect_alerts(
      conversation({tls_client_hello("example.com")}), "alert tls",
      {{1, "ssl_version:!sslv3,tls1.0;"}, {0, "ssl_version:!sslv3,tls1.2;"}, {1, "ssl_version:sslv3,tls1.2;"}});
}

TEST_P(Tls, ARecordTooShortForSsl2IsCounted) {
  const Traffic traffic = conversation({tls_client_hello("example.com"), hex("8000000000")});
  EXPECT_EQ(run(rule(1, "alert tls", "tls.version:1.2;"), traffic).skipped(), "tls_invalid=1");
}

TEST_P(Http, BodiesThatZlibPackedComeOutWhole) {
  Random random{1};
  std::vector<std::string> messages;
  std::vector<RuleRow> rows;
  for (const Packing packing : {Packing::gzip, Packing::zlib, Packing::raw_deflate}) {
    for (const int level : {0, 1, 9}) {
      for (const u32 size : {20, 3000}) {
        const std::string body = random.text(size) + random.bytes(size / 4) + repeated(random.text(3), size / 2);
        const std::string coding = packing == Packing::gzip ? "gzip" : "deflate";
        messages.push_back(http_get("/"));
        messages.push_back(http_ok(packed(body, packing, level), "Content-Encoding: " + coding + "\r\n"));
        rows.push_back({1, is("file.data", body)});
      }
    }
  }
  messages.insert(messages.end(),
                  {http_get("/"), http_ok(packed(packed("two layers")), "Content-Encoding: gzip, gzip\r\n"),
                   http_get("/"), http_ok("not packed after all", "Content-Encoding: gzip\r\n")});
  rows.insert(rows.end(), {{1, is("file.data", "two layers")}, {1, is("file.data", "not packed after all")}});
  expect_alerts(conversation(messages), "alert http", rows);
}

// clang-format off
TEST_P(Dns, BuffersOverUdpAndTcp) {
  const std::string query = dns_query("Www.Bad.test");
  const std::string response = dns_response("Www.Bad.test", "cdn.test");
  const Route route = to_port(53);
  for (const Traffic& traffic : {traffic_of({udp_frame(query, route), udp_frame(response, route.reversed())}),
                                 conversation({sized(2, query), sized(2, response)}, route)}) {
    expect_alerts(traffic, "alert dns", {
        {1, is("dns.query", "Www.Bad.test")},
        {1, is("dns_query", "Www.Bad.test")},
        {2, is("dns.queries.rrname", "Www.Bad.test")},
        {1, is("dns.answers.rrname", "Www.Bad.test")},
        {1, is("dns.response.rrname", "cdn.test")},
        {0, R"(dns.query; content:"bad";)"},
        {1, R"(dns.query; to_lowercase; content:"bad";)"},
        {1, R"(dns.query; dotprefix; content:".www.bad.test"; nocase; endswith;)"},
        {0, R"(dns.query; content:".www.bad.test"; nocase;)"},
        {2, "dns.opcode:0;"},
        {0, "dns.opcode:!0;"},
    });
  }
}
// clang-format on

TEST_P(Dns, MalformedMessagesAreCountedAndLaterOnesParsed) {
  const std::string query = dns_query("bad.test");
  Traffic traffic;
  for (const std::string& message : {query, query.substr(0, 18), patched(query, 12, hex("c00c")),
                                     patched(query, 12, hex("c0ff")), patched(query, 4, hex("ffff")), query}) {
    traffic.add(udp_frame(message, to_port(53)));
  }
  traffic.add(udp_frame(query, to_port(54)));
  const Inspection seen = run(rule(1, "alert dns", R"(dns.query; content:"bad";)"), traffic);
  EXPECT_EQ(seen.summary(), "1@1 1@6");
  EXPECT_EQ(seen.skipped(), "dns_invalid=4");
}

std::string fingerprint(const std::string& der) {
  unsigned char digest[SHA_DIGEST_LENGTH];
  SHA1(reinterpret_cast<const unsigned char*>(der.data()), der.size(), digest);
  std::string text;
  for (const u8 byte : digest) text += {':', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text.substr(1);
}

// clang-format off
TEST_P(Tls, HandshakeBuffers) {
  const std::string der = certificate("site.test");
  for (const u32 record_size : {16384, 50}) {
    expect_alerts(conversation({tls_client_hello("asked.test"), tls_server_flight(der, record_size)}), "alert tls", {
        {1, is("tls.sni", "asked.test")},
        {1, is("tls_sni", "asked.test")},
        {1, is("tls.random_time", "time")},
        {1, is("tls.random_bytes", std::string(28, 's'))},
        {1, is("ja3.string", "771,49199,0,,")},
        {1, is("ja3.hash", "61cfdf1a447a978ff66f0880924eded7")},
        {1, is("ja3s.string", "771,49199,")},
        {1, is("tls.cert_subject", "O=Example, CN=site.test")},
        {1, is("tls.cert_issuer", "C=NL, O=Example, CN=Example CA")},
        {1, is("tls.cert_serial", "01:A2:B3")},
        {1, is("tls.cert_fingerprint", fingerprint(der))},
        {1, is("tls.subjectaltname", "alt.site.test")},
        {1, is("tls.certs", der)},
        {0, R"(tls.cert_subject; content:"Example CA";)"},
        {1, R"(tls.subject:"CN=site.test"; tls.issuerdn:"CN=Example CA";)"},
        {1, "flow:to_client; tls.version:1.2;"},
        {0, "tls.version:1.3;"},
        {1, "flow:to_server; ssl_version:tls1.2;"},
        {1, "tls.cert_chain_len:1;"},
    });
  }
}
// clang-format on

TEST_P(Tls, RawInspectionStopsOnceEncrypted) {
  const Traffic traffic =
      conversation({tls_client_hello("asked.test"), tls_server_flight(certificate("site.test")),
                    tls_application_data("first"), tls_application_data("second"), tls_application_data("needle")});
  for (const EncryptionHandling handling : {EncryptionHandling::track_only, EncryptionHandling::full}) {
    options.proto.tls.encryption = handling;
    const u32 when_encrypted = handling == EncryptionHandling::full ? 1 : 0;
    expect_alerts(traffic, "alert tcp",
                  {{1, R"(content:"asked.test";)"},
                   {1, R"(content:"Example CA";)"},
                   {when_encrypted, R"(content:"needle";)"},
                   {when_encrypted, R"(content:"needle"; flow:no_stream;)"}});
  }
}

TEST_P(Tls, MalformedHandshakesAreCounted) {
  const std::pair<std::string, const char*> cases[] = {
      {tls_server_flight(certificate("site.test").substr(0, 40)), "certificate_invalid=1"},
      {"this is no record", "tls_invalid=1"},
  };
  const std::string rules = rule(1, "alert tls", R"(tls.sni; content:"asked";)") +
                            rule(2, "alert tls", R"(tls.cert_subject; content:"site";)");
  for (const auto& [answer, skipped] : cases) {
    const Inspection seen = run(rules, conversation({tls_client_hello("asked.test"), answer}));
    EXPECT_EQ(seen.summary(), "1@7");
    EXPECT_EQ(seen.skipped(), skipped);
  }
}

}  // namespace
}  // namespace baleen::test
