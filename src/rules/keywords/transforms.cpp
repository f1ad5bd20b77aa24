#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

void compile_xor(RuleDraft& draft, std::string_view value) {
  const std::string key = parse_hex(quoted(value));
  if (key.empty()) refuse("it needs a key");
  draft.add_transform({.kind = Transform::Kind::exclusive_or, .words = {bytes_of(key).begin(), bytes_of(key).end()}});
}

void compile_capture(RuleDraft& draft, std::string_view value) {
  CompiledRegex regex = compile_regex(quoted(value), {.keeps_first_group = true});
  if (regex.group_count != 1) refuse("the expression needs exactly one capturing group");
  draft.add_transform({.kind = Transform::Kind::capture, .words = std::move(regex.words)});
}

void compile_from_base64(RuleDraft& draft, std::string_view value) {
  using enum Base64Mode;
  const NamedOptions options{value, {"bytes", "offset", "mode"}};
  const auto mode = choose<Base64Mode>(options.has("mode") ? options.text("mode") : "rfc4648",
                                       {{"rfc4648", rfc4648}, {"rfc2045", rfc2045}, {"strict", strict}});
  draft.add_transform(
      {Transform::Kind::from_base64, mode, options.number("offset", 0xffff), options.number("bytes", 0xffff)});
}

void add_inflation(KeywordTable& table, std::string_view name, Transform::Kind kind) {
  table.add(name, [kind](RuleDraft& draft, std::string_view value) {
    const NamedOptions options{value, {"max-size"}};
    const u64 size = options.has("max-size") ? parse_quantity(options.text("max-size"), 16 * mib) : kib;
    if (size == 0) refuse("a max-size of 0 leaves nothing");
    draft.add_transform({.kind = kind, .size = static_cast<u32>(size)});
  });
}

}  // namespace

void add_transform_keywords(KeywordTable& table) {
  using Kind = Transform::Kind;
  const auto add = [&](std::string_view name, Kind kind) {
    table.add_flag(name, [kind](RuleDraft& draft) { draft.add_transform({kind}); });
  };
  add("dotprefix", Kind::dot_prefix);
  add("to_lowercase", Kind::to_lowercase);
  add("to_uppercase", Kind::to_uppercase);
  add("strip_whitespace", Kind::strip_whitespace);
  add("compress_whitespace", Kind::compress_whitespace);
  add("url_decode", Kind::url_decode);
  add("header_lowercase", Kind::header_lowercase);
  add("strip_pseudo_headers", Kind::strip_pseudo_headers);
  add("to_md5", Kind::md5);
  add("to_sha1", Kind::sha1);
  add("to_sha256", Kind::sha256);
  add("domain", Kind::domain);
  add("tld", Kind::public_suffix);
  table.add("xor", compile_xor);
  table.add("pcrexform", compile_capture);
  table.add("from_base64", compile_from_base64);
  add_inflation(table, "gunzip", Kind::gunzip);
  add_inflation(table, "zlib_deflate", Kind::zlib_inflate);
}

}  // namespace baleen
