#include "proto/smb/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "proto/dcerpc/log.hpp"
#include "proto/dcerpc/wire.hpp"
#include "proto/krb5/wire.hpp"
#include "proto/smb/fields.hpp"
#include "proto/smb/names.hpp"
#include "proto/smb/ntlm.hpp"
#include "proto/smb/smb1.hpp"
#include "proto/smb/smb2.hpp"

namespace baleen::smb {
namespace {

using Kind = Operation::Kind;

Operation read_first(Bytes message) {
  if (message.empty()) return {};
  return message[0] == smb1_marker ? Smb1Reader{message}.read() : Smb2Reader{message}.read();
}

u64 number_at(const Operation& operation, u32 at, u32 size) {
  return Cursor{operation.words.from(at)}.little_endian(size);
}

// The members of `smb`, from the notes and from the starts of the two messages.
class TransactionFormat {
 public:
  explicit TransactionFormat(const Logging& log)
      : log_{log},
        notes_{log.notes},
        out_{log.out},
        request_{read_first(notes_.last(field::request))},
        response_{read_first(notes_.last(field::response))} {}

  void put() const {
    put_header();
    if (notes_.has(dcerpc::field::call)) dcerpc::put_call(log_, true);
    if (request_.kind == Kind::negotiate) put_negotiation();
    if (request_.kind == Kind::session_setup) put_logon();
    if (notes_.has(field::share) || notes_.has(field::named_pipe)) put_tree();
    if (request_.kind == Kind::control) put_name(out_.key("function"), control_functions, number_at(request_, 4, 4));
    put_file();
  }

 private:
  void put_text(std::string_view key, const Name& name) const {
    out_.key(key).text(name.text(out_.scratch(name.text_room())));
  }

  // Suricata reads every group as a little-endian number, and the last as two.
  void put_guid(std::string_view key, Bytes bytes) const {
    if (bytes.size() < dcerpc::uuid_size) return;
    std::array<u8, dcerpc::uuid_size> uuid{};
    Writer text{{uuid.data(), dcerpc::uuid_size}};
    dcerpc::Reader in{{bytes}};
    in.copy_uuid(text);
    std::swap(uuid[8], uuid[9]);
    std::swap(uuid[10], uuid[11]);
    std::reverse(uuid.begin() + 12, uuid.end());
    dcerpc::put_uuid(out_.key(key), text.written());
  }

  void put_header() const {
    const u64 version = notes_.number(field::version);
    const u64 command = notes_.number(field::command);
    const std::string_view name = version == 1 ? name_in(smb1_commands, command) : name_in(smb2_commands, command);
    out_.key("id").number(log_.transaction + 1);
    out_.key("dialect");
    if (notes_.has(field::dialect)) {
      put_name(out_, dialects, notes_.number(field::dialect));
    } else {
      out_.text(notes_.has(field::dialect_name) ? notes_.last(field::dialect_name) : bytes_of("unknown"));
    }
    out_.key("command").word(name.empty() ? std::to_string(command) : fmt::format("SMB{}_COMMAND_{}", version, name));
    if (const u64 error = notes_.number(field::dos_error); error != 0) {
      put_name(out_.key("status"), dos_errors, (error & 0xff) << 16 | error >> 16);
      out_.key("status_code").word(fmt::format("0x{:04x}", error >> 16));
    } else if (const u64 code = notes_.number(field::status); notes_.has(field::status)) {
      const std::string_view known = name_in(statuses, code);
      out_.key("status").word(known.empty() ? std::to_string(code) : fmt::format("STATUS_{}", known));
      out_.key("status_code").word(fmt::format("0x{:x}", code));
    }
    log_.put_number("session_id", field::session);
    log_.put_number("tree_id", field::tree);
  }

  void put_negotiation() const {
    out_.key("client_dialects").open_array();
    for (Cursor in{request_.rest}; in.byte() == 2;) out_.text(Name::take(in, false).bytes);
    Cursor numbers{request_.version == 2 ? request_.words.slice(36, 2 * static_cast<u32>(number_at(request_, 2, 2)))
                                         : Bytes{}};
    while (numbers.rest.size() >= 2) put_name(out_, dialects, numbers.le16());
    out_.close_array();
    if (request_.version == 2) put_guid("client_guid", request_.words.from(12));
    put_guid("server_guid", response_.version == 2 ? response_.words.from(8) : response_.rest);
    if (response_.version != 2) return;
    out_.key("max_read_size").number(number_at(response_, 32, 4));
    out_.key("max_write_size").number(number_at(response_, 36, 4));
  }

  void put_logon() const {
    if (const NtlmLogon logon = NtlmLogon::in(request_.security); logon.is_found) {
      out_.key("ntlmssp").open_object();
      put_text("domain", logon.domain);
      put_text("user", logon.user);
      put_text("host", logon.host);
      if (const Bytes version = logon.version; version.size() == 8) {
        out_.key("version").word(
            fmt::format("{}.{} build {} rev {}", version[0], version[1], Cursor{version.from(2)}.le16(), version[7]));
      }
      out_.close_object();
    }
    put_ticket();
    put_systems("request", request_, notes_.last(field::request));
    put_systems("response", response_, notes_.last(field::response));
  }

