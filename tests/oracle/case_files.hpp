// Matrices that broke other libraries, read from text files that are kept outside the project:
//
//   # comments
//   kind svd | evd | lstsq
//   shape M N
//   precision float     (optional: run it in both precisions)
//   M lines of N numbers
//   rhs                 (lstsq only; then M numbers)
//   values              (then the singular values, the eigenvalues or the solution)
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/accuracy.hpp"
#include "oracle/matrix.hpp"

namespace test {

struct CaseFile {
  std::string name;
  std::string kind;
  std::vector<Precision> precisions{Precision::float64};
  Matrix a;
  Matrix rhs;
  Matrix values;
  /// NIST sets only: the correct digits in the worst coefficient from LAPACK's dgels.
  std::optional<Real> dgels_digits;
};

/// Every file of the folder, in order of name.
std::vector<CaseFile> read_case_files(const std::string &folder);

}  // namespace test
