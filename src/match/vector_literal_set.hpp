#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "match/literal_set.hpp"

struct hs_database;
struct hs_scratch;

namespace baleen {

// A LiteralSet tuned for the CPU with Vectorscan.
class VectorLiteralSet {
 public:
  // What one thread needs in order to scan.
  class Scratch {
   public:
    Scratch() = default;
    Scratch(const Scratch& other);
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    void make_room_for(const VectorLiteralSet& set);

   private:
    friend VectorLiteralSet;
    hs_scratch* memory_ = nullptr;
  };

  // The image has to be in host memory, and to stay there. Throws Error.
  VectorLiteralSet(Image image, LiteralSet set);

  void scan(ScanText text, Scratch& scratch, const std::function<void(u32 id)>& hit) const;

 private:
  void compile();

  Image image_;
  const u32* filters_;
  std::vector<GramTable> near_tables_;  // Vectorscan cannot be told to look at a text's start only
  std::vector<FiledLiteral> literals_;
  std::shared_ptr<hs_database> database_;
};

}  // namespace baleen
