#pragma once

#include "output/eve/record.hpp"
#include "proto/dns/wire.hpp"

namespace baleen::eve {

// A malformed message is not written.
class DnsFormat {
 public:
  void write(const Record& record, const EveDnsSettings& settings);
  // The member `dns` of an alert.
  void put_context(const Record& record);

 private:
  // An entry, but each string of a TXT record is one of its own.
  struct Item {
    dns::Entry entry;
    Bytes data;
  };

  bool read(const Record& record);
  void write_questions_apart(const Record& record, const EveDnsSettings& settings) const;
  void put_message(const Record& record, const EveDnsSettings& settings) const;
  void put_flags(JsonWriter& out) const;
  void put_name(JsonWriter& out, u32 offset) const;
  void mark_if_cut(JsonWriter& out, std::string_view key, u32 name_offset) const;
  void put_name_and_type(JsonWriter& out, const Item& item) const;
  void put_section(JsonWriter& out, std::string_view key, const std::vector<Item>& items) const;
  void put_grouped(JsonWriter& out) const;
  void put_data(JsonWriter& out, const Item& item) const;
  void put_authority(JsonWriter& out, const Item& item) const;

  Bytes message_;
  dns::Header header_;
  std::array<std::vector<Item>, dns::section_count> sections_;
};

}  // namespace baleen::eve
