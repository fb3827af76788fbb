// Least-squares gradients on irregular stencils, as a meshfree or unstructured-mesh code finds
// them. Each neighbour of a point p, at offset d, gives one equation d·∇f ≈ f(p + d) − f(p).
#pragma once

#include <Kokkos_Core.hpp>

struct Stencils {
  static constexpr int dimensions = 3;
  static constexpr int neighbours = 12;
  static constexpr double radius = 1e-4;
  // A linear fit is first-order accurate, and the field's second derivatives are of order one.
  static constexpr double tolerance = 20 * radius;

  Kokkos::View<Kokkos::Array<double, dimensions> *> centres;
  Kokkos::View<double ***> offsets;     // (stencil, neighbour, direction)
  Kokkos::View<double **> differences;  // (stencil, neighbour)
};

/// The stencils numbered from first up to, but without, last.
Stencils random_stencils(int first, int last);

/// Leaves each stencil's gradient in its first three differences. Returns the seconds taken.
double fit_gradients(const Stencils &stencils);

/// The largest distance of a fitted component from the exact one.
double gradient_error(const Stencils &stencils);
