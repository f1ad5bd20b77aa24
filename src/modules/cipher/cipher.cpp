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

// The one beside a capture goes with that, and is replaced with it. One that was named may be another capture's.
struct SaltFile {
  explicit SaltFile(Setup& setup) : path{setup.option("salt-file")} {
    const std::string capture = setup.option("capture");
    if (!capture.empty()) beside = salt_file_beside(capture);
    if (path.empty()) path = beside;
  }

  void write_at_start(Setup& setup, const SaltNote& note) const {
    if (std::error_code absent; path != beside && std::filesystem::is_regular_file(path, absent))
      throw Error(path + " exists, and what was encrypted with it would be lost: remove it, or name another");
    setup.before_start([*this, note] {
      if (path != beside) remove_stale();
      write_salt_file(path, note);
    });
  }

  void remove_stale() const {
    if (std::error_code absent; !beside.empty()) std::filesystem::remove(beside, absent);
  }

  void refuse_if_present() const {
    if (std::error_code absent; std::filesystem::exists(path, absent))
      throw Error(path + " says that the packets are in " + read_salt_file(path).cipher +
                  ", so --mode has to name that");
  }

  std::string path;
  std::string beside;
};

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
  const SaltFile file{setup};
  const std::string& salt_file = file.path;
  const bool stands_twice = setup.flag("twice");
  in_place.uses_time = setup.flag("use-time");
  if (wrappings.contains(mode)) {
    wrapper.wrapping = wrappings.at(mode);
    encrypts ? setup.before_start([file] { file.remove_stale(); }) : file.refuse_if_present();
    return;
  }
  if (!stream_modes.contains(mode)) throw Error("--mode takes gcm, cbc, ecb, ctr, cfb or ofb, not '" + mode + "'");
  if (salt_file.empty())
    throw Error("packets have no room for the salt in " + mode + ", so --salt-file has to name a file for it");
  if (stands_twice) throw Error("a chain has one salt file, so it can encrypt only once in " + mode);
  is_in_place = true;
  in_place.mode = stream_modes.at(mode);
  const SaltNote note{salt, in_place.uses_time, mode + '-' + std::to_string(8 * key_size),
                      key_check(in_place.secrets, salt)};
  if (encrypts) {
    file.write_at_start(setup, note);
    return;
  }
  const SaltNote found = read_salt_file(salt_file);
  if (found.cipher != note.cipher) throw Error(salt_file + " is for " + found.cipher + ", not for " + note.cipher);
  if (found.key_check != key_check(in_place.secrets, found.salt)) throw Error(salt_file + " was made with another key");
  salt = found.salt;
  in_place.uses_time = found.uses_time;
}

}  // namespace baleen::cipher
