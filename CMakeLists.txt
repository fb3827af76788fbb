cmake_minimum_required(VERSION 4.4)
include(cmake/Version.cmake)
project(BatchedLinalg
  VERSION ${batched_linalg_version}
  DESCRIPTION "Dense linear algebra for many small matrices, on Kokkos"
  LANGUAGES CXX)

option(BATCHED_LINALG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BATCHED_LINALG_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(BATCHED_LINALG_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(BATCHED_LINALG_BUILD_CHECKS "Test packaging, compiler messages and the docs too" ON)
option(BATCHED_LINALG_BENCHMARKS "Build the benchmark" OFF)
option(BATCHED_LINALG_FULL_TESTS "Test every routine, not only QR, on every matrix type" OFF)
option(BATCHED_LINALG_NATIVE "Tune the tests, examples and benchmark for this CPU" OFF)
set(BATCHED_LINALG_CASES_DIR "" CACHE PATH "Folder of reference matrices for the tests")
set(BATCHED_LINALG_BACKEND "" CACHE STRING "Backend that the installed Kokkos must have: CUDA, HIP")

set(CMAKE_CXX_EXTENSIONS OFF) # Kokkos with CUDA warns otherwise.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none.
include(cmake/Dependencies.cmake)
include(GNUInstallDirs)

# nvcc 13 takes neither GCC 16 nor C++23, so the headers keep to C++20.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND NOT "CUDA" IN_LIST Kokkos_DEVICES AND PROJECT_IS_TOP_LEVEL)
  message(FATAL_ERROR "BatchedLinalg needs GCC 16 or newer (got ${CMAKE_CXX_COMPILER_VERSION}).")
endif()

add_library(BatchedLinalg INTERFACE)
add_library(BatchedLinalg::BatchedLinalg ALIAS BatchedLinalg)
target_include_directories(BatchedLinalg INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(BatchedLinalg INTERFACE cxx_std_20)
target_link_libraries(BatchedLinalg INTERFACE Kokkos::kokkos)

if(BATCHED_LINALG_INSTALL)
  include(cmake/Install.cmake)
endif()
include(cmake/ProgramFlags.cmake)

if(BATCHED_LINALG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BATCHED_LINALG_EXAMPLES)
  add_subdirectory(examples)
  add_custom_target(batched_linalg_demo COMMAND stencil_gradients USES_TERMINAL)
endif()
if(BATCHED_LINALG_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
