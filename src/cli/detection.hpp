#pragma once

#include <malloc.h>

#include "cli/command_line.hpp"
#include "engine/placement.hpp"
#include "modules/detect/detect_settings.hpp"
#include "output/eve/format.hpp"

// What a run over captures and a live sensor set up alike.
namespace baleen {

inline DetectSettings detect_settings_of(const Settings& settings) {
  return {settings.proto,
          settings.engine.flow,
          settings.prevention,
          needs_of(settings.output),
          settings.packet_alert_max,
          settings.engine.profile,
          settings.output.wants_tagged_packets()};
}

inline EngineSettings engine_settings_of(const Command& command, const Placement& placement) {
  EngineSettings settings = command.settings.engine;
  if (placement.backend == Backend::gpu) settings.memory = command.gpu_memory;
  return settings;
}

// Each batch brings megabytes of events, and fresh pages for them cost several times as much as their copy.
inline void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 * mib);
  mallopt(M_TRIM_THRESHOLD, 128 * mib);
  mallopt(M_TOP_PAD, 64 * mib);
}

}  // namespace baleen
