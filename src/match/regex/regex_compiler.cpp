#include "match/regex/regex_compiler.hpp"

#include "match/regex/analysis.hpp"
#include "match/regex/code_generator.hpp"
#include "match/regex/guarded_loops.hpp"
#include "match/regex/parser.hpp"
#include "match/regex/resolver.hpp"

namespace baleen {

CompiledRegex compile_regex(std::string_view pattern, const RegexOptions& options) {
  regex::Node root = regex::resolve(regex::parse(pattern, options));
  regex::summarize(root);
  if (regex::split_guarded_loops(root)) regex::summarize(root);
  return {regex::generate_program(root, options.anchored), options.anchored || regex::uses_subject_start(root)};
}

}  // namespace baleen
