// Where polynomials first leave their intervals, on all lanes at once.
#pragma once

#include <array>

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// A polynomial without its constant term, and how far it may fall and rise.
template <class Real, std::size_t Capacity>
struct Fenced {
  Real terms[Capacity];  ///< From index 1 on.
  Real below, above;
};

template <class Real>
struct Exit {
  Real x;      ///< No polynomial leaves before it.
  Real which;  ///< The one that leaves there: 0 or 1.
  Real side;   ///< 1 or -1, or 0 if none does.
};

/// Over so small a share of the range, a polynomial's bend is below the rounding of its values.
inline constexpr double finest_share = 0x1p-26;

/// Searches from 0 to `end`, or less far if that takes long. Each move is as long as the bound on
/// the curvature shows to be safe, so no exit is missed, and the moves converge as Newton's do.
template <class Real, std::size_t Capacity>
Exit<Real> first_exit(const std::array<Fenced<Real, Capacity>, 2>& both, std::size_t degree,
                      const Real& end) {
  std::array<Real, 2> per_bend, change{0.0, 0.0}, slope;
  for (std::size_t i = 0; i < 2; ++i) {
    const Real* terms = both[i].terms;
    Real bend = 0.0;
    for (std::size_t k = degree; k >= 2; --k)
      bend = fma(bend, end, static_cast<double>(k * (k - 1)) * abs(terms[k]));
    // The second term keeps the formula for a move from cancelling.
    per_bend[i] = 1.0 / (fma(1e-3 / end, abs(terms[1]), bend) + 1e-300);
    slope[i] = terms[1];
  }
  const bool is_capped = any(both[0].above < infinity || both[1].above < infinity);
  const Real finest = finest_share * end;
  Real x = 0.0;
  for (int moves = 0; moves < 64; ++moves) {
    Real move = infinity;
    auto goes_on = x < end;
    const auto limit = [&](const Real& room, const Real& rise, const Real& scale) {
      const Real p = scale * rise;
      move = smaller(p + sqrt(fma(p, p, 2.0 * scale * larger(room, Real(0.0)))), move);
      goes_on = goes_on && room >= 0.0;
    };
#pragma GCC unroll 2
    for (std::size_t i = 0; i < 2; ++i) {
      limit(both[i].below + change[i], slope[i], per_bend[i]);
      if (is_capped) limit(both[i].above - change[i], -slope[i], per_bend[i]);
    }
    if (!any(goes_on)) break;
    x = select(goes_on, smaller(x + larger(move, finest), end), x);
    change = slope = {0.0, 0.0};
    for (std::size_t k = degree; k > 0; --k) {
#pragma GCC unroll 2
      for (std::size_t i = 0; i < 2; ++i) {
        slope[i] = fma(slope[i], x, change[i]);
        change[i] = fma(change[i], x, both[i].terms[k]);
      }
    }
    for (std::size_t i = 0; i < 2; ++i) {
      slope[i] = fma(slope[i], x, change[i]);
      change[i] = change[i] * x;
    }
  }
  Exit<Real> exit{x, 0.0, 0.0};
  for (std::size_t i = 0; i < 2; ++i) {
    const auto falls = both[i].below + change[i] < 0.0;
    const Real beyond = change[i] - select(falls, -both[i].below, both[i].above);
    const Real root = smaller(larger(x - beyond / slope[i], larger(x - finest, Real(0.0))), x);
    const auto is_first = (falls || beyond > 0.0) && root <= exit.x;
    exit = {select(is_first, root, exit.x),
            select(is_first, Real(static_cast<double>(i)), exit.which),
            select(is_first, select(falls, Real(-1.0), Real(1.0)), exit.side)};
  }
  return exit;
}

}  // namespace dpchaos::detail
