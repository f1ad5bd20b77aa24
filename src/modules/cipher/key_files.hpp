#pragma once

#include <filesystem>

#include "modules/cipher/secrets.hpp"

// These throw Error.
namespace baleen::cipher {

// The file holds 16 bytes or more of anything. If that is text, the space around it does not count, nor does a
// byte-order mark, so an editor cannot change the key.
AesKey read_master_key(const std::filesystem::path& path);

Salt fresh_salt();

// What the modes that work in place cannot put into the packets. None of it is secret.
struct SaltNote {
  Salt salt{};
  bool uses_time = false;
  std::string cipher;
  u32 key_check = 0;  // since those modes cannot tell a wrong key by the packets
};

inline u32 key_check(const Secrets& secrets, const Salt& salt) { return secrets.index_of(salt, {}); }

inline std::string salt_file_beside(const std::string& capture) { return capture + ".salt"; }
void write_salt_file(const std::filesystem::path& path, const SaltNote& note);
SaltNote read_salt_file(const std::filesystem::path& path);

}  // namespace baleen::cipher
