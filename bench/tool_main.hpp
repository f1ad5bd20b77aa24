#pragma once

#include <CLI/CLI.hpp>
#include <iostream>

namespace baleen::bench {

// Reads the command line into the app's options, runs `work`, and gives the exit status.
template <class Work>
int run_tool(CLI::App& app, int argc, char** argv, const Work& work) {
  try {
    app.parse(argc, argv);
    work();
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  } catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace baleen::bench
