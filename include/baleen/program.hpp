#pragma once

namespace baleen {

// All of the `baleen` command, which knows the modules that are linked with it. Gives the exit status.
int run_program(int argc, const char* const* argv);

}  // namespace baleen
