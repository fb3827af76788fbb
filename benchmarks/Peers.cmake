# Adds each of `peers` that is installed and runs where Kokkos's default execution space does.

# The sources of a peer are peers/<name>_*.cpp.
function(add_peer name)
  file(GLOB sources CONFIGURE_DEPENDS peers/${name}_*.cpp)
  if(sources)
    message(STATUS "Benchmark peer: ${name}")
    add_benchmark_part(${name} SOURCES ${sources} ${ARGN})
  endif()
endfunction()

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit QUIET)
  foreach(name IN ITEMS cublas cusolver)
    if(name IN_LIST peers AND TARGET CUDA::${name})
      add_peer(${name} LIBRARIES CUDA::${name})
    endif()
  endforeach()
endif()
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  return()
endif()

find_package(Eigen3 3.4 QUIET NO_MODULE)
if("eigen" IN_LIST peers AND Eigen3_FOUND)
  add_peer(eigen LIBRARIES Eigen3::Eigen DEFINITIONS EIGEN_DONT_PARALLELIZE)
endif()

# These are opened at run time, not linked: see peers/dynamic_lapack.hpp.
set(CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_SHARED_LIBRARY_SUFFIX})
find_library(BATCHED_LINALG_LAPACK_LIBRARY NAMES openblas lapack)
find_library(BATCHED_LINALG_MKL_LIBRARY mkl_rt
  HINTS ${MKL_ROOT} ENV MKLROOT PATH_SUFFIXES lib lib/intel64)

set(lapack_paths "")
if("lapack" IN_LIST peers AND BATCHED_LINALG_LAPACK_LIBRARY)
  list(APPEND lapack_paths "BENCH_LAPACK_PATH=\"${BATCHED_LINALG_LAPACK_LIBRARY}\"")
endif()
if("mkl" IN_LIST peers AND BATCHED_LINALG_MKL_LIBRARY)
  list(APPEND lapack_paths "BENCH_MKL_PATH=\"${BATCHED_LINALG_MKL_LIBRARY}\"")
  add_peer(mkl)
endif()
if(lapack_paths)
  add_peer(lapack LIBRARIES ${CMAKE_DL_LIBS})
  target_sources(batched_linalg_benchmark PRIVATE peers/dynamic_lapack.cpp)
  set_source_files_properties(peers/dynamic_lapack.cpp
    PROPERTIES COMPILE_DEFINITIONS "${lapack_paths}")
endif()
