// MKL's compact routines, which interleave a SIMD register's worth of matrices. Packing and
// unpacking are timed, as they are in our batch calls.
#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>

#include "peers/dynamic_lapack.hpp"
#include "peers/host_loop.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// The calls of mkl_compact.h on column-major matrices.
class Compact {
 public:
  static constexpr int largest_group = 64;

  Compact() : format_(function<int()>("mkl_get_format_compact")()) {}

  /// Matrices in a pack.
  int width() const { return (16 << (format_ - sse_format)) / static_cast<int>(sizeof(Real)); }

  std::size_t pack_size(const Batch<Real> &a) const {
    return static_cast<std::size_t>(width()) * a.rows * a.cols;
  }

  /// As many whole packs as stay in the first-level cache, to spread the cost of each call.
  int group_size(const Batch<Real> &a) const {
    constexpr int cache_entries = (16 << 10) / sizeof(Real);
    return std::clamp(cache_entries / (a.rows * a.cols) / width() * width(), width(),
                      largest_group);
  }

  void pack(const Batch<Real> &from, int first, int count, Real *to) const {
    pack_(column_major, from.rows, from.cols, pointers(from, first, count).data(), from.rows, to,
          from.rows, format_, count);
  }

  void unpack(const Batch<Real> &to, int first, int count, Real *from) const {
    unpack_(column_major, to.rows, to.cols, pointers(to, first, count).data(), to.rows, from,
            to.rows, format_, count);
  }

  /// `work` holds `cols` scalars for each matrix of a pack.
  void factor(int rows, int cols, int count, Real *a, Real *taus, Real *work) const {
    int info = 0;
    geqrf_(column_major, rows, cols, a, rows, taus, work, cols * width(), &info, format_, count);
  }

  /// Factors A, and solves with the factor and then with its transpose.
  void cholesky_solve(int n, int rhs, int count, Real *a, Real *b) const {
    int info = 0;
    potrf_(column_major, lower, n, a, n, &info, format_, count);
    for (const int form : {no_transpose, transposed}) {
      trsm_(column_major, left, lower, form, non_unit, n, rhs, 1, a, n, b, n, format_, count);
    }
  }

  void back_substitute(const Batch<Real> &shape, int rhs, int count, Real *r, Real *b) const {
    trsm_(column_major, left, upper, no_transpose, non_unit, shape.cols, rhs, 1, r, shape.rows, b,
          shape.rows, format_, count);
  }

 private:
  // The values of MKL's enumerations, which follow CBLAS.
  static constexpr int column_major = 102;
  static constexpr int no_transpose = 111;
  static constexpr int transposed = 112;
  static constexpr int upper = 121;
  static constexpr int lower = 122;
  static constexpr int non_unit = 131;
  static constexpr int left = 141;
  static constexpr int sse_format = 181;  // AVX and AVX-512 are the next two.

  using Move = void(int, int, int, Real *const *, int, Real *, int, int, int);
  using Geqrf = void(int, int, int, Real *, int, Real *, Real *, int, int *, int, int);
  using Potrf = void(int, int, int, Real *, int, int *, int, int);
  using Trsm = void(int, int, int, int, int, int, int, Real, Real *, int, Real *, int, int, int);

  template <class Function>
    requires std::is_function_v<Function>
  static Function *function(const std::string &name) {
    const auto &libraries = lapack_libraries();
    const auto mkl = std::ranges::find(libraries, "mkl", &LapackLibrary::name);
    return reinterpret_cast<Function *>(mkl->symbol(name));
  }

  static std::string name_of(const char *stem) {
    return std::string("mkl_") + lapack_prefix<Real> + stem + "_compact";
  }

  static std::array<Real *, largest_group> pointers(const Batch<Real> &batch, int first,
                                                    int count) {
    std::array<Real *, largest_group> matrices;
    for (int i = 0; i < count; ++i) matrices[i] = batch.matrix(first + i);
    return matrices;
  }

  int format_;
  Move *pack_ = function<Move>(name_of("gepack"));
  Move *unpack_ = function<Move>(name_of("geunpack"));
  Geqrf *geqrf_ = function<Geqrf>(name_of("geqrf"));
  Potrf *potrf_ = function<Potrf>(name_of("potrf"));
  Trsm *trsm_ = function<Trsm>(name_of("trsm"));
};

