#pragma once

#include "rules/keywords/keyword_table.hpp"

namespace baleen {

// These are for a rule that has been read to its end.
void plan_app_protocol_tests(RuleDraft& draft);
void face_response_events(RuleDraft& draft);
void check_frames(const RuleDraft& draft);

inline DraftNumber number_in(Range range) { return {{range}}; }

}  // namespace baleen
