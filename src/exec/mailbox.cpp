#include "exec/mailbox.hpp"

#include <algorithm>

namespace baleen {

Mailbox::Mailbox(gpu::Stream stream) : stream_{stream}, slots_{Memory::pinned(sizeof(Slots))} {
  std::fill_n(slots_.data(), slots_.size(), 0);
}

void Mailbox::watch(Bytes on_card) {
  watched_ = on_card.first(most_watched);
  outdate();
}

const u8* Mailbox::fetch(Bytes on_card) {
  Slots& slots = *reinterpret_cast<Slots*>(slots_.data());
  const bool is_watched = on_card.data() >= watched_.data() && on_card.end() <= watched_.end();
  if constexpr (gpu::built) {
    if (!is_watched || !is_current_) {
      gpu::post(stream_, {watched_, slots.watched}, {is_watched ? Bytes{} : on_card, slots.letter}, &slots.stamp,
                ++letters_);
    }
  }
  is_current_ = true;
  return is_watched ? slots.watched + (on_card.data() - watched_.data()) : slots.letter;
}

}  // namespace baleen
