# Every source file registers itself, so any subset links. These lists choose one; empty means all.
set(BATCHED_LINALG_BENCHMARK_ROUTINES "" CACHE STRING "Files in benchmarks/routines, less .cpp")
set(BATCHED_LINALG_BENCHMARK_INTERFACES "" CACHE STRING
  "Of: batch;host;thread;static;fixed;wrapper;team;lanes, or none")
set(BATCHED_LINALG_BENCHMARK_PRECISIONS "" CACHE STRING "Of: double;float")
set(BATCHED_LINALG_BENCHMARK_PEERS "" CACHE STRING "Of: eigen;lapack;mkl;cublas;cusolver, or none")

function(choose result list)
  if(BATCHED_LINALG_BENCHMARK_${list})
    set(${result} ${BATCHED_LINALG_BENCHMARK_${list}} PARENT_SCOPE)
  else()
    set(${result} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

file(GLOB all_routines CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/routines"
  routines/*.cpp)
list(TRANSFORM all_routines REPLACE "\\.cpp$" "")
choose(routines ROUTINES ${all_routines})
choose(interfaces INTERFACES batch host thread static fixed wrapper team lanes)
choose(precisions PRECISIONS double float)
choose(peers PEERS eigen lapack mkl cublas cusolver)

include_directories(.)
add_compile_definitions(MDSPAN_USE_PAREN_OPERATOR=1) # One spelling for every type of matrix.

add_executable(batched_linalg_benchmark
  main.cpp harness/matrix.cpp harness/options.cpp harness/report.cpp harness/timer.cpp)
target_link_libraries(batched_linalg_benchmark PRIVATE BatchedLinalg::BatchedLinalg)

# Compiles the sources once for each precision, and links them into the program.
function(add_benchmark_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;LIBRARIES;DEFINITIONS")
  foreach(scalar IN LISTS precisions)
    set(target bench_${name}_${scalar})
    add_library(${target} OBJECT ${part_SOURCES})
    target_compile_definitions(${target} PRIVATE BENCH_SCALAR=${scalar} ${part_DEFINITIONS})
    target_link_libraries(${target} PUBLIC BatchedLinalg::BatchedLinalg ${part_LIBRARIES})
    target_link_libraries(batched_linalg_benchmark PRIVATE ${target})
  endforeach()
endfunction()

list(JOIN interfaces "+" interface_names)
list(TRANSFORM routines REPLACE "(.+)" "routines/\\1.cpp" OUTPUT_VARIABLE routine_files)
add_benchmark_part(routines
  SOURCES ${routine_files} DEFINITIONS "BENCH_INTERFACES=\"${interface_names}\"")
if(interfaces STREQUAL "none") # Then each file is nearly all Kokkos's headers.
  list(TRANSFORM precisions PREPEND bench_routines_ OUTPUT_VARIABLE targets)
  set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

include(Peers.cmake)

add_executable(batched_linalg_soak EXCLUDE_FROM_ALL soak/main.cpp)
target_link_libraries(batched_linalg_soak PRIVATE BatchedLinalg::BatchedLinalg)

if(BATCHED_LINALG_TESTS)
  add_test(NAME benchmark_results_are_right
    COMMAND batched_linalg_benchmark --routine all --interface all --precision all
      --layout left,right,columns,strided --shape 3,8,6x3,5x9 --rhs 1,3 --count 37 --milliseconds 1)
  set_tests_properties(benchmark_results_are_right PROPERTIES FAIL_REGULAR_EXPRESSION wrong)
endif()
