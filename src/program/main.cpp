#include "baleen/program.hpp"

int main(int argc, char** argv) { return baleen::run_program(argc, argv); }
