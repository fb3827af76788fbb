#include <Kokkos_Core.hpp>
#include <catch2/catch_session.hpp>

int main(int argc, char *argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Catch::Session session;
  session.configData().rngSeed = 1;  // Repeatable, unless --rng-seed asks for other matrices.
  return session.run(argc, argv);
}
