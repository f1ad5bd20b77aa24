#pragma once

#include "modules/cipher/in_place.hpp"
#include "modules/cipher/wrapper.hpp"

namespace baleen::cipher {

// What both directions are set up with.
struct Ciphering {
  // In the modes that work in place, the one that encrypts writes a file with the salt, and the other reads it.
  Ciphering(Setup& setup, bool encrypts);

  bool is_in_place = false;
  Wrapper wrapper;
  InPlace in_place;
  Salt salt{};
  LinkId link;
  ModuleCounter done;
  ModuleCounter left_clear;
  ModuleCounter failed;

  // A packet that cannot be ciphered must not leave as it is.
  BALEEN_HD void settle(PacketVisit& packet, bool has_worked) const {
    packet.count(has_worked ? done : failed);
    if (!has_worked) packet.drop();
  }
};

class Encrypt {
 public:
  static constexpr const char* name = "encrypt";
  static constexpr bool rewrites = true;

  explicit Encrypt(Setup& setup) : with_{setup, true} {}

  BALEEN_HD void on_ethernet(PacketVisit& packet) const {
    if (!packet.came_by(with_.link)) return;
    const Packet& layers = packet.decoded();
    const bool is_taken = with_.is_in_place ? InPlace::takes(layers) : layers.fault != Counter::ipv6_extension_invalid;
    if (layers.layer == Layer::link || !is_taken) return packet.count(with_.left_clear);
    with_.settle(packet, with_.is_in_place ? with_.in_place.apply(packet, with_.salt, true)
                                           : with_.wrapper.wrap(packet, with_.salt));
  }

 private:
  Ciphering with_;
};

class Decrypt {
 public:
  static constexpr const char* name = "decrypt";
  static constexpr bool rewrites = true;

  explicit Decrypt(Setup& setup) : with_{setup, false} {}

  BALEEN_HD void on_ethernet(PacketVisit& packet) const {
    if (!packet.came_by(with_.link)) return;
    const Packet& layers = packet.decoded();
    const bool is_taken = with_.is_in_place ? InPlace::takes(layers) : layers.ends.protocol == ip_protocol::esp;
    if (layers.layer == Layer::link || !is_taken) return packet.count(with_.left_clear);
    with_.settle(packet,
                 with_.is_in_place ? with_.in_place.apply(packet, with_.salt, false) : with_.wrapper.unwrap(packet));
  }

 private:
  Ciphering with_;
};

}  // namespace baleen::cipher
