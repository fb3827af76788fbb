// Every size at which the library changes from one mapping to another. None affects accuracy.
#pragma once

#include <batched_linalg/execution/register_mapping.hpp>
#include <cstddef>

namespace batched_linalg::detail::tuning {

// ---- One matrix

/// Compile-time sizes select unrolled code only up to this many rows or columns.
inline constexpr int unrolled_extent = 16;
/// The most stack that a CPU takes to copy a matrix into SIMD stripes.
inline constexpr std::size_t striped_bytes = std::size_t{112} << 10U;
/// From this many entries on, all warps of a GPU team work. Below it the first one does.
inline constexpr int several_warps_entries = 400;

// ---- A batch on a CPU

/// The most that a thread's copies of several matrices take.
inline constexpr std::size_t cpu_buffer_bytes = std::size_t{1} << 20U;

// ---- A batch on a GPU

inline constexpr int team_lanes = 128;

/// Where matrices run in lock-step in scratch, each gets a lane for every so many bytes.
inline constexpr std::size_t bytes_per_lane = 720;

/// Where indices are picked, several rows for each lane repay a search across lanes.
inline constexpr int rows_per_lane = 4;

template <Tiling... Each>
struct TilingList {};

// ---- Each family of routines

struct Default {
  /// Compile-time sizes select unrolled code up to this many entries in each operand.
  static constexpr int unrolled_entries = on_device ? 128 : 36;
  /// On a CPU, so do run-time sizes for square matrices from 2 up to this, with one right-hand
  /// side.
  static constexpr int unrolled_squares = 0;
  /// A CPU makes that copy of one matrix from this many entries on.
  static constexpr int striped_entries = 37;
  /// On a CPU, packs are this many registers wide while all operands fit in wide_pack_bytes, and
  /// one register wide while they fit in narrow_pack_bytes. Beyond that, matrices are taken one at
  /// a time.
  static constexpr int wide_pack_registers = 4;
  static constexpr std::size_t wide_pack_bytes = std::size_t{28} << 10U;
  static constexpr std::size_t narrow_pack_bytes = cpu_buffer_bytes;
  /// If the batch index runs fastest, only a wide pack uses whole cache lines.
  static constexpr std::size_t batch_fastest_wide_pack_bytes = 2 * cpu_buffer_bytes;
  /// Square matrices of this size have unrolled code, on packs of so many registers.
  static constexpr int square_pack_size = 0, square_pack_registers = 2;
  /// A GPU batch runs in the first of these that holds it, and otherwise in scratch or global
  /// memory.
  using Tilings = TilingList<>;
  /// Whether the matrices of a warp run in lock-step there.
  static constexpr bool lock_step = false;
  /// A user's GPU team copies matrices that fit this to the registers of a warp.
  using TeamTile = void;
};

struct Householder : Default {
  static constexpr int striped_entries = 82;
  static constexpr int unrolled_entries = on_device ? 128 : 64, unrolled_squares = 4;
  static constexpr int square_pack_size = 3;
  using TeamTile = WarpTile<4, 8, 4, 1>;                   // 16 × 8
  using Tilings = TilingList<Tiling{1, 2, 2, 1, 8},        // 2 × 2
                             Tiling{1, 1, 3, 3, 8, true},  // 3 × 3
                             Tiling{1, 4, 4, 1, 8},        // 4 × 4
                             Tiling{4, 1, 2, 3, 7},        // 8 × 3
                             Tiling{1, 4, 8, 1, 6},        // 8 × 4
                             Tiling{1, 4, 8, 2, 5},        // 8 × 8
                             Tiling{1, 4, 16, 2, 3},       // 16 × 8
                             Tiling{1, 4, 12, 3, 3},       // 12 × 12
                             Tiling{1, 8, 16, 2, 4},       // 16 × 16
                             Tiling{2, 4, 12, 3, 3},       // 24 × 12
                             Tiling{2, 4, 16, 4, 2},       // 32 × 16
                             Tiling{2, 8, 12, 3, 3},       // 24 × 24
                             Tiling{2, 8, 16, 4, 2},       // 32 × 32
                             Tiling{8, 4, 12, 2, 3},       // 96 × 8
                             Tiling{8, 4, 6, 6, 3},        // 48 × 24
                             Tiling{8, 4, 8, 8, 2},        // 64 × 32
                             Tiling{8, 4, 16, 4, 2},       // 128 × 16
                             Tiling{32, 4, 12, 3, 3},      // 384 × 12
                             Tiling{4, 16, 12, 3, 6},      // 48 × 48
                             Tiling{4, 32, 16, 2, 3},      // 64 × 64
                             Tiling{8, 16, 12, 3, 3},      // 96 × 48
                             Tiling{8, 16, 16, 4, 2}>;     // 128 × 64
};

/// A routine that is tuned only for the matrices that a GPU thread holds.
struct Tiny : Default {
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 4}>;
};

