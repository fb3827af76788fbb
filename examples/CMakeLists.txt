# Each example checks its own answer, and takes the problem size at which it runs as a test.
# Further arguments are a launcher.
function(add_example name test_size)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE BatchedLinalg::BatchedLinalg)
  if(BATCHED_LINALG_TESTS)
    add_test(NAME example.${name} COMMAND ${ARGN} $<TARGET_FILE:${name}> ${test_size})
    set_tests_properties(example.${name} PROPERTIES
      ENVIRONMENT "OMP_NUM_THREADS=2;OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
  endif()
endfunction()

add_example(four_ways 100)
add_example(species_diffusion 2000)
add_example(meshfree_laplacian 1000)
add_example(finite_strain 1000)
add_example(low_rank_compression 4)

add_library(stencils OBJECT stencils.cpp)
target_link_libraries(stencils PRIVATE BatchedLinalg::BatchedLinalg)
add_example(stencil_gradients 1000)
target_link_libraries(stencil_gradients PRIVATE stencils)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_example(stencil_gradients_mpi 1001
    "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
  target_link_libraries(stencil_gradients_mpi PRIVATE stencils MPI::MPI_CXX)
  if(BATCHED_LINALG_TESTS)
    # Open MPI would refuse a container's root user and a single core, and probe the network.
    set_property(TEST example.stencil_gradients_mpi APPEND PROPERTY ENVIRONMENT
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader)
  endif()
endif()
