#include "proto/krb5/names.hpp"

namespace baleen::krb5 {
namespace {

constexpr NamedNumber type_names[] = {
    {10, "KRB_AS_REQ"}, {11, "KRB_AS_REP"}, {12, "KRB_TGS_REQ"}, {13, "KRB_TGS_REP"}, {30, "KRB_ERROR"}};

// RFC 4120, section 7.5.9.
constexpr NamedNumber error_names[] = {{0, "KDC_ERR_NONE"},
                                       {1, "KDC_ERR_NAME_EXP"},
                                       {2, "KDC_ERR_SERVICE_EXP"},
                                       {3, "KDC_ERR_BAD_PVNO"},
                                       {4, "KDC_ERR_C_OLD_MAST_KVNO"},
                                       {5, "KDC_ERR_S_OLD_MAST_KVNO"},
                                       {6, "KDC_ERR_C_PRINCIPAL_UNKNOWN"},
                                       {7, "KDC_ERR_S_PRINCIPAL_UNKNOWN"},
                                       {8, "KDC_ERR_PRINCIPAL_NOT_UNIQUE"},
                                       {9, "KDC_ERR_NULL_KEY"},
                                       {10, "KDC_ERR_CANNOT_POSTDATE"},
                                       {11, "KDC_ERR_NEVER_VALID"},
                                       {12, "KDC_ERR_POLICY"},
                                       {13, "KDC_ERR_BADOPTION"},
                                       {14, "KDC_ERR_ETYPE_NOSUPP"},
                                       {15, "KDC_ERR_SUMTYPE_NOSUPP"},
                                       {16, "KDC_ERR_PADATA_TYPE_NOSUPP"},
                                       {17, "KDC_ERR_TRTYPE_NOSUPP"},
                                       {18, "KDC_ERR_CLIENT_REVOKED"},
                                       {19, "KDC_ERR_SERVICE_REVOKED"},
                                       {20, "KDC_ERR_TGT_REVOKED"},
                                       {21, "KDC_ERR_CLIENT_NOTYET"},
                                       {22, "KDC_ERR_SERVICE_NOTYET"},
                                       {23, "KDC_ERR_KEY_EXPIRED"},
                                       {24, "KDC_ERR_PREAUTH_FAILED"},
                                       {25, "KDC_ERR_PREAUTH_REQUIRED"},
                                       {26, "KDC_ERR_SERVER_NOMATCH"},
                                       {27, "KDC_ERR_MUST_USE_USER2USER"},
                                       {28, "KDC_ERR_PATH_NOT_ACCEPTED"},
                                       {29, "KDC_ERR_SVC_UNAVAILABLE"},
                                       {31, "KRB_AP_ERR_BAD_INTEGRITY"},
                                       {32, "KRB_AP_ERR_TKT_EXPIRED"},
                                       {33, "KRB_AP_ERR_TKT_NYV"},
                                       {34, "KRB_AP_ERR_REPEAT"},
                                       {35, "KRB_AP_ERR_NOT_US"},
                                       {36, "KRB_AP_ERR_BADMATCH"},
                                       {37, "KRB_AP_ERR_SKEW"},
                                       {38, "KRB_AP_ERR_BADADDR"},
                                       {41, "KRB_AP_ERR_MODIFIED"},
                                       {52, "KRB_ERR_RESPONSE_TOO_BIG"},
                                       {60, "KRB_ERR_GENERIC"},
                                       {68, "KDC_ERR_WRONG_REALM"}};

void put_principal(const Logging& log, std::string_view key, Field tag) {
  std::string name;
  log.notes.for_each(tag, direction::both,
                     [&](Bytes part) { name.append(name.empty() ? "" : "/").append(text_of(part)); });
  log.out.key(key).text(bytes_of(log.notes.has(tag) ? name : "<empty>"));
}

void put_encryption(const Logging& log, std::string_view key, std::string_view weakness_key, Field tag) {
  const bool is_known = log.notes.has(tag);
  is_known ? put_name(log.out.key(key), encryption_names, log.notes.number(tag)) : log.out.key(key).word("<none>");
  log.out.key(weakness_key).truth(is_known && !is_strong(log.notes.number(tag)));
}

void put_members(const Logging& log) {
  const Notes notes = log.notes;
  JsonWriter& out = log.out;
  if (!notes.has(field::message_type)) return;
  out.key("krb5").open_object();
  put_name(out.key("msg_type"), type_names, notes.number(field::message_type));
  if (notes.has(field::failed_request))
    put_name(out.key("failed_request"), type_names, notes.number(field::failed_request));
  if (notes.has(field::error)) put_name(out.key("error_code"), error_names, notes.number(field::error));
  put_principal(log, "cname", field::client);
  put_principal(log, "realm", field::realm);
  put_principal(log, "sname", field::service);
  put_encryption(log, "encryption", "weak_encryption", field::encryption);
  if (notes.has(field::ticket_encryption))
    put_encryption(log, "ticket_encryption", "ticket_weak_encryption", field::ticket_encryption);
  out.close_object();
}

}  // namespace

Description description() {
  using enum DialogueKeyword::Kind;
  return {.name = "krb5",
          .section = "krb5",
          .record_type = "krb5",
          .keywords = {{"krb5_msg_type", field::message_type, number, direction::both, milestone::head, type_names},
                       {"krb5_err_code", field::error, number, direction::to_client, milestone::head, error_names},
                       {"krb5.cname krb5_cname", field::client, repeating_buffer, direction::to_client},
                       {"krb5.sname krb5_sname", field::service, repeating_buffer, direction::to_client}},
          .events = "malformed_data weak_encryption",
          .put_members = put_members,
          .logs_packet_direction = true,
          .takes_datagrams = true};
}

}  // namespace baleen::krb5
