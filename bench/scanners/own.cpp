#include "match/simd/simd_literal_set.hpp"
#include "scanners/stages.hpp"

namespace baleen::bench {

u32 enter_own_scanners(Contest& contest, Backend backend) {
  ImageBuilder builder;
  const LiteralSet set = compile_literals(contest.literals(), 0, builder);
  const std::vector<u8> image = std::move(builder).finish();
  const Payloads& payloads = contest.payloads();

  Executor executor{backend};
  const Uploaded placed_image{executor, image};
  const Uploaded pieces{executor, payloads.pieces};
  const Uploaded packets{executor, payloads.packets};
  u32 wrong = contest.enter("Baleen: gram filter", image.size(), executor, [&](Span<u32> signatures) {
    executor.for_each((packets.span().size() - 1) / ScanWithGrams::packets_per_crew + 1,
                      ScanWithGrams{{placed_image.span().data()}, set, pieces.span(), packets.span(), signatures});
  });
  if (!simd::has_vector_steps()) return wrong;

  Executor host{Backend::cpu};
  const simd::SimdLiteralSet tuned{{image.data()}, set};
  simd::FoundLiterals found{static_cast<u32>(contest.literals().size())};
  return wrong + contest.enter("Baleen: AVX2", 0, host, [&](Span<u32> signatures) {
    for (const PlacedPacket& packet : payloads.packets) {
      found.clear();
      tuned.scan({payloads.bytes_of(packet)}, found);
      for (const u32 literal : found.ids()) signatures[packet.number] |= signature_bit(literal);
    }
  });
}

}  // namespace baleen::bench
