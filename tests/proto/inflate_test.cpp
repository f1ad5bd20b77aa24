#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <random>
#include <vector>

#include "engine_test.hpp"
#include "exec/workspace.hpp"
#include "proto/inflate_stage.hpp"

namespace baleen::test {
namespace {

using Data = std::vector<u8>;

// zlib's window bits for each wrapper.
enum Wrapper { raw = -15, zlib = 15, gzip = 31 };

struct Result {
  Data bytes;
  InflateEnd end;
};

// Literals of very unequal frequency, which give long codes, among repeats from near and far.
Data sample(u32 size, u32 seed) {
  std::mt19937 random{seed};
  Data data;
  while (data.size() < size) {
    if (data.empty() || random() % 8 != 0) {
      data.push_back(static_cast<u8>(random() % (1u << random() % 9)));
      continue;
    }
    const size_t reach = lesser<size_t>(data.size(), size_t{1} << random() % 16);
    const size_t distance = 1 + random() % reach;
    for (u32 length = random() % 16 == 0 ? random() % 300 : random() % 12; length > 0; --length)
      data.push_back(data[data.size() - distance]);
  }
  data.resize(size);
  return data;
}

// A flush halfway gives each stream several blocks, one of them empty and stored.
Data pack(const Data& plain, Wrapper wrapper, int level = 6, int strategy = Z_DEFAULT_STRATEGY,
          gz_header* header = nullptr) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, wrapper, 8, strategy);
  if (header != nullptr) deflateSetHeader(&stream, header);
  Data packed(2 * plain.size() + 1024);
  stream.next_out = packed.data();
  stream.avail_out = static_cast<u32>(packed.size());
  stream.next_in = plain.data();
  stream.avail_in = static_cast<u32>(plain.size() / 2);
  deflate(&stream, Z_SYNC_FLUSH);
  stream.avail_in = static_cast<u32>(plain.size() - plain.size() / 2);
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

Result unpack_with_zlib(const Data& packed, Wrapper wrapper, u32 limit) {
  z_stream stream{};
  inflateInit2(&stream, wrapper);
  Data bytes(limit);
  stream.next_in = packed.data();
  stream.avail_in = static_cast<u32>(packed.size());
  stream.next_out = bytes.data();
  stream.avail_out = limit;
  const int status = ::inflate(&stream, Z_SYNC_FLUSH);
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  if (status == Z_STREAM_END) return {bytes, InflateEnd::stream_end};
  if (status == Z_DATA_ERROR) return {bytes, InflateEnd::corrupt};
  return {bytes, bytes.size() == limit ? InflateEnd::output_full : InflateEnd::input_cut};
}

class Inflate : public EngineTest {
 protected:
  Result unpack(const Data& packed, u32 limit, Compression declared = Compression::deflate) {
    if (!work_) work_ = std::make_unique<Workspace>(GetParam(), 2 * mib);
    Workspace& work = *work_;
    work.reset();
    // On the CPU these have no spare capacity, so that a sanitizer sees a step past either's end.
    Data exact_input(packed.begin(), packed.end());
    Data exact_output(limit);
    const auto place = [&](Data& data) {
      return GetParam() == Backend::cpu ? span_of(data) : work.allocate<u8>(data.size());
    };
    const Span<u8> input = place(exact_input);
    work.copy(input.data(), packed.data(), packed.size());
    const InflateOne stage{declared,
                           input,
                           place(exact_output),
                           work.allocate<InflateTables>(1).data(),
                           work.allocate<u16>(GetParam() == Backend::gpu ? inflation::TeamDecoder::most_marks : 0),
                           work.allocate<Inflated>(1).data()};
    work.for_each(1, stage);
    const Inflated inflated = work.read(stage.result);
    Result result{{}, inflated.end};
    work.download(stage.output.first(inflated.size), result.bytes);
    return result;
  }

