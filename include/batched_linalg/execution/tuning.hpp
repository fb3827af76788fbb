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
/// Where stripes run along the rows, a system of up to this size has code of its own.
inline constexpr int short_row = 8;
/// From this many rows on, a Cholesky factorization in place sums several of them at once.
inline constexpr int grouped_rows = 13;
/// A CPU joins several right-hand sides from this many entries on, up to so many rows.
inline constexpr int joined_entries = 14, joined_rows = 256;
/// From this many entries on, all warps of a GPU team work. Below it the first one does.
inline constexpr int several_warps_entries = 400;

// ---- A batch on a CPU

/// The most that a thread's copies of several matrices take, and those of all threads.
inline constexpr std::size_t cpu_buffer_bytes = std::size_t{3} << 20U;
inline constexpr std::size_t all_buffers_bytes = std::size_t{256} << 20U;
/// Where the batch index runs fastest, the next pack is prefetched if it has at most this many.
inline constexpr int prefetched_entries = 600;

// ---- A batch on a GPU

/// The most scratch that a warp of matrices in lock-step takes.
inline constexpr std::size_t warp_bytes = std::size_t{48} << 10U;
/// They get more lanes while the batch has under this fraction of the GPU's threads.
inline constexpr int idle_fraction = 8;

/// A team keeps room in its scratch of level 0 for so many values per column. What does not fit
/// there may go to level 1, if all operands take at most gathered_bytes.
inline constexpr std::size_t reserved_arrays = 6, gathered_bytes = std::size_t{1} << 20U;
/// A pass over matrices that lie one after another touches about so many more entries than it uses.
inline constexpr int pass_overhead = 32;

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
  /// A CPU copies one matrix into SIMD stripes from this many entries on.
  static constexpr int striped_entries = 37;
  /// Whether the stripes run along its rows, and not down its columns.
  static constexpr bool row_stripes = false;
  /// On a CPU, packs are this many registers wide while all operands fit in wide_pack_bytes, and
  /// two registers wide while they fit in narrow_pack_bytes. Beyond that, matrices are taken one at
  /// a time.
  static constexpr int wide_pack_registers = 4;
  static constexpr std::size_t wide_pack_bytes = std::size_t{24} << 10U;
  static constexpr std::size_t narrow_pack_bytes = cpu_buffer_bytes;
  /// Square matrices from 3 up to this size have unrolled code, on packs of so many registers.
  static constexpr int square_pack_size = 0, square_pack_registers = 2;
  /// A GPU batch runs in the smallest of these that holds it.
  using Tilings = TilingList<>;
  /// Whether it otherwise runs in lock-step in scratch, with a lane for every so many bytes of a
  /// matrix. The last resort is a team for each matrix.
  static constexpr bool lock_step = false;
  static constexpr std::size_t bytes_per_lane = 360;
  /// A user's GPU team copies matrices that fit this to the registers of a warp.
  using TeamTile = void;
};

struct Householder : Default {
  static constexpr int striped_entries = 82;
  static constexpr int unrolled_entries = on_device ? 128 : 64, unrolled_squares = 4;
  static constexpr int square_pack_size = 4;
  using TeamTile = WarpTile<4, 8, 4, 1>;                                  // 16 × 8
  using Tilings = TilingList<Tiling{1, 2, 2, 1, 8},                       // 2 × 2
                             Tiling{1, 1, 3, 3, 8, Serves::interleaved},  // 3 × 3
                             Tiling{1, 4, 4, 1, 8},                       // 4 × 4
                             Tiling{4, 1, 2, 3, 7},                       // 8 × 3
                             Tiling{1, 4, 8, 1, 6},                       // 8 × 4
                             Tiling{1, 4, 8, 2, 5},                       // 8 × 8
                             Tiling{1, 4, 16, 2, 3},                      // 16 × 8
                             Tiling{1, 4, 12, 3, 3},                      // 12 × 12
                             Tiling{1, 8, 16, 2, 4},                      // 16 × 16
                             Tiling{2, 4, 12, 3, 3},                      // 24 × 12
                             Tiling{2, 4, 16, 4, 2},                      // 32 × 16
                             Tiling{2, 4, 10, 5, 3},                      // 20 × 20
                             Tiling{2, 8, 12, 3, 3},                      // 24 × 24
                             Tiling{2, 8, 16, 4, 2},                      // 32 × 32
                             Tiling{4, 4, 10, 5, 3},                      // 40 × 20
                             Tiling{8, 4, 12, 2, 3},                      // 96 × 8
                             Tiling{8, 4, 6, 6, 3},                       // 48 × 24
                             Tiling{4, 8, 10, 5, 3},                      // 40 × 40
                             Tiling{8, 4, 8, 8, 2},                       // 64 × 32
                             Tiling{8, 4, 16, 4, 2},                      // 128 × 16
                             Tiling{32, 4, 12, 3, 3},                     // 384 × 12
                             Tiling{4, 16, 12, 3, 3},                     // 48 × 48
                             Tiling{8, 8, 10, 5, 3},                      // 80 × 40
                             Tiling{4, 16, 16, 4, 2},                     // 64 × 64
                             Tiling{8, 16, 12, 3, 3},                     // 96 × 48
                             Tiling{8, 16, 16, 4, 2},                     // 128 × 64
                             Tiling{8, 32, 16, 4, 1}>;                    // 128 × 128
};

