// Polynomials on [0, 1] and their roots: how events are located inside a step.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

struct Polynomial {
  static constexpr std::size_t capacity = 64;
  std::size_t degree = 0;
  std::array<double, capacity> terms;  ///< terms[k] multiplies s^k; unset above the degree.

  struct Point {
    double value;
    double slope;
  };

  [[nodiscard]] Point at(double s) const {
    Point point{terms[degree], 0};
    for (std::size_t k = degree; k-- > 0;) {
      point = {fma(point.value, s, terms[k]), fma(point.slope, s, point.value)};
    }
    return point;
  }

  /// No second derivative on [0, 1] is larger in size.
  [[nodiscard]] double curvature_bound() const {
    double bound = 0;
    for (std::size_t k = 2; k <= degree; ++k) {
      bound = fma(static_cast<double>(k * (k - 1)), abs(terms[k]), bound);
    }
    return bound;
  }

  /// The terms above the degree must be 0.
  void add_square(const Polynomial& root) {
    degree = std::max(degree, 2 * root.degree);
    for (std::size_t i = 0; i <= root.degree; ++i) {
      for (std::size_t j = 0; j <= root.degree; ++j) {
        terms[i + j] = fma(root.terms[i], root.terms[j], terms[i + j]);
      }
    }
  }

  void scale(double factor) {
    for (std::size_t k = 0; k <= degree; ++k) terms[k] *= factor;
  }
};

/// The terms in s, s^2 and s^3 of the cubic that rises by so much on [0, 1], with these slopes at
/// the ends.
template <class Number>
std::array<Number, 3> hermite_cubic(const Number& rise, const Number& first, const Number& last) {
  const Number third = (first - rise) + (last - rise);
  return {first, (rise - first) - third, third};
}

/// Finds, in order, each s in [0, 1) at which a polynomial rises from <= 0 to > 0.
///
/// Intervals are halved until the curvature bound shows each to be free of roots or monotonic, so
/// a rise is found even when the polynomial falls back before s = 1.
class RiseFinder {
 public:
  /// `end_value` stands for the value at 1. Passing the value that the next step starts from means
  /// that rounding can neither hide a crossing between two steps nor count it twice.
  RiseFinder(const Polynomial& polynomial, double end_value) : polynomial_(polynomial) {
    // Dividing by s leaves the signs on (0, 1] alone, and shows which way a root at 0 is left.
    auto& [degree, terms] = polynomial_;
    const bool starts_on_zero = terms[0] == 0;
    for (; degree > 0 && terms[0] == 0; --degree) {
      for (std::size_t k = 0; k < degree; ++k) terms[k] = terms[k + 1];
    }
    rises_at_zero_ = starts_on_zero && terms[0] > 0;
    curvature_ = polynomial_.curvature_bound();
    left_ = {0, terms[0]};
    if (std::isfinite(curvature_)) right_[open_++] = {1, end_value};
  }

  std::optional<double> next() {
    if (rises_at_zero_) {
      rises_at_zero_ = false;
      return 0.0;
    }
    while (open_ > 0) {
      const Sample a = left_;
      const Sample b = right_[open_ - 1];
      const double bend = curvature_ * (b.s - a.s) * (b.s - a.s);
      const bool monotonic = abs(b.value - a.value) >= bend;
      const bool one_sided =
          larger(a.value, b.value) + bend / 8 <= 0 || smaller(a.value, b.value) - bend / 8 > 0;
      if (!monotonic && !one_sided && b.s - a.s > narrowest) {
        const double middle = (a.s + b.s) / 2;
        right_[open_++] = {middle, polynomial_.at(middle).value};
        continue;
      }
      left_ = b;
      --open_;
      if (a.value <= 0 && b.value > 0) return root_between(a, b);
    }
    return std::nullopt;
  }

 private:
  struct Sample {
    double s;
    double value;
  };
  static constexpr int depth = 26;  // There the bend is below the rounding of the values.
  static constexpr double narrowest = 1.0 / (1 << depth);

  /// Newton's method, falling back on bisection when it leaves the bracket.
  [[nodiscard]] double root_between(Sample a, Sample b) const {
    double s = a.s + (b.s - a.s) * (a.value / (a.value - b.value));
    for (int iteration = 0; iteration < 60; ++iteration) {
      const auto [value, slope] = polynomial_.at(s);
      if (value == 0) break;
      (value > 0 ? b : a).s = s;
      const double newton = s - value / slope;
      const bool inside = newton >= a.s && newton <= b.s;
      const double move = newton - s;
      s = inside ? newton : (a.s + b.s) / 2;
      // The error left by a Newton step is about curvature move^2 / slope.
      if ((inside && curvature_ * move * move <= 1e-16 * s * slope) || b.s - a.s < 1e-16) break;
    }
    return s;
  }

  Polynomial polynomial_;
  double curvature_ = 0;
  bool rises_at_zero_ = false;
  Sample left_{};
  std::array<Sample, depth + 2> right_{};
  std::size_t open_ = 0;
};

}  // namespace dpchaos::detail