struct LU : Default {
  static constexpr int unrolled_squares = 4;
  static constexpr std::size_t wide_pack_bytes = std::size_t{48} << 10U;
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{1, 4, 8, 2, 4}, Tiling{2, 2, 6, 6, 3},
                             Tiling{2, 2, 8, 8, 2}, Tiling{4, 4, 6, 6, 3}, Tiling{4, 4, 8, 8, 2},
                             Tiling{8, 8, 6, 6, 6}, Tiling{8, 8, 8, 8, 4}>;
};
struct Inverse : Default {
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 4}, Tiling{1, 8, 8, 1, 4}, Tiling{1, 16, 16, 1, 4},
                             Tiling{1, 32, 32, 1, 2}>;
};
struct Cholesky : Default {
  static constexpr int unrolled_entries = on_device ? 128 : 64, unrolled_squares = 4;
  static constexpr int striped_entries = 530;
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{1, 4, 8, 2, 6}, Tiling{2, 2, 6, 6, 4},
                             Tiling{2, 2, 8, 8, 3}, Tiling{4, 4, 6, 6, 4}, Tiling{4, 4, 8, 8, 4},
                             Tiling{8, 4, 6, 12, 3}, Tiling{8, 4, 8, 16, 2}>;
};

/// A pack exchanges columns lane by lane. Outside the first cache that costs more than it gains.
struct ColumnPivoting : Default {
  static constexpr int wide_pack_registers = 2;
  static constexpr std::size_t narrow_pack_bytes = std::size_t{56} << 10U;
  static constexpr std::size_t batch_fastest_wide_pack_bytes = 2 * narrow_pack_bytes;
};

/// The sweeps wait on roots and divisions, which only wide packs hide.
struct QRIteration : Default {
  static constexpr int wide_pack_registers = 3;
  static constexpr std::size_t wide_pack_bytes = std::size_t{200} << 10U;
  static constexpr bool lock_step = true;
};

struct SingularValues : QRIteration {
  using Tilings = TilingList<Tiling{1, 1, 3, 3, 8}, Tiling{1, 1, 4, 4, 6}, Tiling{1, 1, 6, 6, 8},
                             Tiling{1, 1, 8, 8, 4}>;
};
struct SymmetricEVD : QRIteration {
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 4}, Tiling{1, 1, 6, 6, 4}, Tiling{1, 1, 8, 8, 4}>;
};
struct SVD : QRIteration {
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 4}, Tiling{1, 1, 6, 6, 4}>;
};

/// A batch SVD with vectors, or EVD, takes Jacobi rotations if it has this size on a CPU, or if
/// this tiling holds it on a GPU.
struct Jacobi : Default {
  static constexpr int square_pack_size = 3;
  using Tilings = TilingList<Tiling{1, 1, 3, 3, 5}>;
};

/// A routine that runs another inside it. Lock-step has no room for its own matrices.
template <class Inner>
struct Nesting : Inner {
  static constexpr bool lock_step = false;
};

/// From this many columns on, a GPU finds U first and V in a second kernel.
inline constexpr int split_svd_columns = 7;
struct LeftSVD : Default {
  using Tilings = TilingList<Tiling{1, 1, 8, 8, 4}>;
};
struct RightVectors : Default {
  using Tilings = TilingList<Tiling{1, 4, 8, 2, 5}, Tiling{1, 8, 16, 2, 3}, Tiling{2, 8, 12, 3, 3},
                             Tiling{2, 8, 16, 4, 2}, Tiling{4, 32, 16, 2, 3}>;
};

}  // namespace batched_linalg::detail::tuning
