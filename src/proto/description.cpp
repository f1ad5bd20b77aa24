#include "proto/description.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "proto/proto_settings.hpp"

namespace baleen {

std::string_view name_in(std::span<const NamedNumber> names, u64 number) {
  const auto found = std::ranges::find(names, number, &NamedNumber::number);
  return found == names.end() ? std::string_view{} : found->name;
}

void put_name(JsonWriter& out, std::span<const NamedNumber> names, u64 number) {
  const std::string_view name = name_in(names, number);
  out.word(name.empty() ? std::to_string(number) : name);
}

bool Logging::lists(std::string_view key, std::string_view value) const {
  const auto listed = options.find(key);
  return listed != options.end() && std::ranges::any_of(listed->second, [&](const std::string& each) {
           return equal_nocase(bytes_of(each), bytes_of(value));
         });
}

void Logging::put_text(std::string_view key, Field tag, u8 directions) const {
  if (notes.has(tag, directions)) out.key(key).text(notes.last(tag, directions));
}

void Logging::put_texts(std::string_view key, Field tag, u8 directions) const {
  if (!notes.has(tag, directions)) return;
  out.key(key).open_array();
  notes.for_each(tag, directions, [&](Bytes value) { out.text(value); });
  out.close_array();
}

void Logging::put_number(std::string_view key, Field tag, u8 directions) const {
  if (notes.has(tag, directions)) out.key(key).number(notes.number(tag, directions));
}

std::span<const AppProtocol> dialogues() {
#define BALEEN_LIST_PROTOCOL(name) AppProtocol::name,
  static constexpr AppProtocol all[] = {BALEEN_DIALOGUES(BALEEN_LIST_PROTOCOL)};
#undef BALEEN_LIST_PROTOCOL
  return all;
}

const Description& describe(AppProtocol dialogue) {
#define BALEEN_LIST_DESCRIPTION(name) name::description(),
  static const std::array all{BALEEN_DIALOGUES(BALEEN_LIST_DESCRIPTION)};
#undef BALEEN_LIST_DESCRIPTION
  return all.at(static_cast<u32>(dialogue) - first_dialogue);
}

std::vector<std::string> events_of(AppProtocol dialogue) {
  const Description& description = describe(dialogue);
  std::vector<std::string> events;
  for (Bytes rest = bytes_of(description.events); !rest.empty(); rest = rest.from(first_word(rest).size() + 1))
    events.push_back(std::string{description.name}.append(".").append(text_of(first_word(rest))));
  return events;
}

std::string_view name_of(AppProtocol protocol) {
  static constexpr std::array<std::string_view, first_dialogue> names{"", "failed", "http", "dns", "tls"};
  return is_dialogue(protocol) ? describe(protocol).name : names.at(static_cast<size_t>(protocol));
}

std::array<DialogueSettings, dialogue_count> DialogueSettings::stock() {
  std::array<DialogueSettings, dialogue_count> all{};
  for (size_t i = 0; i < all.size(); ++i) {
    const Description& description = describe(dialogues()[i]);
    std::ranges::copy(description.ports, all[i].ports.begin());
    std::ranges::transform(description.options, all[i].options.begin(), &DialogueOption::stock);
  }
  return all;
}

}  // namespace baleen
