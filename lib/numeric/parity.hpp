// Whether a formula is exactly even or odd, when some of its inputs change sign together.
#pragma once

#include "numeric/formula.hpp"

namespace dpchaos::detail {

struct Parity {
  bool even;
  bool odd;         ///< Zero is both.
  double constant;  ///< NaN unless the value is always this.

  Parity() = default;
  explicit Parity(double value) : even(true), odd(value == 0), constant(value) {}
  Parity(bool is_even, bool is_odd) : even(is_even), odd(is_odd), constant(not_a_number) {}
};

inline Parity apply(Operation operation, const Parity& a, const Parity& b) {
  if (!std::isnan(a.constant + b.constant)) return Parity(apply(operation, a.constant, b.constant));
  switch (operation) {
    case Operation::negate:
    case Operation::sin:
    case Operation::add:
    case Operation::subtract:
      return {a.even && b.even, a.odd && b.odd};
    case Operation::cos:
    case Operation::abs:
      return {a.even || a.odd, false};
    case Operation::multiply:
    case Operation::divide:
      return {(a.even && b.even) || (a.odd && b.odd), (a.even && b.odd) || (a.odd && b.even)};
    case Operation::power:
      if (a.odd && !a.even && is_small_whole(b.constant)) {
        const bool keeps_sign = std::fmod(b.constant, 2) != 0;
        return {!keeps_sign, keeps_sign};
      }
      [[fallthrough]];
    default:
      return {a.even && b.even, false};
  }
}

}  // namespace dpchaos::detail
