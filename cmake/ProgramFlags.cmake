# Flags for the tests, examples and benchmark. None of them reaches a user of the library target.

add_compile_options(-Wall -Wextra -Wshadow)

if(BATCHED_LINALG_NATIVE)
  add_compile_options(-march=native)

  # Kokkos SIMD takes its width from KOKKOS_ARCH_*, not from -march, and a Kokkos that was built
  # for no particular CPU defines none.
  if(NOT Kokkos_ARCH)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -march=native -dM -E -x c++ /dev/null
      OUTPUT_VARIABLE native_macros COMMAND_ERROR_IS_FATAL ANY)
    if(native_macros MATCHES "__AVX512DQ__")
      add_compile_definitions(KOKKOS_ARCH_AVX512XEON)
    elseif(native_macros MATCHES "__AVX2__")
      add_compile_definitions(KOKKOS_ARCH_AVX2)
    elseif(native_macros MATCHES "__ARM_NEON")
      add_compile_definitions(KOKKOS_ARCH_ARM_NEON)
    endif()
  endif()
endif()
