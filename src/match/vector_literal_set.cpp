#include "match/vector_literal_set.hpp"

#include <fmt/format.h>
#include <hs/hs.h>

#include <numeric>
#include <string>

namespace baleen {

namespace {

void check(hs_error_t status) {
  if (status != HS_SUCCESS) throw Error("Vectorscan failed with error " + std::to_string(status));
}

}  // namespace

VectorLiteralSet::Scratch::Scratch(const Scratch& other) {
  if (other.memory_ != nullptr) check(hs_clone_scratch(other.memory_, &memory_));
}

VectorLiteralSet::Scratch::~Scratch() { hs_free_scratch(memory_); }

void VectorLiteralSet::Scratch::make_room_for(const VectorLiteralSet& set) {
  if (set.database_) check(hs_alloc_scratch(set.database_.get(), &memory_));
}

VectorLiteralSet::VectorLiteralSet(Image image, LiteralSet set) : image_{image}, filters_{image[set.filters].data()} {
  for (const GramTable& table : image[set.tables]) {
    if (table.reach <= GramTable::near_start) {
      near_tables_.push_back(table);
    } else {
      literals_.insert(literals_.end(), image[table.literals].begin(), image[table.literals].end());
    }
  }
  if (!literals_.empty()) compile();
}

void VectorLiteralSet::compile() {
  // A longer literal is found by its end, and then compared whole.
  constexpr u32 longest = 64;
  std::vector<std::string> expressions;
  std::vector<unsigned> flags;
  for (const FiledLiteral& literal : literals_) {
    const Bytes ending = image_[literal.bytes].from(greater(literal.bytes.count, longest) - longest);
    // Vectorscan's call for plain literals takes one that starts with a zero byte for empty.
    expressions.push_back(fmt::format("\\x{:02x}", fmt::join(ending, "\\x")));
    // HS_FLAG_SINGLEMATCH would save calls, but with it version 5.4.9 misses some literals of one byte.
    flags.push_back(literal.nocase ? HS_FLAG_CASELESS : 0);
  }
  std::vector<const char*> texts;
  for (const std::string& expression : expressions) texts.push_back(expression.c_str());
  std::vector<unsigned> indices(literals_.size());
  std::iota(indices.begin(), indices.end(), 0);

  hs_database_t* database = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_compile_multi(texts.data(), flags.data(), indices.data(), static_cast<unsigned>(texts.size()), HS_MODE_BLOCK,
                       nullptr, &database, &error) != HS_SUCCESS) {
    const std::string cause = error->message;
    hs_free_compile_error(error);
    throw Error("Vectorscan cannot compile the rules' patterns: " + cause);
  }
  database_.reset(database, hs_free_database);
}

void VectorLiteralSet::scan(ScanText text, Scratch& scratch, const std::function<void(u32 id)>& hit) const {
  for (const GramTable& table : near_tables_) {
    table.scan(image_, filters_, text, 0, text.bytes.size(), {}, hit);
  }
  if (!database_ || text.bytes.empty()) return;

  auto confirm = [&](u32 index, u32 end) {
    const FiledLiteral& literal = literals_[index];
    if (end >= literal.bytes.count && literal.lies_at(image_, text, end - literal.bytes.count)) hit(literal.id);
  };
  const auto on_match = [](unsigned index, unsigned long long /*start*/, unsigned long long end, unsigned /*flags*/,
                           void* context) {
    (*static_cast<decltype(confirm)*>(context))(index, static_cast<u32>(end));
    return 0;
  };
  check(
      hs_scan(database_.get(), text_of(text.bytes).data(), text.bytes.size(), 0, scratch.memory_, on_match, &confirm));
}

}  // namespace baleen
