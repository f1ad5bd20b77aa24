#include "rules/keywords/files.hpp"

#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

constexpr BufferKind of_files(Field field, u8 from) { return {field, file_carriers, direction::both, from, true}; }

void compile_file_text(RuleDraft& draft, std::string_view value, Field field, bool is_extension = false) {
  DraftContent content;
  content.operation.negated = take_prefix(value, "!");
  content.operation.nocase = true;
  content.operation.at_end = is_extension;
  content.pattern = (is_extension ? "." : "") + parse_pattern(quoted(value));
  draft.add_test_to(of_files(field, milestone::body), content);
}

// Of a file that was cut short, all that is known is that it is at least as large as what was seen.
void compile_file_size(RuleDraft& draft, std::string_view value) {
  const Range range = parse_range(value, max_u64);
  const Field field = value.starts_with('>') ? Field::file_size_so_far : Field::whole_file_size;
  draft.add_test_to(of_files(field, milestone::complete), number_in(range));
}

void add_file_hash_keyword(KeywordTable& table, const std::string& algorithm, Transform::Kind digest) {
  table.add("file" + algorithm, [=](RuleDraft& draft, std::string_view value) {
    DraftSetLookup lookup;
    lookup.operation.negated = take_prefix(value, "!");
    const std::string file{unquoted(value)};
    if (file.empty()) refuse("it takes the name of a file of hashes");
    lookup.name = fmt::format("of {} hashes in {}", algorithm, file);  // no set that a rule names has a space
    lookup.options = {{"type", algorithm}, {"load", file}};
    draft.require_protocols(file_carriers);
    draft.clauses.push_back({of_files(Field::whole_file, milestone::complete), {{digest}}, {std::move(lookup)}});
  });
}

FileRequest parse_file_request(std::string_view value) {
  using enum FileRequest::Scope;
  FileRequest wish{message};
  if (value.empty()) return wish;
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2) refuse("it takes a direction, and then a scope");
  const u8 directions = choose<u8>(parts[0], {{"request", direction::to_server},
                                              {"to_server", direction::to_server},
                                              {"response", direction::to_client},
                                              {"to_client", direction::to_client},
                                              {"both", direction::both}});
  wish.uploads = (directions & direction::to_server) != 0;
  wish.downloads = (directions & direction::to_client) != 0;
  wish.scope = parts.size() == 1
                   ? transaction
                   : choose<FileRequest::Scope>(
                         parts[1], {{"file", message}, {"tx", transaction}, {"ssn", flow}, {"flow", flow}});
  return wish;
}

// A rule that asks for more than the file at hand also matches an HTTP message that has none.
void compile_file_store(RuleDraft& draft, std::string_view value) {
  const FileRequest wish = parse_file_request(value);
  draft.info.files_to_store = wish;
  const bool may_be_http = draft.rule.protocols.empty() || !(draft.rule.protocols & any_http).empty();
  const bool needs_file = wish.scope == FileRequest::Scope::message || !may_be_http;
  draft.add_test_to(needs_file ? of_files(Field::file_size_so_far, milestone::body) : buffer_named("http.protocol"),
                    BufferSize{});
}

}  // namespace

void add_file_keywords(KeywordTable& table) {
  table.add("filename",
            [](RuleDraft& draft, std::string_view value) { compile_file_text(draft, value, Field::file_name); });
  table.add("filemagic",
            [](RuleDraft& draft, std::string_view value) { compile_file_text(draft, value, Field::file_start); });
  table.add("fileext",
            [](RuleDraft& draft, std::string_view value) { compile_file_text(draft, value, Field::file_name, true); });
  table.add("filesize", compile_file_size);
  table.add("filestore", compile_file_store);
  add_file_hash_keyword(table, "md5", Transform::Kind::md5);
  add_file_hash_keyword(table, "sha1", Transform::Kind::sha1);
  add_file_hash_keyword(table, "sha256", Transform::Kind::sha256);
}

}  // namespace baleen
