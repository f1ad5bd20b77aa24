# What someone without nvcc can build.
cmake_minimum_required(VERSION 3.25)
project(plain LANGUAGES CXX)

find_package(baleen REQUIRED)
baleen_add_module(no_udp no_udp.cpp)

file(CONFIGURE OUTPUT stranger.cpp CONTENT "int answer() { return 42; }\n")
baleen_add_module(stranger ${PROJECT_BINARY_DIR}/stranger.cpp)
