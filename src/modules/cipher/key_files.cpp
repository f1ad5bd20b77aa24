#include "modules/cipher/key_files.hpp"

#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/staged_file.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "rules/text_file.hpp"

namespace baleen::cipher {
namespace {

constexpr int salt_file_version = 1;
constexpr u64 largest_key_file = mib;

std::string_view secret_in(std::string_view bytes) {
  constexpr std::string_view space = " \t\r\n";
  const auto is_text = [&](unsigned char byte) {
    return byte >= ' ' || space.find(static_cast<char>(byte)) != space.npos;
  };
  if (!std::ranges::all_of(bytes, is_text) || !is_utf8(bytes_of(bytes))) return bytes;
  bytes = without_byte_order_mark(bytes);
  bytes.remove_prefix(std::min(bytes.find_first_not_of(space), bytes.size()));
  return bytes.substr(0, bytes.find_last_not_of(space) + 1);
}

}  // namespace

AesKey read_master_key(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, "key file", largest_key_file);
  const std::string_view secret = secret_in(bytes);
  if (secret.size() < 16)
    throw Error("the key file " + path.string() + " has fewer than 16 bytes; `openssl rand -hex 32` makes a good one");
  const std::string labelled = "baleen cipher 1 " + std::string{secret};
  std::array<u8, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes_of(labelled).data(), labelled.size(), digest.data());
  return AesKey{Bytes{digest.data(), digest.size()}};
}

Salt fresh_salt() {
  Salt salt{};
  if (RAND_bytes(salt.data(), salt.size()) != 1) throw Error("OpenSSL gives no random bytes for the salt");
  return salt;
}

void write_salt_file(const std::filesystem::path& path, const SaltNote& note) {
  const nlohmann::json members{{"version", salt_file_version},
                               {"salt", note.salt},
                               {"uses_time", note.uses_time},
                               {"cipher", note.cipher},
                               {"key_check", note.key_check}};
  replace_file(path, members.dump() + '\n');
}

SaltNote read_salt_file(const std::filesystem::path& path) try {
  const auto members = nlohmann::json::parse(read_file(path, "salt file", largest_key_file));
  if (members.at("version") != salt_file_version) throw Error(path.string() + " is of another version of Baleen");
  SaltNote note;
  members.at("salt").get_to(note.salt);
  members.at("uses_time").get_to(note.uses_time);
  members.at("cipher").get_to(note.cipher);
  members.at("key_check").get_to(note.key_check);
  return note;
} catch (const nlohmann::json::exception& error) {
  throw Error(path.string() + " is not a salt file: " + error.what());
}

}  // namespace baleen::cipher
