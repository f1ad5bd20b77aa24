file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(BALEEN_CUDA)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
endif()
add_executable(baleen_bench ${sources} ${kernels})
unite_by_folder(baleen_bench)
target_include_directories(baleen_bench PRIVATE .)
target_link_libraries(baleen_bench PRIVATE baleen_core static::z)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimise.

find_library(VECTORSCAN_ARCHIVE libhs.a)
target_compile_definitions(baleen_bench PRIVATE BALEEN_VECTORSCAN=$<BOOL:${VECTORSCAN_ARCHIVE}>)
if(VECTORSCAN_ARCHIVE)
  target_link_libraries(baleen_bench PRIVATE ${VECTORSCAN_ARCHIVE})
endif()

if(BALEEN_SANITIZE)
  # It is still in compile_commands.json, for clang-tidy.
  set_target_properties(baleen_bench PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(BALEEN_TESTS)
  add_test(NAME Bench COMMAND python3 -B ${PROJECT_SOURCE_DIR}/tests/bench/test_bench.py)
  set_tests_properties(Bench PROPERTIES ENVIRONMENT BALEEN_BUILD=${PROJECT_BINARY_DIR})
endif()
