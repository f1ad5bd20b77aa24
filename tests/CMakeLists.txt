find_static_library(pcre2-8 pcre2.h)

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
list(FILTER fuzz_sources EXCLUDE REGEX "/main.cpp$")
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(fuzz|support|cli/modules)/")
if(BALEEN_CUDA)
  file(GLOB_RECURSE device_test_sources CONFIGURE_DEPENDS *.cu)
  list(APPEND test_sources ${device_test_sources})
endif()

# An archive, so that a fuzzer takes in only the helpers that it calls and needs no GoogleTest.
add_library(baleen_test_support STATIC ${support_sources})
unite_by_folder(baleen_test_support)
target_include_directories(baleen_test_support PUBLIC .)
target_compile_definitions(baleen_test_support PUBLIC BALEEN_BINARY="$<TARGET_FILE:baleen>")
target_link_libraries(baleen_test_support PUBLIC baleen_core static::pcre2-8 static::z)

add_library(baleen_fuzz_targets STATIC ${fuzz_sources})
unite_by_folder(baleen_fuzz_targets)
target_link_libraries(baleen_fuzz_targets PUBLIC baleen_test_support)
foreach(target baleen_test_support baleen_fuzz_targets)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

if(BALEEN_FUZZ)
  # Making traffic is not what a fuzzer is to explore.
  target_compile_options(baleen_test_support PRIVATE -fno-sanitize=fuzzer-no-link)
  add_executable(baleen_fuzzer EXCLUDE_FROM_ALL fuzz/main.cpp)
  target_link_options(baleen_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  # Never built: it puts the file into compile_commands.json, for clang-tidy and editors.
  add_library(baleen_fuzzer OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp)
endif()
target_link_libraries(baleen_fuzzer PRIVATE baleen_fuzz_targets)

find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(baleen_tests ${test_sources})
target_link_libraries(baleen_tests PRIVATE baleen_fuzz_targets GTest::gmock_main)
# GoogleTest's macros take far longer to optimise than to run, above all once they are instrumented.
target_compile_options(baleen_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${BALEEN_SANITIZE}>,-O0,-O1>>)
target_compile_definitions(baleen_tests PRIVATE BALEEN_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus")
unite_by_folder(baleen_tests)
add_dependencies(baleen_tests baleen)
gtest_discover_tests(baleen_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

add_test(NAME Inputs COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_inputs.py)
add_test(NAME Explain COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_explain.py)
add_test(NAME Pipeline COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_pipeline.py)
set_tests_properties(Inputs Explain Pipeline PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR})

set(subjects Filter Ciphers Applications Hunting Shards Report Faults Limits)
# A module that is built against the installation has no instrumentation to match a sanitized engine's.
if(NOT BALEEN_SANITIZE)
  list(APPEND subjects Modules)
endif()
foreach(subject ${subjects})
  string(TOLOWER ${subject} script)
  add_test(NAME Commands.${subject} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${script}.py)
  set_tests_properties(Commands.${subject} PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR})
endforeach()

foreach(subject Passive Inline Operations Chains Recovery)
  string(TOLOWER ${subject} script)
  add_test(NAME Wire.${subject} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/live/test_${script}.py)
  set_tests_properties(Wire.${subject} PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77)
endforeach()
