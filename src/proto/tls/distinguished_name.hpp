#pragma once

#include "proto/tls/x509.hpp"

// Writes a certificate's subject or issuer as rules expect it, such as "C=US, O=Example, CN=example.org".
namespace baleen::tls {

BALEEN_HD inline Bytes x520_attribute_name(u8 number) {
  switch (number) {
    case 3:
      return literal<"CN">();
    case 4:
      return literal<"surname">();
    case 5:
      return literal<"serialNumber">();
    case 6:
      return literal<"C">();
    case 7:
      return literal<"L">();
    case 8:
      return literal<"ST">();
    case 9:
      return literal<"streetAddress">();
    case 10:
      return literal<"O">();
    case 11:
      return literal<"OU">();
    case 12:
      return literal<"title">();
    case 13:
      return literal<"description">();
    case 15:
      return literal<"businessCategory">();
    case 17:
      return literal<"postalCode">();
    case 41:
      return literal<"name">();
    case 42:
      return literal<"givenName">();
    case 43:
      return literal<"initials">();
    case 46:
      return literal<"dnQualifier">();
    default:
      return {};
  }
}

BALEEN_HD inline Bytes attribute_name(Bytes oid) {
  if (oid.size() == 3 && starts_with(oid, literal<"\x55\x04">())) return x520_attribute_name(oid[2]);
  if (equal(oid, literal<"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x01">())) return literal<"Email">();
  if (equal(oid, literal<"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x02">())) return literal<"unstructuredName">();
  if (equal(oid, literal<"\x09\x92\x26\x89\x93\xf2\x2c\x64\x01\x19">())) return literal<"DC">();
  if (equal(oid, literal<"\x09\x92\x26\x89\x93\xf2\x2c\x64\x01\x01">())) return literal<"uid">();
  if (equal(oid, literal<"\x2b\x06\x01\x04\x01\x82\x37\x3c\x02\x01\x01">())) return literal<"msJurisdictionLocality">();
  if (equal(oid, literal<"\x2b\x06\x01\x04\x01\x82\x37\x3c\x02\x01\x02">()))
    return literal<"msJurisdictionStateOrProvince">();
  if (equal(oid, literal<"\x2b\x06\x01\x04\x01\x82\x37\x3c\x02\x01\x03">())) return literal<"msJurisdictionCountry">();
  return {};
}

BALEEN_HD inline void put_oid(Bytes oid, Writer& out) {  // X.690, section 8.19
  out.put(literal<"OID(">());
  bool first = true;
  u64 arc = 0;
  for (const u8 byte : oid) {
    arc = arc << 7 | (byte & 0x7f);
    if (byte >= 0x80) continue;
    const u64 root = first ? lesser<u64>(arc / 40, 2) : 0;
    if (first) out.put_decimal(root);
    out.put('.');
    out.put_decimal(arc - 40 * root);
    first = false;
    arc = 0;
  }
  out.put(')');
}

// From UTF-16 with the high byte first, to UTF-8.
BALEEN_HD BALEEN_OUTLINE inline void put_wide_text(Bytes text, Writer& out) {
  for (Cursor in{text}; in.rest.size() >= 2;) {
    u32 code = in.be16();
    if (code >> 10 == 0xd800 >> 10 && Cursor{in.rest}.be16() >> 10 == 0xdc00 >> 10)
      code = 0x10000 + ((code & 0x3ff) << 10 | (in.be16() & 0x3ff));
    const u32 more = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    out.put(static_cast<u8>((more == 0 ? 0 : 0xff80U >> more) | code >> 6 * more));
    for (u32 i = more; i-- > 0;) out.put(static_cast<u8>(0x80 | (code >> 6 * i & 0x3f)));
  }
}

BALEEN_HD inline void put_attribute(Bytes attribute, Writer& out) {
  Cursor in{attribute};
  const Bytes oid = read_der(in).contents;
  const DerValue value = read_der(in);
  const Bytes name = attribute_name(oid);
  name.empty() ? put_oid(oid, out) : out.put(name);
  out.put('=');
  if (constexpr u8 bmp_string = 0x1e; value.tag == bmp_string) return put_wide_text(value.contents, out);
  const bool is_text =
      value.tag == 0x0c || (value.tag >= 0x12 && value.tag <= 0x16) || (value.tag >= 0x19 && value.tag <= 0x1b);
  is_text ? out.put(value.contents) : put_hex(value.contents, true, false, out);
}

// No byte of a name takes more room than this when written.
constexpr u32 name_growth = 5;

BALEEN_HD inline void put_distinguished_name(Bytes name, Writer& out) {
  for (Cursor sets{name}; !sets.rest.empty();) {
    Bytes separator = out.size > 0 ? literal<", ">() : Bytes{};
    for (Cursor set{read_der(sets).contents}; !set.rest.empty(); separator = literal<" + ">()) {
      out.put(separator);
      put_attribute(read_der(set).contents, out);
    }
  }
}

}  // namespace baleen::tls
