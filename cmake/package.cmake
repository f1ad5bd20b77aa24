# `cpack` gives a tarball of all that is installed, and Debian packages of the program and of the files for modules.
set(BALEEN_MAINTAINER "Baleen maintainers <maintainers@baleen.example>" CACHE STRING "Who answers for the packages")

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME baleen-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT ${BALEEN_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "intrusion detection on the GPU, with Suricata's rules and logs")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/finish_tree.cmake)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME baleen)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "librdkafka1, publicsuffix, libmagic-mgc")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Baleen takes Suricata's rules, flags and configuration, and inspects captures
or live links. It runs on an NVIDIA GPU if there is one with a driver for
CUDA 13, and otherwise on all CPU cores.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME baleen-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "baleen (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
    "This package has the headers, the static library and the CMake package for
building modules of Baleen, and programs that contain them.")

include(CPack)
