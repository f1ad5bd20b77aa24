# Libraries are linked statically, so that the binaries run on a host that has only libc and libstdc++.

function(find_static_library name header)
  if(TARGET static::${name})
    return()
  endif()
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(static::${name} STATIC IMPORTED)
  set_target_properties(static::${name} PROPERTIES IMPORTED_LOCATION ${${name}_ARCHIVE}
                                                   INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

set(OPENSSL_USE_STATIC_LIBS ON)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
# Debian has no static fmt, and its headers alone triple the time that a small file takes to compile. Builds without
# CUDA do not travel to other hosts, so they take the shared library.
set(fmt_library $<IF:$<BOOL:${BALEEN_CUDA}>,fmt::fmt-header-only,fmt::fmt>)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_static_library(yaml-cpp yaml-cpp/yaml.h)
find_static_library(archive archive.h)
find_static_library(bz2 bzlib.h)
find_static_library(lz4 lz4.h)
find_static_library(lzma lzma.h)
find_static_library(magic magic.h)
find_static_library(maxminddb maxminddb.h)
find_static_library(pcap pcap/pcap.h)
find_static_library(cap-ng cap-ng.h)
find_static_library(event event2/event.h)
find_static_library(z zlib.h)
find_static_library(zstd zstd.h)
target_link_libraries(static::magic INTERFACE static::bz2 static::lzma static::z static::zstd)
target_link_libraries(static::archive INTERFACE static::bz2 static::lz4 static::lzma static::z static::zstd)
# Only libpcap's compiler is used. Its ways to capture from D-Bus and RDMA would each bring a shared library along.
foreach(symbol dbus_create dbus_findalldevs rdmasniff_create rdmasniff_findalldevs)
  target_link_options(static::pcap INTERFACE LINKER:--defsym=${symbol}=abort)
endforeach()

set(core_libraries Threads::Threads ${fmt_library} static::yaml-cpp static::archive static::magic static::maxminddb
                   static::pcap static::cap-ng static::event CLI11::CLI11 nlohmann_json::nlohmann_json OpenSSL::Crypto
                   cereal::cereal ${CMAKE_DL_LIBS})
