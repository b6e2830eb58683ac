#pragma once

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// Closes in on a root between two places at which a function has opposite signs, by the Illinois
/// form of regula falsi. The caller evaluates the function, so it may take as long as it likes.
class Bracket {
 public:
  struct Point {
    double place, value;
  };

  Bracket(Point a, Point b) : older_(a), newer_(b) {}

  /// Where to evaluate next.
  [[nodiscard]] double next() const {
    const double share = newer_.value / (newer_.value - older_.value);
    return newer_.place + (older_.place - newer_.place) * smaller(larger(share, 0.0), 1.0);
  }

  void narrow(Point found) {
    if ((found.value < 0) == (newer_.value < 0)) {
      older_.value /= 2;
    } else {
      older_ = newer_;
    }
    newer_ = found;
  }

  /// How far the next place is from the last.
  [[nodiscard]] double move() const { return abs(next() - newer_.place); }

 private:
  Point older_, newer_;
};

}  // namespace dpchaos::detail