/// QR that keeps its reflectors, and their product with another matrix.
struct Reflectors : Default {
  using Tilings = Householder::Tilings;
};
struct ReflectorProduct : Default {
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{2, 2, 4, 4, 6}, Tiling{2, 2, 6, 6, 3},
                             Tiling{2, 2, 8, 8, 2}, Tiling{4, 4, 6, 6, 4}, Tiling{4, 4, 8, 4, 4},
                             Tiling{4, 4, 8, 8, 3}, Tiling{8, 4, 6, 12, 2}, Tiling{8, 4, 8, 8, 2},
                             Tiling{8, 4, 8, 16, 2}, Tiling{16, 8, 8, 8, 3}>;
};

struct Product : Default {
  static constexpr int unrolled_squares = 4, square_pack_size = 4;
  static constexpr std::size_t narrow_pack_bytes = std::size_t{200} << 10U;
  using Tilings =
      TilingList<Tiling{1, 1, 4, 4, 4}, Tiling{2, 2, 4, 4, 6}, Tiling{4, 4, 3, 3, 8},
                 Tiling{4, 4, 4, 4, 6}, Tiling{4, 4, 6, 6, 4}, Tiling{4, 8, 8, 4, 4},
                 Tiling{8, 8, 6, 6, 4}, Tiling{8, 8, 8, 8, 2}, Tiling{16, 16, 8, 8, 1},
                 // For few columns.
                 Tiling{8, 1, 3, 4, 8}, Tiling{16, 2, 4, 4, 6}, Tiling{32, 4, 12, 4, 3}>;
};

struct LU : Default {
  static constexpr int unrolled_squares = 4, striped_entries = 17;
  static constexpr bool row_stripes = true;
  static constexpr std::size_t wide_pack_bytes = std::size_t{48} << 10U;
  static constexpr std::size_t narrow_pack_bytes = std::size_t{96} << 10U;
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{1, 4, 8, 2, 4}, Tiling{2, 2, 5, 5, 4},
                             Tiling{2, 2, 6, 6, 3}, Tiling{2, 2, 8, 8, 2}, Tiling{2, 4, 10, 5, 3},
                             Tiling{4, 4, 6, 6, 3}, Tiling{4, 4, 8, 8, 2}, Tiling{4, 8, 10, 5, 3},
                             Tiling{4, 8, 12, 6, 2}, Tiling{8, 8, 7, 7, 2}, Tiling{8, 8, 8, 8, 2},
                             Tiling{8, 16, 12, 6, 2}, Tiling{16, 16, 8, 8, 1}>;
};
struct Inverse : Default {
  static constexpr int unrolled_squares = 4, striped_entries = 5;
  static constexpr bool row_stripes = true;
  static constexpr std::size_t narrow_pack_bytes = std::size_t{64} << 10U;
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 4}, Tiling{1, 8, 8, 1, 4}, Tiling{2, 2, 5, 5, 3},
                             Tiling{2, 4, 6, 3, 3}, Tiling{2, 8, 8, 2, 3}, Tiling{4, 4, 5, 5, 3},
                             Tiling{4, 8, 6, 3, 3}, Tiling{4, 8, 8, 4, 2}, Tiling{8, 8, 5, 5, 3},
                             Tiling{4, 16, 12, 3, 2}, Tiling{8, 16, 8, 4, 2}>;
};
struct Cholesky : Default {
  static constexpr int unrolled_entries = on_device ? 128 : 64, unrolled_squares = 4;
  static constexpr int striped_entries = 390, square_pack_size = 4, square_pack_registers = 4;
  static constexpr std::size_t narrow_pack_bytes = std::size_t{640} << 10U;
  using Tilings =
      TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{1, 4, 8, 2, 6}, Tiling{2, 2, 6, 6, 4},
                 Tiling{2, 2, 8, 8, 3}, Tiling{4, 2, 5, 10, 3}, Tiling{4, 4, 6, 6, 4},
                 Tiling{4, 4, 8, 8, 4}, Tiling{4, 4, 10, 10, 3}, Tiling{8, 4, 6, 12, 3},
                 Tiling{8, 4, 8, 16, 2}, Tiling{8, 8, 12, 12, 2}, Tiling{16, 8, 8, 16, 2}>;
};

