#include <charconv>
#include <span>

#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

constexpr i64 farthest = 0xffff;

std::vector<std::string_view> arguments(std::string_view value, size_t least, std::string_view form) {
  std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() < least) refuse("it takes {}, and then options", form);
  return parts;
}

// False if the option is not about the number's format.
bool apply_format_option(NumberFormat& format, const std::string& word, std::string_view argument) {
  if (word == "relative") {
    format.relative = true;
  } else if (word == "string") {
    format.text = true;
    if (!argument.empty()) return apply_format_option(format, lowered(argument), {});
  } else if (word == "endian") {
    return apply_format_option(format, lowered(argument), {});
  } else if (word == "little" || word == "big") {
    format.little_endian = word == "little";
  } else if (word == "hex" || word == "dec" || word == "oct") {
    format.base = choose<u8>(word, {{"hex", 16}, {"dec", 10}, {"oct", 8}});
  } else if (word == "bitmask") {
    format.bitmask = parse_unsigned(argument, max_u32);
  } else if (word == "dce") {
    format.has_order_of_call = true;
  } else {
    return false;
  }
  return true;
}

// `other(word, argument)` takes the keyword's own options, and gives false for any else.
template <class Other>
void apply_options(std::span<const std::string_view> options, NumberFormat& format, const Other& other) {
  for (const std::string_view option : options) {
    const auto [word, argument] = split_word(option);
    if (!apply_format_option(format, word, argument) && !other(word, argument))
      refuse("'{}' is not one of its options", option);
  }
  if (!format.text && format.base != 0) refuse("a base needs the option 'string'");
  if (!format.text && format.size.value > 8) refuse("a binary number has at most 8 bytes");
}

// A leading zero makes it octal, as in C.
u64 parse_c_unsigned(std::string_view text) {
  u64 value = 0;
  const bool octal = text.starts_with('0') && std::from_chars(text.begin(), text.end(), value, 8).ptr == text.end();
  return octal ? value : parse_unsigned(text);
}

NumberFormat place(const RuleDraft& draft, std::string_view size, std::string_view offset) {
  return {draft.number(offset, -farthest, farthest), draft.number(size, 0, 23)};
}

void compile_test(RuleDraft& draft, std::string_view value) {
  using enum ByteTest::Comparison;
  const auto parts = arguments(value, 4, "a size, an operator, a value and an offset");
  ByteTest test{place(draft, parts[0], parts[3])};
  std::string_view sign = parts[1];
  test.negated = take_prefix(sign, "!");
  test.comparison = choose<ByteTest::Comparison>(
      test.negated && sign.empty() ? "=" : sign,
      {{"=", equal}, {"<", less}, {">", greater}, {"<=", at_most}, {">=", at_least}, {"&", bit_and}, {"^", bit_xor}});
  std::string_view operand = parts[2];
  const bool negative = take_prefix(operand, "-");
  if (negative || (!operand.empty() && is_digit(static_cast<u8>(operand[0])))) {
    test.operand = {static_cast<i64>(negative ? -parse_c_unsigned(operand) : parse_c_unsigned(operand))};
  } else {
    test.operand = draft.number(operand, 0, 0);
  }
  apply_options(std::span{parts}.subspan(4), test.format,
                [](const auto& /*word*/, auto /*argument*/) { return false; });
  draft.add_test(test, test.format.relative);
}

void compile_jump(RuleDraft& draft, std::string_view value) {
  const auto parts = arguments(value, 2, "a size and an offset");
  ByteJump jump{place(draft, parts[0], parts[1])};
  apply_options(std::span{parts}.subspan(2), jump.format, [&](const std::string& word, std::string_view argument) {
    if (word == "multiplier") {
      jump.multiplier = static_cast<u32>(parse_signed(argument, 1, farthest));
    } else if (word == "post_offset") {
      jump.post_offset = static_cast<i32>(parse_signed(argument, -farthest, farthest));
    } else if (word == "align") {
      jump.alignment = 4;
    } else if (word == "from_beginning" || word == "from_end") {
      if (jump.origin != ByteJump::Origin::after_number) refuse("it takes one of from_beginning and from_end");
      jump.origin = word == "from_end" ? ByteJump::Origin::end : ByteJump::Origin::beginning;
    } else {
      return false;
    }
    return true;
  });
  draft.add_test(jump, jump.format.relative);
}

void compile_extract(RuleDraft& draft, std::string_view value) {
  const auto parts = arguments(value, 3, "a size, an offset and a name");
  ByteMath extract{place(draft, parts[0], parts[1])};
  apply_options(std::span{parts}.subspan(3), extract.format, [&](const std::string& word, std::string_view argument) {
    if (word == "multiplier") extract.operand = {parse_signed(argument, 1, farthest)};
    if (word == "align") extract.alignment = choose<u32>(argument, {{"2", 2}, {"4", 4}});
    return word == "multiplier" || word == "align";
  });
  extract.variable = draft.define_variable(parts[2]);
  draft.add_test(extract, extract.format.relative);
}

void compile_math(RuleDraft& draft, std::string_view value) {
  using enum ByteMath::Operator;
  std::map<std::string, std::string_view> named;
  std::vector<std::string_view> options;
  for (const std::string_view part : split(value, ',')) {
    const auto [word, argument] = split_word(part);
    if (word == "bytes" || word == "offset" || word == "oper" || word == "rvalue" || word == "result") {
      named[word] = argument;
    } else {
      options.push_back(part);
    }
  }
  if (named.size() < 5) refuse("it needs bytes, offset, oper, rvalue and result");
  ByteMath math{place(draft, named["bytes"], named["offset"]), draft.number(named["rvalue"], 0, max_u32)};
  math.operation = choose<ByteMath::Operator>(
      named["oper"],
      {{"+", add}, {"-", subtract}, {"*", multiply}, {"/", divide}, {"<<", shift_left}, {">>", shift_right}});
  apply_options(options, math.format, [](const auto& /*word*/, auto /*argument*/) { return false; });
  const Number size = math.format.size;
  if (size.is_constant() && (size.value < 1 || size.value > 10)) draft.forbid("it reads 1 to 10 bytes");
  math.needs_cursor = math.format.relative;
  math.variable = draft.define_variable(named["result"]);
  draft.add_test(math, math.format.relative);
}

}  // namespace

void add_byte_value_keywords(KeywordTable& table) {
  table.add("byte_test", compile_test);
  table.add("byte_jump", compile_jump);
  table.add("byte_extract", compile_extract);
  table.add("byte_math", compile_math);
}

}  // namespace baleen
