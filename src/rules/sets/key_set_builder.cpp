#include "rules/sets/key_set_builder.hpp"

namespace baleen {

bool KeySetBuilder::add(std::string_view key, u16 value) {
  if (keys_.size() + key.size() > gib) throw Error("a set's keys exceed 1 GiB");
  if (2 * (values_.size() + 1) > slots_.size()) grow();
  u32& slot = slots_[view().slot_of(bytes_of(key))];
  if (slot != KeySet::none) return false;
  slot = static_cast<u32>(values_.size());
  keys_ += key;
  starts_.push_back(static_cast<u32>(keys_.size()));
  values_.push_back(value);
  longest_key_ = greater(longest_key_, static_cast<u32>(key.size()));
  return true;
}

KeySet KeySetBuilder::write(ImageBuilder& image) const {
  return {image.add(slots_), image.add(starts_), image.add(bytes_of(keys_)), image.add(values_), longest_key_};
}

void KeySetBuilder::grow() {
  slots_.assign(2 * slots_.size(), KeySet::none);
  const KeySetView table = view();
  for (u32 entry = 0; entry < values_.size(); ++entry) slots_[table.slot_of(table.key(entry))] = entry;
}

}  // namespace baleen
