#pragma once

#include "proto/tls/hello.hpp"

// JA3 and JA3S: the numbers of a hello, in decimal, in lists that commas part.
namespace baleen::tls {

// No byte of a hello takes more room than this when written.
constexpr u32 ja3_growth = 4;

class Ja3Writer {
 public:
  BALEEN_HD explicit Ja3Writer(Writer& out) : out_{out} {}

  BALEEN_HD void write(const Hello& hello) {
    put_all(hello.version, 2);
    next_list();
    put_all(hello.cipher_suites, 2);
    next_list();
    hello.for_each_extension([&](u16 type, Bytes /*value*/) { put(type); });
    if (!hello.from_client) return;
    next_list();
    put_all(hello.find(extension::supported_groups).sized(2), 2);
    next_list();
    put_all(hello.find(extension::point_formats).sized(1), 1);
  }

 private:
  BALEEN_HD void next_list() {
    out_.put(',');
    list_is_empty_ = true;
  }

  BALEEN_HD void put_all(Bytes numbers, u32 width) {
    for (Cursor in{numbers}; in.rest.size() >= width;) put(static_cast<u16>(in.big_endian(width)));
  }

  BALEEN_HD void put(u16 number) {
    if (is_grease(number)) return;
    if (!list_is_empty_) out_.put('-');
    list_is_empty_ = false;
    out_.put_decimal(number);
  }

  Writer& out_;
  bool list_is_empty_ = true;
};

}  // namespace baleen::tls
