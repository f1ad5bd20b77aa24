#pragma once

#include "base/hex.hpp"
#include "proto/der.hpp"

// As much of a certificate (RFC 5280, section 4.1) as rules inspect.
namespace baleen::tls {

struct Certificate {
  Bytes serial;
  Bytes issuer;
  Bytes subject;
  Bytes validity;
  Bytes extensions;
  bool is_whole = false;
  bool valid = false;
};

BALEEN_HD inline Certificate read_certificate(Bytes der) {
  constexpr u8 integer = 0x02;
  constexpr u8 sequence = 0x30;
  constexpr u8 version_tag = 0xa0;
  constexpr u8 extensions_tag = 0xa3;
  Cursor whole{der};
  Cursor outer{read_der(whole).contents};
  Cursor in{read_der(outer).contents};
  DerValue serial = read_der(in);
  if (serial.tag == version_tag) serial = read_der(in);
  read_der(in);  // the signature's algorithm
  const DerValue issuer = read_der(in);
  const DerValue validity = read_der(in);
  const DerValue subject = read_der(in);
  read_der(in);  // the public key
  Certificate certificate{serial.contents, issuer.contents, subject.contents, validity.contents};
  certificate.is_whole = !in.overrun;
  certificate.valid = !in.overrun && serial.tag == integer && issuer.tag == sequence && subject.tag == sequence;
  while (!in.rest.empty()) {
    const DerValue optional = read_der(in);
    Cursor wrapper{optional.contents};
    if (optional.tag == extensions_tag) certificate.extensions = read_der(wrapper).contents;
  }
  return certificate;
}

// An IP address is spelt as Suricata spells it: [192, 0, 2, 1].
BALEEN_HD inline Bytes spell_address(Bytes address, Writer out) {
  for (const u8 byte : address) {
    out.put(out.size == 0 ? literal<"[">() : literal<", ">());
    out.put_decimal(u32{byte});
  }
  out.put(']');
  return out.written();
}

// Calls visit(name) for each DNS name, mail address, URI and IP address among the subject's alternative names.
// scratch(size) gives room for one.
template <class Scratch, class Visit>
BALEEN_HD void for_each_alternative_name(Bytes extensions, const Scratch& scratch, const Visit& visit) {
  for (Cursor list{extensions}; !list.rest.empty();) {
    Cursor extension{read_der(list).contents};
    if (!equal(read_der(extension).contents, literal<"\x55\x1d\x11">())) continue;
    Cursor value{read_der(extension).contents};
    if (!extension.rest.empty()) value = {read_der(extension).contents};  // the first was the critical flag
    for (Cursor names{read_der(value).contents}; !names.rest.empty();) {
      const DerValue name = read_der(names);
      if (name.tag == 0x81 || name.tag == 0x82 || name.tag == 0x86) visit(name.contents);
      if (name.tag == 0x87) visit(spell_address(name.contents, {scratch(5 * name.contents.size() + 1)}));
    }
  }
}

}  // namespace baleen::tls
