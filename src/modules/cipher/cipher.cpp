#include "modules/cipher/cipher.hpp"

#include <map>

#include "modules/cipher/key_files.hpp"

namespace baleen::cipher {
namespace {

u32 key_size_of(const std::string& bits) {
  if (bits != "128" && bits != "192" && bits != "256")
    throw Error("--key-bits takes 128, 192 or 256, not '" + bits + "'");
  return std::stoul(bits) / 8;
}

}  // namespace

Ciphering::Ciphering(Setup& setup, bool encrypts)
    : salt{fresh_salt()},
      link{setup.link(setup.option("from"))},
      done{setup.counter(encrypts ? "packets encrypted" : "packets decrypted")},
      left_clear{setup.counter(encrypts ? "packets left in the clear: not IP, or malformed"
                                        : "packets that came in the clear")},
      failed{setup.fault_counter(encrypts ? "packets dropped: too long to be wrapped"
                                          : "packets dropped: altered, or not of this key, mode and key size")} {
  const std::map<std::string, Wrapping> wrappings{
      {"gcm", Wrapping::gcm}, {"cbc", Wrapping::cbc}, {"ecb", Wrapping::ecb}};
  const std::map<std::string, AesMode> stream_modes{
      {"ctr", AesMode::ctr}, {"cfb", AesMode::cfb}, {"ofb", AesMode::ofb}};
  const std::string mode = setup.option("mode", "gcm");
  const u32 key_size = key_size_of(setup.option("key-bits", "128"));
  wrapper.secrets = in_place.secrets = {read_master_key(setup.required_option("key-file", "--key-file")), key_size};
  const std::string salt_file = setup.option("salt-file");
  in_place.uses_time = setup.flag("use-time");
  if (wrappings.contains(mode)) {
    wrapper.wrapping = wrappings.at(mode);
    return;
  }
  if (!stream_modes.contains(mode)) throw Error("--mode takes gcm, cbc, ecb, ctr, cfb or ofb, not '" + mode + "'");
  if (salt_file.empty())
    throw Error("packets have no room for the salt in " + mode + ", so --salt-file has to name a file for it");
  is_in_place = true;
  in_place.mode = stream_modes.at(mode);
  const SaltNote note{salt, in_place.uses_time, mode + '-' + std::to_string(8 * key_size),
                      key_check(in_place.secrets, salt)};
  if (encrypts) {
    setup.before_start([=] { write_salt_file(salt_file, note); });
    return;
  }
  const SaltNote found = read_salt_file(salt_file);
  if (found.cipher != note.cipher) throw Error(salt_file + " is for " + found.cipher + ", not for " + note.cipher);
  if (found.key_check != key_check(in_place.secrets, found.salt)) throw Error(salt_file + " was made with another key");
  salt = found.salt;
  in_place.uses_time = found.uses_time;
}

}  // namespace baleen::cipher
