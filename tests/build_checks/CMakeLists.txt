# Tests that run the compiler.

foreach(mistake NOT_A_MATRIX NOT_A_HANDLE)
  string(TOLOWER ${mistake} name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL must_not_compile.cpp)
  target_link_libraries(${name} PRIVATE BatchedLinalg::BatchedLinalg)
  target_compile_definitions(${name} PRIVATE ${mistake})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME build.${name}
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${name})
  set_tests_properties(build.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "static.assert[^\n]*BatchedLinalg: " RESOURCE_LOCK build_tree)
endforeach()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_test(NAME build.install
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
add_test(NAME build.find_package
  COMMAND "${CMAKE_CTEST_COMMAND}"
    --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/consumer" "${CMAKE_CURRENT_BINARY_DIR}/consumer"
    --build-generator "${CMAKE_GENERATOR}"
    --build-options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_PREFIX_PATH=${prefix}"
      "-DKokkos_DIR=${Kokkos_DIR}"
    --test-command consumer)
set_tests_properties(build.install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(build.find_package PROPERTIES FIXTURES_REQUIRED installed)
