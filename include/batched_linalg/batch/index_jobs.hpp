// A batch of problems that pick indices. Each takes its own path, so a CPU thread or a group of GPU
// lanes has one at a time, with a lane for each row.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/driver.hpp>
#include <batched_linalg/kernels/indices.hpp>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace batched_linalg::detail {

/// The matrices whose entries are f(b, i, j).
template <class F, Real T>
struct ComputedBatch : Shape {
  F f;

  struct Access {
    using value_type = T;
    const F *f;
    std::int64_t b;
    BATCHED_LINALG_INLINE T operator()(int i, int j) const {
      return static_cast<T>((*f)(static_cast<int>(b), i, j));
    }
  };
  BATCHED_LINALG_INLINE Operand<Access> operator[](std::int64_t b) const {
    return {*this, {&f, b}};
  }
};

/// A Job whose first operand may be computed, and whose routine holds index lists.
template <class Source, class Outputs>
struct IndexJob {
  using T = typename Outputs::Scalar;
  Source source;
  Outputs outputs;

  template <class Group>
  BATCHED_LINALG_INLINE void run(const Group &group, std::int64_t b, T *workspace) const {
    auto routine = outputs.routine(b);
    routine.J = routine.J.of_matrix(b);
    InPlaceMapping<T, Group> mapping(group, workspace);
    const int result = outputs.with_operands(
        b, [&](const auto &...each) { return routine.run(mapping, source[b], each...); });
    if (group.rank == 0) outputs.status.set(b, result);
  }
};

/// Solves a few adjacent problems on one thread. Where the batch index runs fastest, they share
/// their cache lines, so those operands pass through a buffer for all of them at once.
template <class Job>
struct AdjacentProblems {
  using T = typename Job::T;
  static constexpr int cache_line = 64 / sizeof(T);
  Job job;
  int width = 1;  ///< The problems at a time. Nothing is buffered for one.

  /// Calls f(operand, is_output) on those that pass through the buffer.
  BATCHED_LINALG_INLINE void each_buffered(auto &of, const auto &f) const {
    if (width == 1) return;
    if constexpr (std::is_same_v<decltype(job.source), BatchOperand<T>>) {
      // A cross reads too little of its matrix to repay a copy.
      const bool all_read = job.source.cols <= job.outputs.operands[0].cols;
      if (of.source.batch_stride == 1 && all_read) f(of.source, false);
    }
    for (auto &output : of.outputs.operands) {
      if (output.batch_stride == 1) f(output, true);
    }
  }

  /// The scalars of buffer for one problem. The extra line keeps the copies out of one cache set.
  BATCHED_LINALG_INLINE std::size_t share() const {
    std::size_t total = cache_line;
    each_buffered(job, [&](const Shape &m, bool /*is_output*/) { total += entries(m); });
    return total;
  }

  BATCHED_LINALG_FLAT void operator()(std::int64_t chunk, T *workspace) const {
    const std::int64_t first = chunk * width;
    const int count = static_cast<int>(min<std::int64_t>(width, job.outputs.count - first));
    T *const buffer = workspace + job.outputs.workspace;
    move<false>(first, count, buffer);
    for (int seat = 0; seat < count; ++seat) {
      Job local = job;
      T *copy = buffer + seat * share();
      each_buffered(local, [&](BatchOperand<T> &m, bool /*is_output*/) {
        m.at = {copy, 1, m.rows};
        m.batch_stride = 0;
        copy += entries(m);
      });
      local.run(Solo{}, first + seat, workspace);
    }
    move<true>(first, count, buffer);
  }

  template <bool Outputs>
  BATCHED_LINALG_INLINE void move(std::int64_t first, int count, T *copy) const {
    const std::size_t stride = share();
    each_buffered(job, [&](const BatchOperand<T> &m, bool is_output) {
      for (int j = 0; j < m.cols && is_output == Outputs; ++j) {
        for (int i = 0; i < m.rows; ++i) {
          T *const far = &m.at(i, j) + first, *const near = copy + j * m.rows + i;
          for (int seat = 0; seat < count; ++seat) {
            (Outputs ? far[seat] : near[seat * stride]) = Outputs ? near[seat * stride] : far[seat];
          }
        }
      }
      copy += entries(m);
    });
  }
};

/// The level is a constant, so that the compiler knows which memory the workspace is in.
template <class Exec, class Job, int Level>
struct RowLanesKernel {
  using T = typename Job::T;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<batch_team_lanes>>;
  Job job;
  int matrices;  ///< In each team.

