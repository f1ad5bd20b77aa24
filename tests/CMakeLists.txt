find_static_library(pcre2-8 pcre2.h)

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB fuzzer_sources CONFIGURE_DEPENDS fuzz/*_fuzzer.cpp)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(fuzz|support|cli/modules)/")
if(BALEEN_CUDA)
  file(GLOB_RECURSE device_test_sources CONFIGURE_DEPENDS *.cu)
  list(APPEND test_sources ${device_test_sources})
endif()

# GoogleTest's macros take far longer to optimise than to run, above all once they are instrumented.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${BALEEN_SANITIZE}>,-O0,-O1>>)

# An archive, so that a fuzzer takes in only the helpers that it calls and needs no GoogleTest.
add_library(baleen_test_support STATIC ${support_sources})
unite_by_folder(baleen_test_support)
target_include_directories(baleen_test_support PUBLIC .)
target_compile_definitions(baleen_test_support PUBLIC BALEEN_BINARY="$<TARGET_FILE:baleen>")
target_link_libraries(baleen_test_support PUBLIC baleen_core static::pcre2-8 static::z)

if(BALEEN_FUZZ)
  add_custom_target(fuzzers)
  foreach(source ${fuzzer_sources})
    cmake_path(GET source STEM fuzzer)
    add_executable(${fuzzer} ${source})
    target_link_libraries(${fuzzer} PRIVATE baleen_test_support)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${fuzzer})
  endforeach()
  return()
endif()

if(fuzzer_sources)
  # Never built: it puts the fuzzers into compile_commands.json, for clang-tidy and editors.
  add_library(fuzzer_objects OBJECT EXCLUDE_FROM_ALL ${fuzzer_sources})
  set_target_properties(fuzzer_objects PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(fuzzer_objects PRIVATE baleen_test_support)
endif()

find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(baleen_tests ${test_sources})
target_link_libraries(baleen_tests PRIVATE baleen_test_support GTest::gmock_main)
unite_by_folder(baleen_tests)
add_dependencies(baleen_tests baleen)
gtest_discover_tests(baleen_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

add_test(NAME Inputs COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_inputs.py)
add_test(NAME Explain COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_explain.py)
add_test(NAME Pipeline COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_pipeline.py)
set_tests_properties(Inputs Explain Pipeline PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR})

set(subjects Filter Ciphers Applications)
# A module that is built against the installation has no instrumentation to match a sanitized engine's.
if(NOT BALEEN_SANITIZE)
  list(APPEND subjects Modules)
endif()
foreach(subject ${subjects})
  string(TOLOWER ${subject} script)
  add_test(NAME Commands.${subject} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${script}.py)
  set_tests_properties(Commands.${subject} PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR})
endforeach()

foreach(subject Passive Inline Operations Chains)
  string(TOLOWER ${subject} script)
  add_test(NAME Wire.${subject} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/live/test_${script}.py)
  set_tests_properties(Wire.${subject} PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77)
endforeach()