/// Solving with a factor that the caller has.
struct Substitution : Default {
  static constexpr int square_pack_size = 4, square_pack_registers = 4;
  using Tilings =
      TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{2, 2, 4, 4, 6}, Tiling{2, 2, 8, 8, 3},
                 Tiling{4, 4, 6, 6, 4}, Tiling{4, 4, 8, 8, 3}, Tiling{8, 4, 6, 12, 3},
                 Tiling{8, 4, 8, 16, 2}, Tiling{16, 8, 8, 16, 2},
                 // For many right-hand sides.
                 Tiling{1, 8, 8, 1, 6, Serves::separate}, Tiling{1, 16, 16, 1, 4, Serves::separate},
                 Tiling{2, 16, 16, 2, 4, Serves::separate}, Tiling{4, 8, 16, 8, 4},
                 Tiling{2, 16, 32, 4, 3}>;
};
struct LUSubstitution : Default {
  using Tilings = TilingList<Tiling{1, 1, 4, 4, 6}, Tiling{2, 2, 4, 4, 6}, Tiling{2, 2, 8, 8, 2},
                             Tiling{8, 4, 4, 8, 4}, Tiling{8, 8, 8, 8, 2}, Tiling{16, 16, 8, 8, 1}>;
};

/// A pack exchanges columns lane by lane. Outside the first cache that costs more than it gains.
struct ColumnPivoting : Default {
  static constexpr bool lock_step = true;
  static constexpr int wide_pack_registers = 2;
  static constexpr std::size_t narrow_pack_bytes = std::size_t{80} << 10U;
};

/// The sweeps wait on roots and divisions, which only wide packs hide.
struct QRIteration : Default {
  static constexpr int wide_pack_registers = 3;
  static constexpr bool lock_step = true;
  static constexpr std::size_t bytes_per_lane = 720;
};

struct SingularValues : QRIteration {
  static constexpr int square_pack_size = 3, square_pack_registers = 3;
  using Tilings = TilingList<Tiling{1, 1, 3, 3, 8}, Tiling{1, 1, 4, 4, 6}, Tiling{1, 1, 6, 6, 8}>;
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

/// Beyond the registers of a thread, a GPU takes an SVD or EVD in steps, if a matrix has at most so
/// many rows for each column. The first is the reduction to a band.
inline constexpr int stepwise_rows_per_column = 3;
struct BandReduction : Default {
  using Tilings = TilingList<Tiling{2, 2, 4, 4, 6}, Tiling{2, 2, 6, 6, 3}, Tiling{2, 4, 8, 4, 4},
                             Tiling{4, 4, 6, 6, 3}, Tiling{4, 4, 8, 8, 2}, Tiling{4, 8, 12, 6, 2},
                             Tiling{8, 8, 8, 8, 2}>;
};
/// The iteration that follows takes the first of these that has the columns. Its teams are warps,
/// and the rows that it lacks are in scratch.
using BandVectors =
    TilingList<Tiling{2, 1, 4, 8, 16}, Tiling{2, 1, 4, 12, 12}, Tiling{2, 1, 6, 16, 8},
               Tiling{4, 1, 4, 24, 8}, Tiling{8, 1, 3, 32, 8}, Tiling{8, 1, 2, 40, 8},
               Tiling{16, 1, 1, 64, 8}>;
inline constexpr Tiling band_values{1, 1, 0, 0};
/// The last step of an SVD.
struct RightVectors : Default {
  using Tilings = TilingList<Tiling{2, 2, 4, 4, 6}, Tiling{2, 2, 6, 6, 3}, Tiling{2, 4, 8, 4, 4},
                             Tiling{4, 4, 6, 6, 3}, Tiling{4, 8, 8, 4, 4}, Tiling{8, 8, 6, 6, 3},
                             Tiling{8, 16, 8, 4, 4}>;
};

}  // namespace batched_linalg::detail::tuning