  // A Kerberos ticket is found by its start, since the message that holds it may have been noted only in part.
  void put_ticket() const {
    const Bytes security = request_.security;
    const u32 at = find_bytes(security, literal<"\xa0\x03\x02\x01\x05\xa1">(), false,
                              find_bytes(security, literal<"\xa1\x03\x02\x01\x0e">(), false));
    Cursor in{security.from(at)};
    read_der(in);
    const Bytes realm = krb5::contents_of(read_der(in).contents);
    const Bytes service = read_der(in).contents;
    if (in.overrun) return;
    out_.key("kerberos").open_object();
    out_.key("realm").text(realm);
    out_.key("snames").open_array();
    krb5::for_each_name(service, [&](Bytes name) { out_.text(name); });
    out_.close_array();
    out_.close_object();
  }

  void put_systems(std::string_view key, const Operation& operation, Bytes message) const {
    if (operation.version != 1 || operation.words.empty()) return;
    Smb1Reader reader{message};
    reader.read();
    const bool has_passwords = operation.words.size() == 26;
    Cursor in{operation.rest.from(has_passwords
                                      ? static_cast<u32>(number_at(operation, 14, 2) + number_at(operation, 16, 2))
                                      : operation.security.size())};
    for (u32 names = has_passwords ? 2 : 0; names > 0; --names) reader.take_name(in);  // the account and its domain
    out_.key(key).open_object();
    put_text("native_os", reader.take_name(in));
    put_text("native_lm", reader.take_name(in));
    out_.close_object();
  }

  void put_tree() const {
    log_.put_text("share", field::share);
    log_.put_text("named_pipe", field::named_pipe);
    if (request_.version == 2) {
      if (response_.version == 2 && response_.status == 0)
        put_name(out_.key("share_type"), share_types, number_at(response_, 2, 1));
      return;
    }
    out_.key("service").open_object();
    put_text("request", request_.new_name);
    if (!response_.new_name.bytes.empty()) put_text("response", response_.new_name);
    out_.close_object();
  }

  void put_file() const {
    const Bytes path = notes_.last(field::path);
    if (notes_.has(field::path)) out_.key("filename").text(path.empty() ? bytes_of("<share_root>") : path);
    log_.put_text("filename", Field::file_name);
    log_.put_text("share", field::share_of_file);
    if (request_.kind == Kind::create && request_.command != 0x2d) put_opening();
    if (request_.kind == Kind::set_deletion) out_.key("access").word(request_.closes ? "delete on close" : "normal");
    if (notes_.has(field::new_path)) {
      out_.key("rename").open_object();
      out_.key("from").text(path);
      log_.put_text("to", field::new_path);
      out_.close_object();
    }
    const Bytes id = notes_.last(field::file_id);
    if (id.size() == 2) out_.key("fuid").word(fmt::format("{:04x}", Cursor{id}.le16()));
    put_guid("fuid", id);
  }

  void put_opening() const {
    constexpr u64 deletes_on_close = 0x1000;
    constexpr u64 ticks_per_second = 10'000'000;
    constexpr u64 seconds_before_1970 = 11'644'473'600;
    const bool is_smb1 = request_.version == 1;
    put_name(out_.key("disposition"), dispositions, number_at(request_, is_smb1 ? 35 : 36, 4));
    out_.key("access").word((number_at(request_, is_smb1 ? 39 : 40, 4) & deletes_on_close) != 0 ? "delete on close"
                                                                                                : "normal");
    const Operation opened = response_.file.empty() ? Operation{} : response_;
    u32 at = is_smb1 ? 11 : 8;
    for (const std::string_view key : {"created", "accessed", "modified", "changed"}) {
      const u64 seconds = number_at(opened, std::exchange(at, at + 8), 8) / ticks_per_second;
      out_.key(key).number(seconds - std::min(seconds, seconds_before_1970));
    }
    out_.key("size").number(number_at(opened, is_smb1 ? 47 : 48, 8));
  }

  const Logging& log_;
  Notes notes_;
  JsonWriter& out_;
  Operation request_;
  Operation response_;
};

constexpr std::pair<Kind, std::string_view> named_kinds[] = {{Kind::negotiate, "negotiate"},
                                                             {Kind::session_setup, "session_setup"},
                                                             {Kind::tree_connect, "tree_connect"},
                                                             {Kind::create, "create"},
                                                             {Kind::control, "ioctl"},
                                                             {Kind::rename, "rename"},
                                                             {Kind::set_deletion, "set_file_path_info"}};

std::string_view type_of(Notes notes) {
  if (notes.has(dcerpc::field::call)) return "dcerpc";
  if (notes.has(Field::file_name)) return "file";
  const Kind kind = read_first(notes.last(field::request)).kind;
  for (const auto& [named, name] : named_kinds) {
    if (named == kind) return name;
  }
  return "generic";
}

}  // namespace

void put_members(const Logging& log) {
  if (!log.notes.has(field::version)) return;
  if (log.place == Logging::Place::record) log.out.key("tx_id").number(log.transaction);
  log.out.key("smb").open_object();
  TransactionFormat{log}.put();
  log.out.close_object();
}

std::vector<std::string> transaction_types() {
  std::vector<std::string> types{"dcerpc", "file", "generic"};
  for (const auto& [kind, name] : named_kinds) types.emplace_back(name);
  return types;
}

bool is_of_listed_type(const Logging& log) {
  return log.notes.has(field::version) && (!log.options.contains("types") || log.lists("types", type_of(log.notes)));
}

}  // namespace baleen::smb