  BATCHED_LINALG_INLINE void operator()(const typename Policy::member_type &member) const {
    const int seat = matrices == 1 ? 0 : member.team_rank();
    const std::size_t share = job.outputs.workspace;
    T *const scratch =
        Level == 0 ? scratch_start<T>(member) : take_scratch<T>(member, 1, matrices * share);
    const std::int64_t b = std::int64_t{member.league_rank()} * matrices + seat;
    if (b >= job.outputs.count) return;
    job.run(matrices == 1 ? team_lanes(true) : vector_lanes(), b, scratch + seat * share);
  }

  void launch(const char *label, const Exec &exec, int lanes) const {
    Policy policy(exec, static_cast<int>(divide_up(job.outputs.count, matrices)),
                  batch_team_lanes / lanes, lanes);
    policy.set_scratch_size(Level,
                            Kokkos::PerTeam((matrices * job.outputs.workspace + 1) * sizeof(T)));
    Kokkos::parallel_for(label, light_weight(policy), *this);
  }
};

template <class Exec, class Job>
void launch_by_rows(const char *label, const Exec &exec, const Job &job) {
  using T = typename Job::T;
  const std::size_t share = job.outputs.workspace;
  if constexpr (HasWarps<Exec>) {
    using InScratch = RowLanesKernel<Exec, Job, 0>;
    const std::size_t capacity = InScratch::Policy::scratch_size_max(0) / sizeof(T) - 1;
    const auto extent =
        static_cast<unsigned>(max(job.source.rows, job.source.cols) / tuning::rows_per_lane);
    const int lanes = static_cast<int>(min<unsigned>(std::bit_ceil(extent), warp_size));
    const int seats = batch_team_lanes / lanes;
    if (share * seats <= capacity) return InScratch{job, seats}.launch(label, exec, lanes);
    if (share <= capacity) return InScratch{job, 1}.launch(label, exec, lanes);
    RowLanesKernel<Exec, Job, 1>{job, 1}.launch(label, exec, lanes);
  } else {
    using Kernel = AdjacentProblems<Job>;
    Kernel kernel{job, Kernel::cache_line};
    const bool repays = kernel.share() > Kernel::cache_line &&
                        kernel.share() * kernel.width * sizeof(T) <= tuning::cpu_buffer_bytes &&
                        job.outputs.count >= std::int64_t{kernel.width} * exec.concurrency();
    if (!repays) kernel.width = 1;
    const std::int64_t chunks = divide_up(job.outputs.count, kernel.width);
    ThreadShares<T, Exec, Kernel>{kernel, chunks, share + kernel.width * kernel.share()}.launch(
        label, exec);
  }
}

/// A BatchCall whose matrices may be computed.
template <ExecutionSpace Exec, Real T>
class IndexBatchCall : public BatchCall<Exec, T> {
  using Base = BatchCall<Exec, T>;
  using Base::count_, Base::exec_, Base::label_;

 public:
  using Base::Base;

  /// The matrices to approximate. A functor that does not give its shape takes that of C R.
  template <class Source>
  auto source(const Source &a, const Shape &c, const Shape &r) const {
    if constexpr (Matrices<Source>) {
      return this->input(a);
    } else if constexpr (SizedByLookup<const Source>) {
      return ComputedBatch<Source, T>{{nrows(a), ncols(a), true}, a};
    } else {
      if (!r.given) {
        throw std::invalid_argument(std::string(this->name()) +
                                    ": without R, the functor needs GetNrows and GetNcols");
      }
      return ComputedBatch<Source, T>{{c.rows, r.cols, true}, a};
    }
  }

  template <Routine R, OptionalStatus Status, class Source, class... Outputs>
  void launch(const R &routine, const Status &status, const Source &a,
              const Outputs &...outputs) const {
    this->check(routine, a, outputs...);
    const IndexJob<Source, Job<R, T, sizeof...(Outputs)>> job{
        a,
        {routine, {outputs...}, this->status_array(status), count_, R::workspace(a, outputs...)}};
    if (count_ > 0) launch_by_rows(label_, exec_, job);
  }
};

/// Starts a call whose scalar and batch count are those of the given View.
template <ExecutionSpace Exec, Matrices V>
auto index_batch_call(const char *label, const Exec &exec, const V &view) {
  return IndexBatchCall<Exec, typename V::non_const_value_type>(label, exec, view.extent(0));
}

}  // namespace batched_linalg::detail
