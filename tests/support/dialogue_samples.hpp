#pragma once

#include "support/dialogue_messages.hpp"
#include "support/traffic.hpp"

namespace baleen::test {

// What the client and the server send in turn. A side that has nothing to say has an empty turn.
using Turns = std::vector<std::string>;

Turns turns_of(const std::vector<SmbExchange>& exchanges);

// A whole mail session. The mail ends with a line's end, and has no line that starts with a dot.
Turns smtp_session(const std::string& mail);

// A connection of each protocol that can be recognised by itself. Each carries the text as a file, or the like.
std::vector<Turns> sample_dialogues(const std::string& text);

// Each alerts once on the samples, if the text has NEEDLE once. The sids count from 1.
std::string dialogue_rules();
constexpr u32 dialogue_rule_count = 14;

// An FTP session that moves the text over a data connection, which is opened before the command is sent.
void add_ftp_transfer(Traffic& traffic, const Route& control, u16 data_port, const std::string& command,
                      const std::string& text);

}  // namespace baleen::test
