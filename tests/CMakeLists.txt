# oracle/      test matrices and error measures, in long double
# harness/     runs type-erased problems through every way of calling
# adapters/    each routine's calls: the only code that instantiates the library's kernels
# contracts/   what each routine promises, and the tests that are its alone
# common/      the tests that every contract gets
# interface/   wrappers, workspace sizes and the spellings of batch calls
#
# A new routine needs an adapter (see adapters/adapt.hpp), a line in adapters/routines.hpp and a
# contract (see harness/contract.hpp).

include_directories(.)

# Neither of these two includes Kokkos, so a change to the library does not rebuild them.
add_library(test_support OBJECT
  harness/abort.cpp
  harness/buffer.cpp
  harness/contract.cpp
  harness/run.cpp
  harness/ways.cpp
  oracle/accuracy.cpp
  oracle/case_files.cpp
  oracle/least_norm.cpp
  oracle/matrix.cpp
  oracle/samples.cpp
  oracle/spectra.cpp
  oracle/square_systems.cpp)
add_library(test_cases OBJECT
  common/properties_test.cpp
  common/wrong_calls_test.cpp
  contracts/adaptive_cross_test.cpp
  contracts/cholesky_test.cpp
  contracts/cross_test.cpp
  contracts/generalized_evd_test.cpp
  contracts/householder_qr_test.cpp
  contracts/lu_test.cpp
  contracts/matmul_test.cpp
  contracts/maxvol_test.cpp
  contracts/polar_test.cpp
  contracts/qr_decomposition_test.cpp
  contracts/qr_solve_test.cpp
  contracts/rank_revealing_test.cpp
  contracts/svd_test.cpp
  contracts/symmetric_evd_test.cpp
  contracts/symmetric_function_test.cpp
  contracts/triangular_solve_test.cpp)
foreach(target test_support test_cases)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_link_libraries(${target} PRIVATE Catch2::Catch2)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()
# Sanitizers are for the library. On the code that judges it they would take most of the time.
target_compile_options(test_support PRIVATE -O2 -fno-sanitize=all)
target_compile_options(test_cases PRIVATE -O0)

add_executable(batched_linalg_tests)
target_link_libraries(batched_linalg_tests PRIVATE
  test_support test_cases BatchedLinalg::BatchedLinalg Catch2::Catch2)
set_target_properties(batched_linalg_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# Files of a group compile as one, so Kokkos is parsed once and the kernels they share are built once.
function(add_test_group group)
  target_sources(batched_linalg_tests PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()
add_test_group(factorizations adapters/qr_decomposition.cpp adapters/qr_solve.cpp
  adapters/householder_qr.cpp interface/batch_test.cpp)
add_test_group(svd adapters/svd.cpp)
add_test_group(evd adapters/symmetric_evd.cpp interface/symmetry_test.cpp)
add_test_group(cross adapters/cross.cpp interface/cross_calls_test.cpp)
add_test_group(solvers adapters/lu.cpp adapters/cholesky.cpp interface/solver_calls_test.cpp)
add_test_group(interface adapters/parthenon.cpp adapters/device.cpp main.cpp
  interface/matrix_utils_test.cpp interface/status_test.cpp interface/workspace_test.cpp
  interface/truncation_test.cpp interface/views_test.cpp)

# Optimizing these would take minutes and save seconds, so only the full tests do it.
add_library(test_derived_routines OBJECT adapters/rank_revealing.cpp adapters/matrix_functions.cpp
  interface/rank_calls_test.cpp interface/function_calls_test.cpp)
target_link_libraries(test_derived_routines PRIVATE BatchedLinalg::BatchedLinalg Catch2::Catch2)
set_target_properties(test_derived_routines PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT BATCHED_LINALG_FULL_TESTS)
  target_compile_options(test_derived_routines PRIVATE -O0)
endif()
target_link_libraries(batched_linalg_tests PRIVATE test_derived_routines)

foreach(target batched_linalg_tests test_derived_routines)
  target_compile_definitions(${target} PRIVATE
    BATCHED_LINALG_FULL_TESTS=$<BOOL:${BATCHED_LINALG_FULL_TESTS}>)
endforeach()

# Judging takes most of the time, on one thread, so suites overlap well if idle threads sleep.
function(add_suite name threads filter)
  add_test(NAME ${name} COMMAND batched_linalg_tests ${filter})
  set(environment OMP_NUM_THREADS=${threads} OMP_PROC_BIND=false OMP_WAIT_POLICY=passive
    BATCHED_LINALG_CASES_DIR=${BATCHED_LINALG_CASES_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()
add_suite(suite.shapes 2 "[shapes]")
add_suite(suite.faults 2 "[faults]")
add_suite(suite.others 2 "~[shapes]~[faults]~[.]")
add_suite(suite.teams_of_three 3 "[races]")

if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_suite(suite.aborts 1 "[aborts]")
  add_subdirectory(build_checks)
endif()
