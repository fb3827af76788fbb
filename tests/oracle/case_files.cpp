#include "oracle/case_files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>

namespace test {
namespace {

Matrix read_column(std::istream &in) {
  std::vector<Real> numbers;
  // std::strtod, because std::stod and operator>> reject subnormal numbers.
  for (std::string word; in >> word && word != "rhs" && word != "values";) {
    numbers.push_back(std::strtod(word.c_str(), nullptr));
  }
  return tabulate({static_cast<int>(numbers.size()), 1}, [&](int r, int) { return numbers[r]; });
}

CaseFile read_case_file(const std::filesystem::path &path) {
  const std::string digits_note = "# LAPACK dgels correct digits (worst coefficient):";
  CaseFile file;
  file.name = path.stem().string();
  Shape shape;
  std::stringstream numbers;
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    std::string key;
    words >> key;
    if (line.starts_with(digits_note)) {
      file.dgels_digits = std::stold(line.substr(digits_note.size()));
    } else if (key == "kind") {
      words >> file.kind;
    } else if (key == "shape") {
      words >> shape.rows >> shape.cols;
    } else if (key == "precision") {
      file.precisions.push_back(Precision::float32);
    } else if (!key.starts_with('#')) {
      numbers << line << '\n';
    }
  }

  const Matrix entries = read_column(numbers);
  if (file.kind == "lstsq") file.rhs = read_column(numbers);
  file.values = read_column(numbers);
  if (entries.rows != shape.rows * shape.cols || file.values.rows == 0) {
    throw std::runtime_error("Not a case file: " + path.string());
  }
  file.a = tabulate(shape, [&](int r, int c) { return entries(r * shape.cols + c, 0); });
  return file;
}

}  // namespace

std::vector<CaseFile> read_case_files(const std::string &folder) {
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator{folder}, {});
  std::vector<CaseFile> files;
  files.reserve(paths.size());
  for (const auto &path : paths) files.push_back(read_case_file(path));
  return files;
}

}  // namespace test
