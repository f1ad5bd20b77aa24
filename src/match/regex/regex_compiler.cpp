#include "match/regex/regex_compiler.hpp"

#include "match/regex/analysis.hpp"
#include "match/regex/code_generator.hpp"
#include "match/regex/guarded_loops.hpp"
#include "match/regex/parser.hpp"
#include "match/regex/resolver.hpp"

namespace baleen {

CompiledRegex compile_regex(std::string_view pattern, const RegexOptions& options) {
  const regex::ParsedPattern parsed = regex::parse(pattern, options);
  const u32 kept_group = options.keeps_first_group ? options.first_group : 0;
  regex::Node root = regex::resolve(parsed, kept_group);
  regex::summarize(root);
  if (regex::split_guarded_loops(root)) regex::summarize(root);
  return {regex::generate_program(root, options.anchored, kept_group),
          options.anchored || regex::uses_subject_start(root), parsed.group_count};
}

}  // namespace baleen
