#include "crypto/cipher_stage.hpp"

#include "crypto/rsa_samples.hpp"
#include "engine_test.hpp"
#include "exec/executor.hpp"
#include "support/random.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(CipherStage);

// Jobs whose texts lie end to end, so that neighbours share words.
struct CipherBatch {
  std::vector<CipherJob> jobs;
  std::string text;
  RsaPrivateKey rsa_key;

  void add(CipherCall call, const std::string& bytes, u32 key_size = 16, AesMode mode = AesMode::ecb) {
    jobs.push_back({call, static_cast<u32>(text.size()), static_cast<u32>(bytes.size()), key_size, mode});
    text += bytes;
  }

  void run(Backend backend) {
    Executor executor{backend};
    const std::string secret = Random{1}.bytes(37);
    const auto upload = [&](const void* data, size_t size) {
      return executor.upload({static_cast<const u8*>(data), static_cast<u32>(size)});
    };
    const Memory secret_there = upload(secret.data(), secret.size());
    const Memory key_there = upload(&rsa_key, sizeof rsa_key);
    const Memory jobs_there = upload(jobs.data(), jobs.size() * sizeof(CipherJob));
    const Memory text_there = upload(text.data(), text.size());
    const auto count = static_cast<u32>(jobs.size());
    executor.for_each(count, RunCiphers{{secret_there.data(), static_cast<u32>(secret.size())},
                                        {{1, 2, 3}},
                                        {4, 5, 6},
                                        reinterpret_cast<const RsaPrivateKey*>(key_there.data()),
                                        {reinterpret_cast<CipherJob*>(jobs_there.data()), count},
                                        {text_there.data(), static_cast<u32>(text.size())}});
    executor.copy(jobs.data(), jobs_there.data(), jobs.size() * sizeof(CipherJob));
    executor.copy(text.data(), text_there.data(), text.size());
    executor.wait();
  }

  void replace_calls(CipherCall before, CipherCall after) {
    for (CipherJob& job : jobs) job.call = job.call == before ? after : job.call;
  }

  // Gives whether each job was accepted.
  std::string run_like_the_cpu(Backend backend) {
    CipherBatch wanted = *this;
    wanted.run(Backend::cpu);
    run(backend);
    EXPECT_EQ(text, wanted.text);
    std::string verdicts;
    for (u32 i = 0; i < jobs.size(); ++i) {
      EXPECT_TRUE(jobs[i].tag == wanted.jobs[i].tag) << i;
      verdicts += jobs[i].accepted ? '+' : '-';
    }
    return verdicts;
  }
};

TEST_P(CipherStage, AesIsUndoneInEveryMode) {
  Random random{2};
  CipherBatch batch;
  for (u32 i = 0; i < 90; ++i) {
    const u32 key_size = 16 + i % 3 * 8;
    const auto mode = static_cast<AesMode>(i % 5);
    batch.add(CipherCall::encrypt, random.bytes(crypto::is_block_mode(mode) ? i % 4 * 16 : i), key_size, mode);
    batch.add(CipherCall::seal, random.bytes(7 * i), key_size);
    batch.add(CipherCall::derive, random.bytes(i), key_size);
  }
  const std::string plain = batch.text;
  EXPECT_EQ(batch.run_like_the_cpu(GetParam()), std::string(batch.jobs.size(), '+'));
  EXPECT_NE(batch.text, plain);
  batch.replace_calls(CipherCall::encrypt, CipherCall::decrypt);
  batch.replace_calls(CipherCall::seal, CipherCall::open);
  EXPECT_EQ(batch.run_like_the_cpu(GetParam()), std::string(batch.jobs.size(), '+'));
  EXPECT_EQ(batch.text, plain);
}

TEST_P(CipherStage, AesRefusesBrokenBlocksAndWrongTags) {
  CipherBatch batch;
  batch.add(CipherCall::encrypt, "less than one", 16, AesMode::ecb);
  batch.add(CipherCall::open, std::string(35, 'x'));
  batch.add(CipherCall::decrypt, "more than one block", 16, AesMode::cbc);
  EXPECT_EQ(batch.run_like_the_cpu(GetParam()), "---");
  EXPECT_EQ(batch.text, "less than one" + std::string(35, '\0') + "more than one block");
}

TEST_P(CipherStage, RsaIsUndoneAtBothSizes) {
  Random random{3};
  for (const u32 bits : {1024, 2048}) {
    const RsaSample sample{bits, PrimePlace::middle, PrimePlace::highest};
    CipherBatch batch{.rsa_key = RsaPrivateKey::from_pem(sample.private_pem())};
    for (const std::string& number :
         {'\xc0' + random.bytes(bits / 8 - 1), std::string{"short"}, sample.n, '\0' + random.bytes(bits / 8 - 1)})
      batch.add(CipherCall::rsa_public, number);
    const std::string plain = batch.text;
    EXPECT_EQ(batch.run_like_the_cpu(GetParam()), "+--+");
    EXPECT_NE(batch.text, plain);
    batch.replace_calls(CipherCall::rsa_public, CipherCall::rsa_private);
    EXPECT_EQ(batch.run_like_the_cpu(GetParam()), "+--+");
    EXPECT_EQ(batch.text, plain);
  }
}

}  // namespace
}  // namespace baleen::test
