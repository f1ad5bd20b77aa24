#include <zlib.h>

#include "baleen/patterns.hpp"
#include "base/error.hpp"
#include "fuzz/targets.hpp"
#include "match/regex_oracle.hpp"
#include "proto/http/inflate.hpp"
#include "support/messages.hpp"

// Inflating and regular expressions, each against another implementation.
namespace baleen::test {
namespace {

// Gives all that comes before a fault.
std::string inflated_by_zlib(std::vector<u8> packed, u32 limit) {
  z_stream stream{};
  inflateInit2(&stream, -MAX_WBITS);
  std::string plain(limit, '\0');
  stream.next_in = packed.data();
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<u8*>(plain.data());
  stream.avail_out = limit;
  ::inflate(&stream, Z_SYNC_FLUSH);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  return plain;
}

// A byte gives the room for the output. With marks, even a team of one takes the way that a warp does.
void check_inflate(std::string_view input) {
  std::vector<u8> output(size_t{take_byte(input)} * 67);
  const std::vector<u8> packed{input.begin(), input.end()};
  static InflateTables tables;
  static std::vector<u16> marks(inflation::TeamDecoder::most_marks);
  const auto unpack = [&](Span<u16> scratch) {
    const Inflated result = inflate(Compression::deflate, span_of(packed), span_of(output), tables, {}, scratch);
    return std::pair{std::string{text_of(span_of(output).first(result.size))}, result.end};
  };
  const auto alone = unpack({});
  insist(alone == unpack(span_of(marks)), "a team inflates other bytes");
  if (!input.starts_with('\x1f') && !inflation::has_zlib_header(span_of(packed)))
    insist(alone.first == inflated_by_zlib(packed, output.size()), "zlib inflates other bytes");
}

std::vector<Trial> inflate_trials(const FuzzTarget::Inputs& inputs) {
  Traffic traffic;
  for (u16 port = 1024; std::string_view input : inputs) {
    take_byte(input);
    Connection{traffic, {.source_port = port++}}
        .open()
        .send(from_client, http_get("/"))
        .send(from_server, http_ok(std::string{input}, "Content-Encoding: deflate\r\n"))
        .close();
  }
  Trial trial{{rule(1, "alert http", "file.data; bsize:>0;")}, pcap(traffic), Options{}};
  log_everything(trial.options.output.eve[0]);
  return {trial};
}

// The letters of the options, the pattern and the subject.
struct RegexCase {
  explicit RegexCase(std::string_view input) : letters{take_part(input)}, text{take_part(input)}, subject{input} {}

  std::string_view letters;
  std::string_view text;
  std::string_view subject;
};

void check_resumable(const RegexCase& own) {
  const std::vector<u32> words = compile_patterns(std::array{Pattern{std::string{own.text}}}, {.max_states = 64});
  const auto ends_with_cut_at = [&](size_t cut) {
    PatternState state{};
    std::vector<size_t> ends;
    for (const size_t start : {size_t{0}, cut}) {
      const Bytes chunk = bytes_of(own.subject.substr(start, start == 0 ? cut : std::string_view::npos));
      PatternSet{span_of(words)}.scan(state, chunk, [&](u32 /*pattern*/, u32 end) { ends.push_back(start + end); });
    }
    return ends;
  };
  if (own.subject.size() > 1)
    insist(ends_with_cut_at(own.subject.size() / 2) == ends_with_cut_at(own.subject.size()),
           "a cut changes the matches");
}

void check_regex(std::string_view input) try {
  const RegexCase own{input};
  if (own.letters.starts_with('R')) return check_resumable(own);
  const std::string found = search_text(compile_regex(own.text, regex_options(own.letters)), own.subject, 0, 1024);
  const Pcre2 oracle{own.text, regex_options(own.letters)};
  // PCRE2 10.42 reads {,n} as text, and takes a pattern to be anchored by a ^ that is repeated no times.
  const auto has = [&](std::string_view part) { return own.text.find(part) != std::string_view::npos; };
  if (!oracle_has_our_syntax || !oracle.valid() || found.starts_with("out of") || has("{,") || has("{0")) return;
  const std::string wanted = oracle.search_text(own.subject);
  insist(found == wanted || wanted == "gave up", "PCRE2 finds " + wanted + ", and not " + found);
} catch (const Error&) {
  return;
}

std::vector<Trial> regex_trials(const FuzzTarget::Inputs& inputs) {
  Trial trial{{}, "", Options{}};
  Traffic traffic;
  for (u16 port = 10'000; const std::string& input : inputs) {
    const RegexCase own{input};
    trial.rule_files.push_back(
        rule(port, "alert udp any any -> any " + std::to_string(port), "pcre:\"/" + std::string{own.text} + "/\";"));
    traffic.add(udp_frame(own.subject, to_port(port++)));
  }
  trial.capture = pcap(traffic);
  return {trial};
}

}  // namespace

std::vector<FuzzTarget> matcher_targets() {
  return {{"inflate", check_inflate, inflate_trials}, {"regex", check_regex, regex_trials}};
}

}  // namespace baleen::test
