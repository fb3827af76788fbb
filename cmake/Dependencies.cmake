# Finds Kokkos, and Catch2 for the tests. Only a top-level build on Debian ever downloads them.

set(debian_prefix "${PROJECT_BINARY_DIR}/debian")

function(batched_linalg_unpack_debian_packages)
  if(EXISTS "${debian_prefix}/complete")
    return()
  endif()
  message(STATUS "Unpacking Debian's Kokkos and Catch2 into ${debian_prefix}")
  execute_process(COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/debian-deps.sh" "${debian_prefix}"
    COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH "${debian_prefix}/complete")
endfunction()

# A macro, because the variables that a package sets must reach the caller.
macro(batched_linalg_find package version may_unpack)
  find_package(${package} ${version} CONFIG QUIET)
  if(NOT ${package}_FOUND AND ${may_unpack})
    batched_linalg_unpack_debian_packages()
    find_package(${package} ${version} CONFIG QUIET PATHS "${debian_prefix}/usr" NO_DEFAULT_PATH)
  endif()
  if(NOT ${package}_FOUND)
    string(TOLOWER ${package} package_name)
    message(FATAL_ERROR
      "BatchedLinalg needs ${package} ${version} or newer. Install it, for example with\n"
      "  conda install -c conda-forge ${package_name}\n"
      "  spack install ${package_name}\n"
      "and name its prefix with -D${package}_ROOT=<prefix> or the environment variable "
      "${package}_ROOT.")
  endif()
  message(STATUS "Found ${package} ${${package}_VERSION}: ${${package}_DIR}")
endmacro()

cmake_host_system_information(RESULT distribution QUERY DISTRIB_ID)
set(may_unpack_catch2 FALSE)
set(may_unpack_kokkos FALSE)
if(PROJECT_IS_TOP_LEVEL AND distribution STREQUAL "debian")
  set(may_unpack_catch2 TRUE)
  if(NOT BATCHED_LINALG_BACKEND) # Debian's Kokkos has no GPU backend.
    set(may_unpack_kokkos TRUE)
  endif()
endif()

if(NOT TARGET Kokkos::kokkos)
  batched_linalg_find(Kokkos 5.0 may_unpack_kokkos)
endif()
if(BATCHED_LINALG_BACKEND)
  kokkos_check(DEVICES ${BATCHED_LINALG_BACKEND})
endif()
if(BATCHED_LINALG_TESTS)
  batched_linalg_find(Catch2 3.3 may_unpack_catch2)
endif()
