# Tests that run the compiler.

if(NOT BATCHED_LINALG_BUILD_CHECKS)
  return()
endif()

# A test that compiles the source, without generating code.
function(add_compile_test name source)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE BatchedLinalg::BatchedLinalg)
  target_compile_options(${name} PRIVATE -fsyntax-only -Werror)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME build.${name}
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${name})
  set_tests_properties(build.${name} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()

add_subdirectory(../docs docs)

function(add_mistake name message)
  add_compile_test(${name} must_not_compile.cpp)
  string(TOUPPER ${name} macro)
  target_compile_definitions(${name} PRIVATE ${macro})
  set_tests_properties(build.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "static.assert[^\n]*BatchedLinalg: [^\n]*${message}")
endfunction()
add_mistake(missing_get_nrows "GetNrows")
add_mistake(not_a_handle "serial_tm_t")
add_mistake(mixed_scalars "one scalar type")
add_mistake(mixed_values "one scalar type")
add_mistake(unreachable_view "cannot reach")

find_package(Git QUIET)
set(routes subdirectory)
if(BATCHED_LINALG_INSTALL AND PROJECT_IS_TOP_LEVEL)
  list(APPEND routes moved_prefix cpack_archive)
endif()
if(Git_FOUND)
  list(APPEND routes fetch_content)
endif()
get_filename_component(cmake_bin "${CMAKE_COMMAND}" DIRECTORY)
foreach(route IN LISTS routes)
  add_test(NAME package.${route}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${route}
      "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" ${PROJECT_VERSION} -G "${CMAKE_GENERATOR}"
      "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DKokkos_DIR=${Kokkos_DIR}")
  set_tests_properties(package.${route} PROPERTIES
    ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${cmake_bin}")
endforeach()
