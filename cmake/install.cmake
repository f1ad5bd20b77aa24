# `cmake --install` gives the program with its manual, and a package for building modules and programs that contain them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS baleen)
install(FILES README.md CONTRIBUTING.md SECURITY.md LICENSE TYPE DOC)
install(DIRECTORY docs deploy examples TYPE DOC PATTERN __pycache__ EXCLUDE)

# The manual page and the completions are made from the program's help, so they have the flags that it has.
install(CODE "execute_process(COMMAND python3 [[${PROJECT_SOURCE_DIR}/packaging/describe_program.py]]
                              [[$<TARGET_FILE:baleen>]] [[${PROJECT_BINARY_DIR}]] COMMAND_ERROR_IS_FATAL ANY)")
set(described ${PROJECT_BINARY_DIR}/baleen)
install(FILES ${described}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${described}.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME baleen)
install(FILES ${described}.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _baleen)
install(FILES ${described}.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/baleen)
install(TARGETS baleen_core)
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
