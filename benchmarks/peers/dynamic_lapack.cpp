#include "peers/dynamic_lapack.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

/// Opens all libraries at once, before any is called, and binds their symbols at once. MKL makes
/// its symbols global on its first call, and would then capture the inner calls of the others.
std::map<std::string, void *> open_all() {
  // The parallel loop is over the matrices, so each call must keep to one thread.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 1);
  setenv("MKL_INTERFACE_LAYER", "LP64", 1);
  std::map<std::string, void *> handles;
  for (const LapackLibrary &library : lapack_libraries()) {
    void *const handle = dlopen(library.path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) throw std::runtime_error(dlerror());
    handles[library.name] = handle;
  }
  return handles;
}

}  // namespace

void *LapackLibrary::symbol(const std::string &symbol_name) const {
  static const std::map<std::string, void *> handles = open_all();
  void *const address = dlsym(handles.at(name), symbol_name.c_str());
  if (address == nullptr) throw std::runtime_error(path + " has no " + symbol_name);
  return address;
}

const std::vector<LapackLibrary> &lapack_libraries() {
  static const std::vector<LapackLibrary> libraries{
#ifdef BENCH_LAPACK_PATH
      {std::string_view(BENCH_LAPACK_PATH).find("openblas") == std::string_view::npos ? "lapack"
                                                                                      : "openblas",
       BENCH_LAPACK_PATH},
#endif
#ifdef BENCH_MKL_PATH
      {"mkl", BENCH_MKL_PATH},
#endif
  };
  return libraries;
}

}  // namespace bench
