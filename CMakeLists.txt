cmake_minimum_required(VERSION 3.25)
project(baleen VERSION 0.1.0 LANGUAGES CXX)

option(BALEEN_CUDA "Build the GPU back end" ON)
option(BALEEN_TESTS "Build the tests" ON)
option(BALEEN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BALEEN_FUZZ "Instrument for libFuzzer, and add the target baleen_fuzzer (needs Clang)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/host_compiler.cmake)
include(cmake/libraries.cmake)
include(cmake/dialogues.cmake)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER host_sources EXCLUDE REGEX "src/program/main.cpp$")
# These run once, and take far longer to optimise than to run.
file(GLOB setup_sources src/cli/*.cpp src/config/*.cpp src/control/*.cpp src/program/*.cpp src/sensor/*.cpp)
if(NOT CMAKE_UNITY_BUILD)
  set_source_files_properties(${setup_sources} PROPERTIES COMPILE_OPTIONS -O1)
endif()
add_library(baleen_core STATIC ${host_sources})
unite_by_folder(baleen_core)
# libpcap and the kernel each have a bpf_insn of their own.
set_source_files_properties(src/capture/ports/xdp_steering.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(baleen_core PUBLIC include src ${generated_headers})
target_compile_definitions(baleen_core PUBLIC BALEEN_CUDA=$<BOOL:${BALEEN_CUDA}> BALEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(baleen_core PUBLIC ${core_libraries})

if(BALEEN_CUDA)
  include(cmake/cuda.cmake)
  file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS src/*.cu)
  target_sources(baleen_core PRIVATE ${device_sources})
  target_compile_options(baleen_core PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
endif()

add_executable(baleen src/program/main.cpp)
# Loaded modules call into the program, and may need parts that it does not.
set(module_host_options "LINKER:--export-dynamic-symbol=_Z*6baleen*")
target_link_libraries(baleen PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,baleen_core>")
target_link_options(baleen PRIVATE ${module_host_options})
include(cmake/install.cmake)
include(cmake/package.cmake)

if(BALEEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
add_subdirectory(bench)
