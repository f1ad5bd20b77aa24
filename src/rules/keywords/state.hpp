#pragma once

#include "rules/keywords/keyword_table.hpp"

namespace baleen {

void add_flowint_keywords(KeywordTable& table);
void add_tag_keywords(KeywordTable& table);
void add_xbits_keywords(KeywordTable& table);

}  // namespace baleen
