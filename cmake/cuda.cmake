# scripts/install-dependencies fills .tools/cuda only where the system has no CUDA 13.1, so that one comes first.
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ${PROJECT_SOURCE_DIR}/.tools/cuda/bin PATHS /usr/local/cuda/bin)
  if(NOT CMAKE_CUDA_COMPILER)
    message(FATAL_ERROR "No nvcc: run scripts/install-dependencies, or configure with -DBALEEN_CUDA=OFF.")
  endif()
endif()

set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # One binary then starts with or without a driver.
enable_language(CUDA)
# After a struct that ends in padding is assigned, the optimiser of 13.0 can lose a write to the member beside it.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.1)
  message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} is older than CUDA 13.1: run scripts/install-dependencies.")
endif()
if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12 has 3.25.1, which does not know this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

list(JOIN host_warnings "," joined_host_warnings)
set(nvcc_options --expt-relaxed-constexpr -Werror=all-warnings -Xcompiler=${joined_host_warnings})
