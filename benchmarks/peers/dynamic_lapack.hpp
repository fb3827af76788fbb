// LAPACK libraries, opened at run time: they all export the same names, so no two can be linked.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace bench {

template <class A>
concept ScalarOrPointer = std::is_arithmetic_v<A> || std::is_pointer_v<A>;

/// A LAPACK routine, called with values where Fortran wants addresses, and without INFO: the
/// check of the results stands in for that.
class FortranRoutine {
 public:
  explicit FortranRoutine(void *address) : address_(address) {}

  template <ScalarOrPointer... Arguments>
  void operator()(Arguments... arguments) const {
    // Each character argument has a hidden length at the end. Spare ones do no harm.
    using Length = std::size_t;
    using Function = void(decltype(by_address(arguments))..., int *, Length, Length, Length);
    int info = 0;
    reinterpret_cast<Function *>(address_)(by_address(arguments)..., &info, 1, 1, 1);
  }

 private:
  template <ScalarOrPointer Argument>
  static auto *by_address(Argument &argument) {
    if constexpr (std::is_pointer_v<Argument>) {
      return argument;
    } else {
      return &argument;
    }
  }

  void *address_;
};

template <std::floating_point T>
inline constexpr const char *lapack_prefix = std::same_as<T, float> ? "s" : "d";

struct LapackLibrary {
  std::string name;
  std::string path;

  /// Throws std::runtime_error if the library or the symbol is missing.
  void *symbol(const std::string &symbol_name) const;

  /// `routine<double>("geqrf")` is dgeqrf.
  template <std::floating_point T>
  FortranRoutine routine(const std::string &stem) const {
    return FortranRoutine(symbol(lapack_prefix<T> + stem + '_'));
  }
};

/// Those found when the build was configured.
const std::vector<LapackLibrary> &lapack_libraries();

}  // namespace bench
