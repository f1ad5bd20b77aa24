#include <algorithm>

#include "config/sections.hpp"
#include "proto/description.hpp"

namespace baleen::config {
namespace {

// Each word is followed by a space, and the list by a zero.
u32 store_words(const Node& node, ProtoSettings& proto) {
  if (node.is_empty()) return 0;
  std::string list;
  for (const std::string& word : node.texts()) list.append(word).append(" ");
  const auto last_used = std::find_if(proto.words.rbegin(), proto.words.rend(), [](u8 byte) { return byte != 0; });
  const auto start = static_cast<u32>(proto.words.rend() - last_used) + 1;
  if (start + list.size() >= proto.words.size())
    node.reject("a list of at most 61 characters, with a comma between its words");
  std::ranges::copy(list, proto.words.begin() + start);
  return start + 1;
}

u32 read_option(const Node& node, const DialogueOption& option, ProtoSettings& proto) {
  using enum DialogueOption::Kind;
  if (option.kind == words) return store_words(node, proto);
  if (option.kind == size) return static_cast<u32>(std::min<u64>(node.size_or(option.stock), max_u32));
  if (option.kind == encryption)
    return node.choice_or<u32>(option.stock, {{"track-only", 0}, {"default", 0}, {"bypass", 0}, {"full", 1}});
  if (!node.is_set()) return option.stock;
  if (option.kind == flag_or_auto && !node.flag_or_auto()) return 2;
  return node.flag_or(false) ? 1 : 0;
}

}  // namespace

void read_dialogue_settings(const Node& root, ProtoSettings& proto, Notices& notices) {
  for (const AppProtocol dialogue : dialogues()) {
    const Description& description = describe(dialogue);
    const Node& section = root["app-layer.protocols"][description.section];
    DialogueSettings& own = proto.of(dialogue);
    own.over_tcp = read_protocol_switch(section, "tcp", notices);
    own.over_udp = description.takes_datagrams && read_protocol_switch(section, "udp", notices);
    if (!description.ports.empty() && !section["detection-ports.dp"].is_empty()) {
      own.ports = {};
      read_ports(root, section["detection-ports.dp"], own.ports, notices);
    }
    for (size_t i = 0; i < description.options.size(); ++i)
      own.options.at(i) = read_option(section[description.options[i].key], description.options[i], proto);
  }
}

}  // namespace baleen::config