 private:
  std::unique_ptr<Workspace> work_;
};
INSTANTIATE_TEST_SUITE_P(, Inflate, testing::Values(Backend::cpu, Backend::gpu), backend_name);

void expect_result(const Result& found, const Result& wanted) {
  EXPECT_EQ(found.end, wanted.end);
  EXPECT_TRUE(found.bytes == wanted.bytes) << found.bytes.size() << " bytes for " << wanted.bytes.size();
}

std::vector<Data> pack_as_each_block_type(const Data& plain, Wrapper wrapper) {
  return {pack(plain, wrapper, 0), pack(plain, wrapper, 6, Z_FIXED), pack(plain, wrapper, 9)};
}

TEST_P(Inflate, RestoresEveryLevelAndStrategy) {
  for (const u32 size : {0, 1, 700, 150'000}) {
    const Data plain = sample(size, size);
    for (int level = 0; level <= 9; ++level)
      for (const int strategy : {Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED})
        expect_result(unpack(pack(plain, raw, level, strategy), size), {plain, InflateEnd::stream_end});
  }
}

TEST_P(Inflate, RestoresLongRepeatsAndNoise) {
  std::mt19937 random{6};
  Data plain;
  for (const u32 period : {1, 2, 3, 31, 257, 1000, 32'000, 70'000}) {
    for (u32 i = 0; i < 70'000; ++i) plain.push_back(i < period ? random() % 199 : plain[plain.size() - period]);
  }
  for (const Data& packed : pack_as_each_block_type(plain, raw)) {
    expect_result(unpack(packed, plain.size()), {plain, InflateEnd::stream_end});
    for (const u32 limit : {16'384, 100'000, 500'001})
      expect_result(unpack(packed, limit), {Data(plain.begin(), plain.begin() + limit), InflateEnd::output_full});
  }
}

TEST_P(Inflate, AcceptsEachWrapperUnderEachName) {
  const Data plain = sample(500, 1);
  for (const Wrapper wrapper : {raw, zlib, gzip})
    for (const Compression declared : {Compression::gzip, Compression::deflate})
      for (const Data& packed : pack_as_each_block_type(plain, wrapper))
        expect_result(unpack(packed, 500, declared), {plain, InflateEnd::stream_end});
}

TEST_P(Inflate, SkipsOptionalGzipFields) {
  const Data plain = sample(100, 2);
  u8 extra[300] = {}, name[] = "name", comment[] = "comment";
  for (u32 fields = 0; fields < 16; ++fields) {
    gz_header header{};
    header.extra = fields & 1 ? extra : nullptr;
    header.extra_len = sizeof extra;
    header.name = fields & 2 ? name : nullptr;
    header.comment = fields & 4 ? comment : nullptr;
    header.hcrc = fields >> 3;
    Data packed = pack(plain, gzip, 6, Z_DEFAULT_STRATEGY, &header);
    packed.erase(packed.end() - 8, packed.end());  // The trailer is not needed.
    expect_result(unpack(packed, 200, Compression::gzip), {plain, InflateEnd::stream_end});
    while (!packed.empty()) {
      packed.pop_back();
      expect_result(unpack(packed, 200, Compression::gzip), unpack_with_zlib(packed, gzip, 200));
    }
  }
}

TEST_P(Inflate, JoinsTheMembersOfAGzipFile) {
  Data plain, packed;
  for (const u32 size : {700, 0, 3, 40'001, 9000}) {
    const Data part = sample(size, size), member = pack(part, gzip);
    plain.insert(plain.end(), part.begin(), part.end());
    packed.insert(packed.end(), member.begin(), member.end());
  }
  packed.insert(packed.end(), 5, 0);
  expect_result(unpack(packed, 60'000, Compression::gzip), {plain, InflateEnd::stream_end});
  plain.resize(800);
  expect_result(unpack(packed, 800, Compression::gzip), {plain, InflateEnd::output_full});
}

TEST_P(Inflate, CutInputGivesWhatZlibGives) {
  for (Data packed : pack_as_each_block_type(sample(3000, 3), raw)) {
    while (!packed.empty() && !HasFailure()) {
      packed.pop_back();
      expect_result(unpack(packed, 4000), unpack_with_zlib(packed, raw, 4000));
    }
  }
}

TEST_P(Inflate, FlippedBitsGiveWhatZlibGives) {
  for (const Data& packed : pack_as_each_block_type(sample(2000, 4), raw)) {
    for (size_t bit = 0; bit < 8 * packed.size() && !HasFailure(); ++bit) {
      Data damaged = packed;
      damaged[bit / 8] ^= 1 << bit % 8;
      SCOPED_TRACE(bit);
      expect_result(unpack(damaged, 20'000), unpack_with_zlib(damaged, raw, 20'000));
    }
  }
}

TEST_P(Inflate, StopsAtTheOutputLimit) {
  const Data plain = sample(1500, 5);
  for (const Data& packed : pack_as_each_block_type(plain, gzip))
    for (u32 limit = 0; limit < plain.size() && !HasFailure(); ++limit)
      expect_result(unpack(packed, limit), {Data(plain.begin(), plain.begin() + limit), InflateEnd::output_full});
}

}  // namespace
}  // namespace baleen::test
