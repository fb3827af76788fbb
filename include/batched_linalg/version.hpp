// The library's version. CMake reads it from here.
#pragma once

#define BATCHED_LINALG_VERSION_MAJOR 0
#define BATCHED_LINALG_VERSION_MINOR 1
#define BATCHED_LINALG_VERSION_PATCH 0

/// One number to compare in #if, formed like KOKKOS_VERSION: 1.2.3 is 10203.
#define BATCHED_LINALG_VERSION                                                 \
  (BATCHED_LINALG_VERSION_MAJOR * 10000 + BATCHED_LINALG_VERSION_MINOR * 100 + \
   BATCHED_LINALG_VERSION_PATCH)
