# cmake -S examples/modules -B modules -DCMAKE_PREFIX_PATH=WHERE_BALEEN_IS_INSTALLED && cmake --build modules
cmake_minimum_required(VERSION 3.25)
project(example_modules LANGUAGES CXX)

# Without nvcc, the modules run on the CPU only.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The oldest card to run on")
  enable_language(CUDA)
endif()

find_package(baleen REQUIRED)
baleen_add_module(hop_limit hop_limit.cpp)
baleen_add_module(leaks leaks.cpp)
