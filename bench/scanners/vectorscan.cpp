#include "scanners/contest.hpp"

#if BALEEN_VECTORSCAN

#include <fmt/format.h>
#include <hs/hs.h>

#include <numeric>

#include "base/error.hpp"

namespace baleen::bench {
namespace {

std::shared_ptr<hs_database_t> compile(const std::vector<Literal>& literals) {
  // Its call for plain literals takes one that starts with a zero byte for empty.
  std::vector<std::string> expressions;
  for (const Literal& literal : literals)
    expressions.push_back(fmt::format("\\x{:02x}", fmt::join(bytes_of(literal.bytes), "\\x")));
  std::vector<const char*> texts;
  for (const std::string& expression : expressions) texts.push_back(expression.c_str());
  const std::vector<unsigned> flags(texts.size(), HS_FLAG_CASELESS | HS_FLAG_SINGLEMATCH);
  std::vector<unsigned> ids(texts.size());
  std::iota(ids.begin(), ids.end(), 0);
  hs_database_t* database = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_compile_multi(texts.data(), flags.data(), ids.data(), ids.size(), HS_MODE_BLOCK, nullptr, &database, &error) !=
      HS_SUCCESS)
    throw Error(std::string{"Vectorscan cannot compile the literals: "} + error->message);
  return {database, hs_free_database};
}

int note_match(unsigned literal, unsigned long long /*from*/, unsigned long long /*to*/, unsigned /*flags*/,
               void* signature) {
  *static_cast<u32*>(signature) |= signature_bit(literal);
  return 0;
}

}  // namespace

u32 enter_vectorscan(Contest& contest) {
  const auto database = compile(contest.literals());
  size_t size = 0;
  hs_scratch_t* scratch = nullptr;
  if (hs_database_size(database.get(), &size) != HS_SUCCESS || hs_alloc_scratch(database.get(), &scratch) != HS_SUCCESS)
    throw Error("Vectorscan cannot start");
  const std::shared_ptr<hs_scratch_t> owner{scratch, hs_free_scratch};
  Executor host{Backend::cpu};
  const std::string name = "Vectorscan " + std::string{text_of(first_word(bytes_of(hs_version())))};
  return contest.enter(name, size, host, [&](Span<u32> signatures) {
    for (const PlacedPacket& packet : contest.payloads().packets) {
      const std::string_view text = text_of(contest.payloads().bytes_of(packet));
      hs_scan(database.get(), text.data(), text.size(), 0, scratch, note_match, &signatures[packet.number]);
    }
  });
}

}  // namespace baleen::bench

#endif
