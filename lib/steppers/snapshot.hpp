// An orbit apart from any lane, so that it can go on elsewhere and with other numbers.
#pragma once

#include "model/observables.hpp"

namespace dpchaos::detail {

/// What an error bound knows of an orbit.
struct Errors {
  double unit = 0;  ///< In rad.
  /// The lower triangle of the covariance of all steps' errors, as displacements in that unit.
  std::array<double, 10> covariance{};
  double drift = 0;  ///< The plain sum of those errors.
  double lag = 0;    ///< How far that may have put the orbit ahead or behind.
  double swing = 0;  ///< The largest component that the state has had, in the same terms.

  /// With this size in each component.
  static Errors of_size(double size) { return {size, {1, 0, 1, 0, 0, 1, 0, 0, 0, 1}}; }
  [[nodiscard]] double variance() const {
    return covariance[0] + covariance[2] + covariance[5] + covariance[9];
  }
};

struct Snapshot {
  using Number = MultiDouble<double, most_limbs>;
  double time = 0;
  StateOf<Number> state{};
  std::array<double, 2> turns{};
  Number phase{};
  Errors errors{};
};

}  // namespace dpchaos::detail
