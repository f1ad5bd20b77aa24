#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/anomaly.hpp"
#include "base/json_writer.hpp"
#include "proto/dialogue/notes.hpp"

// What the host knows of a dialogue's protocol: its settings, keywords and events, and how it is logged.
namespace baleen {

struct NamedNumber {
  u32 number;
  std::string_view name;
};

// Empty if it has none.
std::string_view name_in(std::span<const NamedNumber> names, u64 number);
// A number that has no name is written as it is.
void put_name(JsonWriter& out, std::span<const NamedNumber> names, u64 number);

struct DialogueKeyword {
  enum class Kind : u8 { buffer, repeating_buffer, number, name, frame };

  std::string_view names;  // with spaces between its spellings
  Field field;
  Kind kind = Kind::buffer;
  u8 directions = direction::both;
  u8 milestone = milestone::head;
  std::span<const NamedNumber> values;  // for a name, in any case. One may have several
};

// A key below the protocol's own in `app-layer.protocols`. Its place among them is its index for the parser.
struct DialogueOption {
  enum class Kind : u8 { flag, flag_or_auto, size, words, encryption };  // auto is 2

  std::string_view key;
  Kind kind;
  u32 stock;
};

// The values under each key of an entry in eve-log's `types`.
using LogOptions = std::map<std::string, std::vector<std::string>, std::less<>>;

// A transaction on its way into a line of eve.json.
struct Logging {
  enum class Place : u8 { record, alert, file };

  Notes notes;
  u32 transaction;
  Place place;
  const LogOptions& options;
  JsonWriter& out;

  bool lists(std::string_view key, std::string_view value) const;

  // Each writes a member, unless there is no such note.
  void put_text(std::string_view key, Field tag, u8 directions = direction::both) const;
  void put_texts(std::string_view key, Field tag, u8 directions = direction::both) const;
  void put_number(std::string_view key, Field tag, u8 directions = direction::both) const;
};

struct Description {
  std::string_view name;         // in rules and logs
  std::string_view section;      // in the configuration, and among eve-log's types
  std::string_view record_type;  // of its lines
  std::vector<u16> ports;        // on which a weak sign of it will do
  std::vector<DialogueOption> options;
  std::vector<DialogueKeyword> keywords;
  std::string_view events;  // with spaces between them, in the order of the parser's enumeration
  LogOptions log_choices;   // all the values that its log knows, for each option that is a list
  void (*put_members)(const Logging&) = nullptr;
  bool (*deserves_record)(const Logging&) = nullptr;  // null: each does
  bool logs_packet_direction = false;                 // and not the flow's
  bool takes_datagrams = false;
};

#define BALEEN_DECLARE_DESCRIPTION(name) \
  namespace name {                       \
  Description description();             \
  }
BALEEN_DIALOGUES(BALEEN_DECLARE_DESCRIPTION)
#undef BALEEN_DECLARE_DESCRIPTION

std::span<const AppProtocol> dialogues();
const Description& describe(AppProtocol dialogue);
// Such as smtp.invalid_reply, in the order of their codes.
std::vector<std::string> events_of(AppProtocol dialogue);

// Of any protocol, as `app_proto` has it. Empty for an unknown one.
std::string_view name_of(AppProtocol protocol);

}  // namespace baleen
