#include <fmt/format.h>

#include "proto/dcerpc/fields.hpp"
#include "proto/dcerpc/log.hpp"
#include "proto/dcerpc/wire.hpp"

namespace baleen::dcerpc {
namespace {

constexpr NamedNumber type_names[] = {{0, "REQUEST"},  {1, "PING"},           {2, "RESPONSE"},
                                      {3, "FAULT"},    {11, "BIND"},          {12, "BINDACK"},
                                      {13, "BINDNAK"}, {14, "ALTER_CONTEXT"}, {15, "ALTER_CONTEXT_RESP"}};

void put_type(const Logging& log, std::string_view key, u8 way, std::string_view if_missing) {
  log.out.key(key);
  if (!log.notes.has(field::packet_type, way)) return log.out.word(if_missing);
  put_name(log.out, type_names, log.notes.number(field::packet_type, way));
}

void put_stub_sizes(const Logging& log, std::string_view key, u8 way, bool with_operation) {
  if (!log.notes.has(field::fragments, way)) return;
  Cursor sums{log.notes.last(field::fragments, way)};
  log.out.key(key).open_object();
  if (with_operation) log.put_number("opnum", Field::rpc_operation);
  log.out.key("frag_cnt").number(sums.be32());
  log.out.key("stub_data_size").number(sums.be32());
  log.out.close_object();
}

void put_interface(JsonWriter& out, const Offer& offer, Result result, bool with_reason) {
  out.open_object();
  put_uuid(out.key("uuid"), {offer.uuid, uuid_size});
  out.key("version").word(fmt::format("{}.{}", offer.major_version, offer.minor_version));
  if (result.code != Result::none) out.key("ack_result").number(result.code);
  if (result.code != Result::none && with_reason) out.key("ack_reason").number(result.reason);
  out.close_object();
}

void put_interfaces(const Logging& log, bool is_in_smb) {
  const Bytes bind = log.notes.last(field::binding, direction::to_server);
  const Bytes called = log.notes.last(Field::rpc_interface);
  if (called.empty() && Header::of(bind).type != type::bind) return;
  log.out.key("interfaces").open_array();
  u32 index = 0;
  for_each_offer(bind, [&](const Offer& offer) {
    put_interface(log.out, offer, result_in(log.notes.last(field::binding, direction::to_client), index++), is_in_smb);
  });
  if (Cursor versions{called.from(major_version_at)}; !called.empty()) {
    Offer offer{0, versions.be16(), versions.be16()};
    Writer{{offer.uuid, uuid_size}}.put(called);
    put_interface(log.out, offer, is_in_smb || log.notes.has(field::activity) ? Result{} : Result{0}, false);
  }
  log.out.close_array();
}

}  // namespace

void put_uuid(JsonWriter& out, Bytes uuid) {
  Cursor in{uuid};
  const std::array parts{in.big_endian(4), in.big_endian(2), in.big_endian(2), in.big_endian(2), in.big_endian(6)};
  out.word(fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", parts[0], parts[1], parts[2], parts[3], parts[4]));
}

void put_call(const Logging& log, bool is_in_smb) {
  JsonWriter& out = log.out;
  const bool is_datagram = log.notes.has(field::activity);
  out.key("dcerpc").open_object();
  put_type(log, "request", direction::to_server, "REQUEST_LOST");
  put_type(log, "response", direction::to_client, "UNREPLIED");
  if (is_in_smb) log.put_number("opnum", Field::rpc_operation);
  put_stub_sizes(log, "req", direction::to_server, !is_in_smb);
  put_interfaces(log, is_in_smb);
  put_stub_sizes(log, "res", direction::to_client, false);
  if (is_datagram) put_uuid(out.key("activityuuid"), log.notes.last(field::activity));
  log.put_number(is_datagram ? "seqnum" : "call_id", field::call);
  if (!is_in_smb)
    out.key("rpc_version").word(is_datagram ? "4.0" : fmt::format("5.{}", log.notes.number(field::minor_version)));
  out.close_object();
}

Description description() {
  return {.name = "dcerpc",
          .section = "dcerpc",
          .record_type = "dcerpc",
          .put_members = [](const Logging& log) { put_call(log, false); },
          .takes_datagrams = true};
}

}  // namespace baleen::dcerpc
