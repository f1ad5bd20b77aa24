#pragma once

#include "proto/description.hpp"
#include "proto/http2/notes.hpp"

namespace baleen::http2 {

// The logs leave out the underscores.
inline constexpr NamedNumber setting_names[] = {
    {1, "SETTINGS_HEADER_TABLE_SIZE"},       {2, "SETTINGS_ENABLE_PUSH"},
    {3, "SETTINGS_MAX_CONCURRENT_STREAMS"},  {4, "SETTINGS_INITIAL_WINDOW_SIZE"},
    {5, "SETTINGS_MAX_FRAME_SIZE"},          {6, "SETTINGS_MAX_HEADER_LIST_SIZE"},
    {8, "SETTINGS_ENABLE_CONNECT_PROTOCOL"}, {9, "SETTINGS_NO_RFC7540_PRIORITIES"}};

}  // namespace baleen::http2
