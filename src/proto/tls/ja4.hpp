#pragma once

#include "base/sha256.hpp"
#include "proto/tls/hello.hpp"
#include "proto/tls/x509.hpp"

// JA4, FoxIO's fingerprint of a ClientHello, such as t13d1516h2_8daaf6152771_e5627efa2ab1.
namespace baleen::tls {

constexpr u32 ja4_size = 36;

// No byte of a hello takes more scratch than this.
constexpr u32 ja4_growth = 3;

class Ja4Writer {
 public:
  BALEEN_HD Ja4Writer(const Hello& hello, Span<u8> scratch, Writer& out) : hello_{hello}, list_{scratch}, out_{out} {}

  BALEEN_HD BALEEN_OUTLINE void write(u8 transport = 't') {
    u32 extensions = 0;
    bool names_server = false;
    hello_.for_each_extension([&](u16 type, Bytes /*value*/) {
      extensions += is_grease(type) ? 0 : 1;
      names_server = names_server || type == extension::server_name;
    });
    list_all(hello_.cipher_suites);
    out_.put(transport);
    out_.put(version());
    out_.put(names_server ? 'd' : 'i');
    put_count(listed());
    put_count(extensions);
    put_protocol();
    sort_list();
    put_digest();

    hello_.for_each_extension([&](u16 type, Bytes /*value*/) {
      if (type != extension::server_name && type != extension::application_protocols) list(type);
    });
    sort_list();
    // As in Suricata, the underscore is hashed even if one of the lists is empty.
    if (list_.size > 0) --list_.size;
    list_.put('_');
    const u32 sorted_size = list_.size;
    list_all(hello_.find(extension::signature_algorithms).sized(2));
    if (list_.size == sorted_size) list_.put(',');
    put_digest();
  }

 private:
  static constexpr u32 item_size = 5;  // four digits and a comma

  BALEEN_HD Bytes version() const {
    u16 highest = Cursor{hello_.version}.be16();
    for (Cursor in{hello_.find(extension::supported_versions).sized(1)}; in.rest.size() >= 2;) {
      if (const u16 listed = in.be16(); !is_grease(listed)) highest = greater(highest, listed);
    }
    if (highest >= 0x300 && highest <= 0x304) return literal<"s310111213">().slice(2 * (highest - 0x300U), 2);
    return highest == 2 ? literal<"s2">() : literal<"00">();
  }

  BALEEN_HD void put_count(u32 count) {
    if (count < 10) out_.put('0');
    out_.put_decimal(lesser(count, 99U));
  }

  BALEEN_HD void put_protocol() {
    const Bytes name = hello_.application_protocols().sized(1);
    if (name.empty()) return out_.put(literal<"00">());
    const auto is_plain = [](u8 c) { return is_digit(c) || is_lower(to_lower(c)); };
    const bool as_it_is = is_plain(name[0]) && is_plain(name.back());
    out_.put(as_it_is ? name[0] : hex_digit(name[0] >> 4));
    out_.put(as_it_is ? name.back() : hex_digit(name.back()));
  }

  BALEEN_HD static u8 hex_digit(u32 bits) { return literal<"0123456789abcdef">()[bits & 0x0f]; }

  BALEEN_HD u32 listed() const { return list_.size / item_size; }

  BALEEN_HD void list(u16 number) {
    if (is_grease(number)) return;
    for (u32 shift = 16; shift > 0; shift -= 4) list_.put(hex_digit(number >> (shift - 4)));
    list_.put(',');
  }

  BALEEN_HD void list_all(Bytes numbers) {
    for (Cursor in{numbers}; in.rest.size() >= 2;) list(in.be16());
  }

  // A heap sort, since a hello may list 32,767 ciphers.
  BALEEN_HD void sort_list() {
    for (u32 root = listed() / 2; root-- > 0;) sift_down(root, listed());
    for (u32 end = listed(); end-- > 1;) {
      swap_items(0, end);
      sift_down(0, end);
    }
  }

  BALEEN_HD void sift_down(u32 root, u32 end) {
    for (u32 child = 2 * root + 1; child < end; root = child, child = 2 * root + 1) {
      if (child + 1 < end && item(child) < item(child + 1)) ++child;
      if (item(child) <= item(root)) return;
      swap_items(root, child);
    }
  }

  BALEEN_HD u32 item(u32 index) const { return Cursor{list_.written().from(index * item_size)}.be32(); }

  BALEEN_HD void swap_items(u32 a, u32 b) {
    for (u32 i = 0; i < item_size; ++i) {
      const u8 digit = list_.buffer[a * item_size + i];
      list_.buffer[a * item_size + i] = list_.buffer[b * item_size + i];
      list_.buffer[b * item_size + i] = digit;
    }
  }

  // Empties the list.
  BALEEN_HD void put_digest() {
    std::array<u8, 32> digest{};
    if (list_.size > 0) digest = sha256(list_.written().first(list_.size - 1));
    out_.put('_');
    put_hex({digest.data(), 6}, false, false, out_);
    list_.size = 0;
  }

  const Hello& hello_;
  Writer list_;
  Writer& out_;
};

}  // namespace baleen::tls
