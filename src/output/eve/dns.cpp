#include "output/eve/dns.hpp"

#include "proto/dns/names.hpp"

namespace baleen::eve {
namespace {

namespace type = dns::record_type;

// Under which a record's data is written; empty if it is not.
std::string_view data_key(u16 record_type, Bytes data) {
  switch (record_type) {
    case type::address:
    case type::ipv6_address:
      return data.size() == 4 || data.size() == 16 ? "rdata" : "";
    case type::name_server:
    case type::canonical_name:
    case type::pointer:
    case type::mail_exchange:
      return data.empty() ? "" : "rdata";
    case type::null:
    case type::text:
      return "rdata";
    case type::start_of_authority:
      return data.empty() ? "" : "soa";
    case type::service:
      return data.empty() ? "" : "srv";
    case type::ssh_fingerprint:
      return data.empty() ? "" : "sshfp";
    default:
      return record_type == type::options ? "opt" : "";
  }
}

void put_options(JsonWriter& out, Cursor in) {  // RFC 6891
  out.open_array();
  while (!in.rest.empty()) {
    out.open_object();
    out.key("code").number(in.be16());
    out.key("data").hex(in.sized(2));
    out.close_object();
  }
  out.close_array();
}

bool is_wanted(const EveDnsSettings& settings, u16 record_type) {
  return settings.types.empty() || std::ranges::count(settings.types, record_type) != 0;
}

}  // namespace

bool DnsFormat::read(const Record& record) {
  message_ = record.details[Part::request];
  Cursor in{message_};
  header_ = dns::read_header(in);
  for (std::vector<Item>& section : sections_) section.clear();
  return dns::for_each_entry(message_, [&](const dns::Entry& entry) {
    std::vector<Item>& section = sections_[entry.section];
    const Bytes data = entry.section == 0 ? Bytes{} : entry.data(message_);
    if (entry.section > 0 && entry.type == type::options && data.empty()) return;
    if (entry.type != type::text || data.empty()) return section.push_back({entry, data});
    for (Cursor strings{data}; !strings.rest.empty();) section.push_back({entry, strings.sized(1)});
  });
}

void DnsFormat::write(const Record& record, const EveDnsSettings& settings) {
  const bool is_request = record.event.to_server;
  if (!(is_request ? settings.requests : settings.responses) || !read(record)) return;
  if (settings.version == 2 && is_request) return write_questions_apart(record, settings);
  const auto asks_for_wanted = [&](const Item& question) { return is_wanted(settings, question.entry.type); };
  if (!settings.types.empty() && std::ranges::none_of(sections_[0], asks_for_wanted)) return;
  settings.version == 2 ? record.begin_reversed("dns") : record.begin("dns");
  put_message(record, settings);
  record.end();
}

void DnsFormat::put_context(const Record& record) {
  if (read(record)) put_message(record, {.grouped = false});
}

void DnsFormat::write_questions_apart(const Record& record, const EveDnsSettings& settings) const {
  JsonWriter& out = record.out;
  for (const Item& question : sections_[0]) {
    if (!is_wanted(settings, question.entry.type)) continue;
    record.begin("dns");
    out.key("dns").open_object();
    out.key("version").number(2);
    out.key("type").word("query");
    out.key("id").number(header_.id);
    put_name_and_type(out, question);
    out.key("tx_id").number(record.event.transaction);
    if ((header_.flags & 0x40) != 0) out.key("z").truth(true);
    out.key("opcode").number(header_.opcode());
    out.close_object();
    record.end();
  }
}

void DnsFormat::put_message(const Record& record, const EveDnsSettings& settings) const {
  JsonWriter& out = record.out;
  const auto& [questions, answers, authorities, additionals] = sections_;
  out.key("dns").open_object();
  out.key("version").number(settings.version);
  out.key("type").word(settings.version == 2 ? "answer" : (record.event.to_server ? "request" : "response"));
  if (settings.version != 2) out.key("tx_id").number(record.event.transaction);
  out.key("id").number(header_.id);
  put_flags(out);
  out.key("opcode").number(header_.opcode());
  if (settings.version == 2 && !questions.empty()) put_name_and_type(out, questions.front());
  out.key("rcode").word(dns::response_code_name(header_.response_code()));
  if (settings.version != 2) put_section(out, "queries", questions);
  if (settings.detailed) put_section(out, "answers", answers);
  if (settings.grouped) put_grouped(out);
  put_section(out, "authorities", authorities);
  put_section(out, "additionals", additionals);
  out.close_object();
}

void DnsFormat::put_flags(JsonWriter& out) const {
  static constexpr std::pair<std::string_view, u16> named[] = {{"qr", 0x8000}, {"aa", 0x400}, {"tc", 0x200},
                                                               {"rd", 0x100},  {"ra", 0x80},  {"z", 0x40}};
  std::array<char, 4> digits{};
  out.key("flags").word({digits.data(), std::to_chars(digits.begin(), digits.end(), header_.flags, 16).ptr});
  for (const auto& [name, bit] : named) {
    if ((header_.flags & bit) != 0) out.key(name).truth(true);
  }
}

void DnsFormat::put_name(JsonWriter& out, u32 offset) const {
  Writer name{out.scratch(dns::longest_name)};
  dns::put_name(message_, offset, name);
  out.text(name.written());
}

void DnsFormat::mark_if_cut(JsonWriter& out, std::string_view key, u32 name_offset) const {
  if (dns::faults_of_name(message_, name_offset).is_too_long) out.key(key).truth(true);
}

void DnsFormat::put_name_and_type(JsonWriter& out, const Item& item) const {
  put_name(out.key("rrname"), item.entry.name_at);
  mark_if_cut(out, "rrname_truncated", item.entry.name_at);
  out.key("rrtype").word(dns::type_name(item.entry.type));
}

void DnsFormat::put_section(JsonWriter& out, std::string_view key, const std::vector<Item>& items) const {
  if (items.empty()) return;
  out.key(key).open_array();
  for (const Item& item : items) {
    out.open_object();
    put_name_and_type(out, item);
    if (item.entry.section > 0) {
      out.key("ttl").number(item.entry.time_to_live(message_));
      if (const std::string_view name = data_key(item.entry.type, item.data); !name.empty())
        put_data(out.key(name), item);
      if (const u32 offset = dns::name_in_data(item.entry); offset != 0 && item.entry.type != type::start_of_authority)
        mark_if_cut(out, "rdata_truncated", offset);
    }
    out.close_object();
  }
  out.close_array();
}

void DnsFormat::put_grouped(JsonWriter& out) const {
  const std::vector<Item>& answers = sections_[1];
  const auto has_data = [](const Item& item) { return !data_key(item.entry.type, item.data).empty(); };
  if (std::ranges::none_of(answers, has_data)) return;
  out.key("grouped").open_object();
  u64 written = 0;  // the types that have data are all below 64
  for (const Item& first : answers) {
    if (!has_data(first) || (written >> first.entry.type & 1) != 0) continue;
    written |= u64{1} << first.entry.type;
    out.key(dns::type_name(first.entry.type)).open_array();
    for (const Item& item : answers) {
      if (item.entry.type == first.entry.type && has_data(item)) put_data(out, item);
    }
    out.close_array();
  }
  out.close_object();
}

void DnsFormat::put_data(JsonWriter& out, const Item& item) const {
  Cursor in{item.data};
  switch (item.entry.type) {
    case type::address:
    case type::ipv6_address:
      if (item.data.size() == 4) return out.word(address_text({0, in.be32()}, 4).view());
      return out.word(address_text({in.big_endian(8), in.big_endian(8)}, 6).view());
    case type::null:
    case type::text:
      return out.text(item.data);
    case type::options:
      return put_options(out, in);
    case type::start_of_authority:
      return put_authority(out, item);
    case type::service:
      out.open_object();
      for (const std::string_view key : {"priority", "weight", "port"}) out.key(key).number(in.be16());
      put_name(out.key("name"), item.entry.data_at + 6);
      return out.close_object();
    case type::ssh_fingerprint:
      out.open_object();
      out.key("fingerprint").hex(item.data.from(2), true);
      for (const std::string_view key : {"algo", "type"}) out.key(key).number(in.byte());
      return out.close_object();
    default:
      return put_name(out, item.entry.data_at + (item.entry.type == type::mail_exchange ? 2 : 0));
  }
}

void DnsFormat::put_authority(JsonWriter& out, const Item& item) const {
  Cursor in{message_.from(item.entry.data_at)};
  out.open_object();
  for (const std::string_view key : {"mname", "rname"}) {
    put_name(out.key(key), message_.size() - in.rest.size());
    dns::skip_name(message_, in);
  }
  for (const std::string_view key : {"serial", "refresh", "retry", "expire", "minimum"}) out.key(key).number(in.be32());
  out.close_object();
}

}  // namespace baleen::eve
