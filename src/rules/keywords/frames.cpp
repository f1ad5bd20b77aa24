#include <algorithm>

#include "proto/description.hpp"
#include "rules/keywords/protocol_rules.hpp"
#include "rules/rule_protocols.hpp"

namespace baleen {
namespace {

struct NamedFrame {
  std::string name;
  BufferKind kind;
};

std::vector<NamedFrame> list_frames() {
  std::vector<NamedFrame> frames{
      {"http1.request", {Field::http_request_frame, AppProtocol::http, direction::to_server, milestone::complete}},
      {"http1.response", {Field::http_response_frame, AppProtocol::http, direction::to_client, milestone::complete}},
      {"dns.pdu", {Field::dns_frame, AppProtocol::dns, direction::both, milestone::opening}},
      {"tls.pdu", {Field::tls_record, AppProtocol::tls, direction::both, milestone::record}},
      {"tls.hdr", {Field::tls_record_header, AppProtocol::tls, direction::both, milestone::record}},
      {"tls.data", {Field::tls_record_data, AppProtocol::tls, direction::both, milestone::record}},
  };
  for (const AppProtocol protocol : dialogues()) {
    for (const DialogueKeyword& keyword : describe(protocol).keywords) {
      if (keyword.kind != DialogueKeyword::Kind::frame) continue;
      frames.push_back({fmt::format("{}.{}", name_of(protocol), keyword.names),
                        {keyword.field, protocol, keyword.directions, milestone::record}});
    }
  }
  return frames;
}

const std::vector<NamedFrame>& named_frames() {
  static const std::vector<NamedFrame> frames = list_frames();
  return frames;
}

// All that one side of a protocol's connection sends. It is inspected in the chunks of the raw stream.
void select_stream_frame(RuleDraft& draft, std::string_view protocol) {
  const ProtocolSet named = protocol.empty() ? draft.rule.protocols : protocols_named(std::string{protocol});
  if (named.empty()) refuse("the frame 'stream' needs an application protocol");
  if (!draft.clauses.empty()) refuse("it mixes a frame with other buffers");
  draft.require_protocols(named);
  draft.require_ip_protocol(ip_protocol::tcp);
  draft.select_buffer({Field::payload});
  draft.rule.on_stream = draft.rule.only_stream = draft.rule.on_stream_frame = true;
  draft.info.frame = "stream";
}

// A name may leave out the protocol that the rule has.
void compile_frame(RuleDraft& draft, std::string_view value) {
  std::string name = lowered(unquoted(value));
  if (name.empty()) refuse("it takes the name of a frame");
  if (name.starts_with("http.")) name.insert(4, "1");
  if (name == "stream" || name.ends_with(".stream"))
    return select_stream_frame(draft, std::string_view{name}.substr(0, name == "stream" ? 0 : name.find('.')));
  const auto type_of = [](const NamedFrame& frame) { return frame.name.substr(frame.name.find('.') + 1); };
  const auto frame = std::ranges::find_if(named_frames(), [&](const NamedFrame& each) {
    return each.name == name || (!(each.kind.protocols & draft.rule.protocols).empty() && type_of(each) == name);
  });
  const bool may_exist = name.find('.') != std::string::npos || draft.rule.protocols == AppProtocol::tls;
  if (frame == named_frames().end() && !may_exist) refuse("'{}' is no frame of the rule's protocol", name);
  if (frame == named_frames().end()) throw Unsupported(fmt::format("the frame {} is not supported", name));
  draft.select_buffer(frame->kind);
  draft.info.frame = type_of(*frame);
}

bool is_frame(const DraftClause& clause) {
  return std::ranges::any_of(named_frames(), [&](const NamedFrame& each) {
    return each.kind.field == clause.buffer.field && each.kind.protocols == clause.buffer.protocols;
  });
}

}  // namespace

void add_frame_keywords(KeywordTable& table) { table.add("frame", compile_frame); }

void check_frames(const RuleDraft& draft) {
  const auto fits = [&](const DraftClause& clause) {
    return draft.rule.on_stream_frame ? clause.buffer.field == Field::payload : is_frame(clause);
  };
  if (draft.uses("frame") && !std::ranges::all_of(draft.clauses, fits)) refuse("it mixes a frame with other buffers");
}

}  // namespace baleen
