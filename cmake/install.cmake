# `cmake --install` gives the program, and a package for building modules and programs that contain them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/baleen)
install(TARGETS baleen baleen_core)
install(DIRECTORY include/baleen TYPE INCLUDE)
# The public headers are templates over these, which are no part of the API.
foreach(folder base exec capture decode flow crypto match/resumable modules/chain)
  install(DIRECTORY src/${folder}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/baleen/internal/${folder}
          FILES_MATCHING REGEX "[.](hpp|cuh)$" PATTERN ports EXCLUDE)
endforeach()

configure_package_config_file(cmake/baleen-config.cmake.in baleen-config.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(baleen-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/baleen-config.cmake ${PROJECT_BINARY_DIR}/baleen-config-version.cmake
              cmake/libraries.cmake DESTINATION ${package_folder})
