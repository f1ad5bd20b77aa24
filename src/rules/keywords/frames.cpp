#include <algorithm>

#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

struct NamedFrame {
  std::string_view name;
  BufferKind kind;
};

constexpr NamedFrame named_frames[] = {
    {"http1.request", {Field::http_request_frame, AppProtocol::http, direction::to_server, milestone::complete}},
    {"http1.response", {Field::http_response_frame, AppProtocol::http, direction::to_client, milestone::complete}},
    {"dns.pdu", {Field::dns_frame, AppProtocol::dns, direction::both, milestone::opening}},
    {"tls.pdu", {Field::tls_record, AppProtocol::tls, direction::both, milestone::record}},
    {"tls.hdr", {Field::tls_record_header, AppProtocol::tls, direction::both, milestone::record}},
    {"tls.data", {Field::tls_record_data, AppProtocol::tls, direction::both, milestone::record}},
};

// A name may leave out the protocol that the rule has.
void compile_frame(RuleDraft& draft, std::string_view value) {
  std::string name = lowered(unquoted(value));
  if (name.empty()) refuse("it takes the name of a frame");
  if (name.starts_with("http.")) name.insert(4, "1");
  const bool is_short = name.find('.') == std::string::npos;
  const auto type_of = [](const NamedFrame& frame) { return frame.name.substr(frame.name.find('.') + 1); };
  const auto* frame = std::ranges::find_if(named_frames, [&](const NamedFrame& each) {
    return is_short ? each.kind.protocol == draft.rule.app_protocol && type_of(each) == name : each.name == name;
  });
  const bool may_exist = !is_short || name == "stream" || draft.rule.app_protocol == AppProtocol::tls;
  if (frame == std::end(named_frames) && !may_exist) refuse("'{}' is no frame of the rule's protocol", name);
  if (frame == std::end(named_frames)) throw Unsupported(fmt::format("the frame {} is not supported", name));
  draft.select_buffer(frame->kind);
  draft.info.frame = type_of(*frame);
}

bool is_frame(const DraftClause& clause) {
  return std::ranges::any_of(named_frames,
                             [&](const NamedFrame& each) { return each.kind.field == clause.buffer.field; });
}

}  // namespace

void add_frame_keywords(KeywordTable& table) { table.add("frame", compile_frame); }

void check_frames(const RuleDraft& draft) {
  if (draft.uses("frame") && !std::ranges::all_of(draft.clauses, is_frame))
    refuse("it mixes a frame with other buffers");
}

}  // namespace baleen
