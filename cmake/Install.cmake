include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/BatchedLinalg")
write_basic_package_version_file(BatchedLinalgConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS BatchedLinalg EXPORT BatchedLinalgTargets)
install(EXPORT BatchedLinalgTargets NAMESPACE BatchedLinalg:: DESTINATION "${package_dir}")
install(FILES cmake/BatchedLinalgConfig.cmake "${PROJECT_BINARY_DIR}/BatchedLinalgConfigVersion.cmake"
  DESTINATION "${package_dir}")
install(FILES LICENSE TYPE DOC)

# A parent project's archive is its own to describe.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # Or make would build the tests first.
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "BatchedLinalg-${PROJECT_VERSION}") # Headers suit every system.
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
  include(CPack)
endif()
