# The examples and a program in one project, since finding nvcc takes seconds for each.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()
add_subdirectory(${EXAMPLES} examples)

find_package(baleen REQUIRED)
baleen_add_program(porter porter.cpp)
