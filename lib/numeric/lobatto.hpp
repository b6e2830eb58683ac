// A function on [0, 1], from its values at the seven nodes of Gauss and Lobatto.
#pragma once

#include <utility>

#include "numeric/polynomial.hpp"

namespace dpchaos::detail {

inline constexpr std::size_t lobatto_count = 7;
inline constexpr std::array<double, lobatto_count> lobatto_nodes{
    0, 0.08488805186071653, 0.2655756032646429, 0.5, 0.7344243967353571, 0.9151119481392835, 1};

/// The polynomial through those values, in Legendre's. Its mean is exact up to degree 11.
template <class Real>
struct LegendreSeries {
  std::array<Real, lobatto_count> terms;

  static LegendreSeries through(const std::array<Real, lobatto_count>& values) {
    LegendreSeries series;
    for (std::size_t k = 0; k < lobatto_count; ++k) {
      // Even and odd parts, about the middle value, so that a constant has no other terms at all.
      Real sum = k == 0 ? values[3] : Real(0.0);
      for (std::size_t i = 0; i < 3; ++i) {
        const Real pair = k % 2 == 0 ? (values[6 - i] - values[3]) + (values[i] - values[3])
                                     : values[6 - i] - values[i];
        sum = fma(analysis[k][i], pair, sum);
      }
      series.terms[k] = sum;
    }
    return series;
  }

  [[nodiscard]] const Real& mean() const { return terms[0]; }
  /// No value is further from the mean.
  [[nodiscard]] Real reach() const {
    Real sum = 0.0;
    for (std::size_t k = 1; k < lobatto_count; ++k) sum = sum + abs(terms[k]);
    return sum;
  }
  /// No value of the polynomial times `sign` is lower.
  [[nodiscard]] Real floor(double sign) const {
    const Real bend = sign * terms[2];
    const Real slope = abs(terms[1]);
    Real least =
        select(slope < 3.0 * bend, -0.5 * bend - slope * slope / (6.0 * bend), bend - slope);
    for (std::size_t k = 3; k < lobatto_count; ++k) least = least - abs(terms[k]);
    return fma(sign, terms[0], least);
  }
  /// If this is positive, the slope keeps its sign and is at least twice as large.
  [[nodiscard]] Real least_slope() const {
    Real least = abs(terms[1]);
    for (std::size_t k = 2; k < lobatto_count; ++k)
      least = fnma(0.5 * static_cast<double>(k * (k + 1)), abs(terms[k]), least);
    return least;
  }
  /// About ten times the error for a smooth function, and about the error for one with a kink.
  [[nodiscard]] Real tail() const { return fma(0.2, abs(terms[5]), abs(terms[6])); }

  [[nodiscard]] Polynomial on_lane(std::size_t lane) const {
    Polynomial found{lobatto_count - 1, {}};
    for (std::size_t k = 0; k < lobatto_count; ++k) {
      for (std::size_t j = 0; j <= k; ++j)
        found.terms[j] = fma(powers[k][j], lane_of(terms[k], lane), found.terms[j]);
    }
    return found;
  }

 private:
  /// The terms of each of Legendre's polynomials on [0, 1].
  static constexpr double powers[7][7]{{1},
                                       {-1, 2},
                                       {1, -6, 6},
                                       {-1, 12, -30, 20},
                                       {1, -20, 90, -140, 70},
                                       {-1, 30, -210, 560, -630, 252},
                                       {1, -42, 420, -1680, 3150, -2772, 924}};
  /// The weight of node 6 - i in each term.
  static constexpr auto analysis = [] {
    constexpr double weights[3]{1.0 / 42, 0.13841302368078298, 0.21587269060493131};
    std::array<std::array<double, 3>, lobatto_count> all{};
    for (std::size_t i = 0; i < 3; ++i) {
      const double x = 1 - 2 * lobatto_nodes[i];
      double value = 1, before = 0;
      for (std::size_t k = 0; k < lobatto_count; ++k) {
        const auto n = static_cast<double>(k);
        all[k][i] = weights[i] * value * (k == 6 ? 6 : 2 * n + 1);
        before = std::exchange(value, ((2 * n + 1) * x * value - n * before) / (n + 1));
      }
    }
    return all;
  }();
};

}  // namespace dpchaos::detail
