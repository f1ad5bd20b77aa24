#include <algorithm>

#include "engine_test.hpp"
#include "exec/teamwork_stages.hpp"
#include "exec/workspace.hpp"
#include "support/random.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Teamwork);

template <class T>
Span<T> placed_in(Workspace& work, Span<T> items) {
  const auto placed = work.allocate<std::remove_const_t<T>>(items.size());
  work.copy(placed.data(), items.data(), items.size() * sizeof(T));
  return placed;
}

TEST_P(Teamwork, ACopyTouchesOnlyItsBytesWhereverTheyLie) {
  Workspace work{GetParam(), 8 * u64{mib}};
  const std::string source = Random{1}.text(CopyEveryWay::room);
  const std::vector<u32> sizes{0, 1, 16, 17, 23, 24, 25, 47, 64, 1031, 1460};
  const u32 items = sizes.size() * CopyEveryWay::ways;
  const Span<u8> targets = work.allocate_zeroed<u8>(items * CopyEveryWay::room);
  work.for_each(items,
                CopyEveryWay{placed_in(work, bytes_of(source)), placed_in(work, span_of(sizes)), targets.data()});
  std::vector<u8> wanted(targets.size());
  for (u32 i = 0; i < items; ++i)
    std::copy_n(&source[CopyEveryWay::from(i)], sizes[i / CopyEveryWay::ways], &wanted[CopyEveryWay::to(i)]);
  std::vector<u8> copied;
  work.download(targets, copied);
  EXPECT_TRUE(copied == wanted);
}

TEST_P(Teamwork, LongCopiesAreWholeHoweverManyOfTheirPiecesAreListed) {
  constexpr u32 items = 9;
  const std::string source = Random{2}.text(5 * Copier::piece_size + 4);
  std::vector<u8> wanted(items * source.size());
  for (u32 i = 0; i < items; ++i) std::ranges::copy(source.substr(i), &wanted[i * source.size()]);
  for (const u32 room : {0, 1, 12, 100}) {
    Workspace work{GetParam(), mib};
    const Span<u8> targets = work.allocate_zeroed<u8>(wanted.size());
    const FinishCopies finish{{work.open_list<Copier::Piece>(room)}};
    work.for_each(items, CopyLongRuns{finish.copier, placed_in(work, bytes_of(source)), targets.data()});
    work.for_each(finish.teams(), finish);
    std::vector<u8> copied;
    work.download(targets, copied);
    EXPECT_TRUE(copied == wanted) << "with room for " << room;
  }
}

TEST_P(Teamwork, HelpersFindTheLineThatALoneThreadWould) {
  Workspace work{GetParam(), mib};
  const std::string text = std::string(5000, 'a') + "\n." + std::string(700, '.') + "\n.\n." + std::string(900, '\n');
  const SearchWithHelpers search{placed_in(work, bytes_of(text)), work.allocate<u32>(text.size())};
  work.for_each(text.size(), search);
  std::vector<u32> found;
  work.download(search.found, found);
  for (size_t from = 0; from < text.size(); ++from)
    ASSERT_EQ(found[from], std::min(text.find("\n.", from), text.size()) - from) << "from " << from;
}

}  // namespace
}  // namespace baleen::test