/// Writes the taus too, if there is an operand for them.
Launch factor(const Batches<Real> &batches) {
  const Compact mkl;
  const Batch<Real> a = batches[0];
  const int group = mkl.group_size(a);
  const int matrices = group * a.rows * a.cols;
  const int vectors = group * a.cols;
  return for_each_group<Real>(a.count, group, matrices + 2 * vectors,
                              [=](int first, int count, Real *packed) {
                                Real *const taus = packed + matrices;
                                mkl.pack(a, first, count, packed);
                                mkl.factor(a.rows, a.cols, count, packed, taus, taus + vectors);
                                mkl.unpack(a, first, count, packed);
                                if (batches.size() > 1) mkl.unpack(batches[1], first, count, taus);
                              });
}

/// Copies `length` scalars of each pack, between arrays whose packs differ in size.
void copy_packs(int packs, std::size_t length, const Real *from, std::size_t from_size, Real *to,
                std::size_t to_size) {
  for (int p = 0; p < packs; ++p) std::copy_n(from + p * from_size, length, to + p * to_size);
}

/// There is no compact ormqr, but the QR of [A B] leaves the first rows of QᵀB beside R.
Launch least_squares(const Batches<Real> &batches) {
  const Compact mkl;
  const Batch<Real> a = batches[0];
  const Batch<Real> rhs = batches[1];
  const int cols = a.cols + rhs.cols;
  const int group = mkl.group_size(a);
  const int packs = group / mkl.width();
  const std::size_t a_size = mkl.pack_size(a);
  const std::size_t rhs_size = mkl.pack_size(rhs);
  const std::size_t joined_size = a_size + rhs_size;
  const std::size_t vectors = static_cast<std::size_t>(group) * cols;
  const auto solve = [=](int first, int count, Real *packed_a) {
    Real *const packed_rhs = packed_a + packs * a_size;
    Real *const joined = packed_rhs + packs * rhs_size;
    Real *const taus = joined + packs * joined_size;
    mkl.pack(a, first, count, packed_a);
    mkl.pack(rhs, first, count, packed_rhs);
    copy_packs(packs, a_size, packed_a, a_size, joined, joined_size);
    copy_packs(packs, rhs_size, packed_rhs, rhs_size, joined + a_size, joined_size);
    mkl.factor(a.rows, cols, count, joined, taus, taus + vectors);
    copy_packs(packs, a_size, joined, joined_size, packed_a, a_size);
    copy_packs(packs, rhs_size, joined + a_size, joined_size, packed_rhs, rhs_size);
    mkl.back_substitute(a, rhs.cols, count, packed_a, packed_rhs);
    mkl.unpack(rhs, first, count, packed_rhs);
  };
  return for_each_group<Real>(a.count, group, 2 * (packs * joined_size + vectors), solve);
}

/// Packs A and B, calls `solve(mkl, first, count, packed_a, packed_rhs)`, and unpacks B.
Launch solve_packed(const Batches<Real> &batches,
                    const std::invocable<Compact, int, int, Real *, Real *> auto &solve) {
  const Compact mkl;
  const Batch<Real> a = batches[0];
  const Batch<Real> rhs = batches[1];
  const int group = mkl.group_size(a);
  const int packs = group / mkl.width();
  return for_each_group<Real>(a.count, group, packs * (mkl.pack_size(a) + mkl.pack_size(rhs)),
                              [=](int first, int count, Real *packed_a) {
                                Real *const packed_rhs = packed_a + packs * mkl.pack_size(a);
                                mkl.pack(a, first, count, packed_a);
                                mkl.pack(rhs, first, count, packed_rhs);
                                solve(mkl, first, count, packed_a, packed_rhs);
                                mkl.unpack(rhs, first, count, packed_rhs);
                              });
}

Launch triangular_solve(const Batches<Real> &batches) {
  return solve_packed(batches, [batches](const Compact &mkl, int, int count, Real *r, Real *b) {
    mkl.back_substitute(batches[0], batches[1].cols, count, r, b);
  });
}

Launch cholesky_solve(const Batches<Real> &batches) {
  return solve_packed(batches,
                      [batches](const Compact &mkl, int first, int count, Real *a, Real *b) {
                        mkl.cholesky_solve(batches[0].rows, batches[1].cols, count, a, b);
                        mkl.unpack(batches[0], first, count, a);
                      });
}

const Registration registration([] {
  auto &peers = registry<Real>().peers;
  peers.push_back({"mkl-compact", "qr_r", {"geqrf", factor}});
  peers.push_back({"mkl-compact", "householder_qr", {"geqrf", factor}});
  peers.push_back({"mkl-compact", "qr_solve", {"geqrf", least_squares}});
  peers.push_back({"mkl-compact", "triangular_solve", {"trsm", triangular_solve}});
  peers.push_back({"mkl-compact", "cholesky_solve", {"potrf", cholesky_solve}});
});

}  // namespace
}  // namespace bench
