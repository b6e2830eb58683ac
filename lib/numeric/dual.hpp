// Numbers that carry derivatives. Integrating the equations on them integrates the tangent
// equations too, with no Jacobian written by hand.
#pragma once

#include "numeric/tangents.hpp"
#include "numeric/trig.hpp"

namespace dpchaos::detail {

/// A value with its derivative in each of `Count` directions. The value has the same bits as the
/// plain number would, and each derivative the same as if it were the only one.
/// With `ByParameters`, the pendulum's coefficients have derivatives too.
template <class Real, std::size_t Count = 1, bool ByParameters = false>
struct Dual {
  using Plain = Real;
  using Constant = std::conditional_t<ByParameters, Dual, Real>;
  using Part = Dual<detail::Part<Real>, Count, ByParameters>;
  using Scalar = Dual<double, Count, ByParameters>;
  using Tangent = std::conditional_t<Count == 1, Real, Tangents<Real, Count>>;
  static constexpr std::size_t lanes = Traits<Real>::lanes;
  static constexpr std::size_t parts = Traits<Real>::parts;

  Real value;
  Tangent tangent;

  /// The derivative in one direction.
  Real& along(std::size_t direction) {
    return const_cast<Real&>(std::as_const(*this).along(direction));
  }
  [[nodiscard]] const Real& along([[maybe_unused]] std::size_t direction) const {
    if constexpr (Count == 1) {
      return tangent;
    } else {
      return tangent[direction];
    }
  }

  Dual() = default;
  Dual(const Real& x, const Tangent& slope) : value(x), tangent(slope) {}
  Dual(const Like<Real> auto& x) : value(x), tangent(0.0) {}

  friend Dual operator-(const Dual& a) { return {-a.value, -a.tangent}; }
  friend Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.tangent + b.tangent};
  }
  friend Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.tangent - b.tangent};
  }
  friend Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, fma(a.value, b.tangent, b.value * a.tangent)};
  }
  friend Dual operator/(const Dual& a, const Dual& b) {
    const Real quotient = a.value / b.value;
    return {quotient, (1.0 / b.value) * fnma(quotient, b.tangent, a.tangent)};
  }
  friend Dual fma(const Dual& a, const Dual& b, const Dual& c) {
    return {fma(a.value, b.value, c.value),
            fma(a.value, b.tangent, fma(b.value, a.tangent, c.tangent))};
  }
  friend Dual fms(const Dual& a, const Dual& b, const Dual& c) {
    return {fms(a.value, b.value, c.value),
            fma(a.value, b.tangent, fms(b.value, a.tangent, c.tangent))};
  }
  friend Dual fnma(const Dual& a, const Dual& b, const Dual& c) {
    return {fnma(a.value, b.value, c.value),
            fnma(a.value, b.tangent, fnma(b.value, a.tangent, c.tangent))};
  }

  // A constant factor saves a third of the work.
  friend Dual operator*(const Like<Real> auto& k, const Dual& b) {
    return {k * b.value, k * b.tangent};
  }
  friend Dual fma(const Like<Real> auto& k, const Dual& b, const Dual& c) {
    return {fma(k, b.value, c.value), fma(k, b.tangent, c.tangent)};
  }
  friend Dual fnma(const Like<Real> auto& k, const Dual& b, const Dual& c) {
    return {fnma(k, b.value, c.value), fnma(k, b.tangent, c.tangent)};
  }

  /// At 0 the tangent is that of a sum of squares, which is 0 too.
  friend Dual sqrt(const Dual& x) {
    const Real root = sqrt(x.value);
    return {root, (0.5 / (root + 1e-30)) * x.tangent};
  }
  friend Dual select(const auto& mask, const Dual& yes, const Dual& no) {
    return {select(mask, yes.value, no.value), select(mask, yes.tangent, no.tangent)};
  }
  friend Dual subtract_turns(const Dual& angle, const Real& turns) {
    return {subtract_turns(angle.value, turns), angle.tangent};
  }

  friend const Real& plain(const Dual& x) { return x.value; }
  friend void set_lane(Dual& x, std::size_t lane, const Scalar& to) {
    set_lane(x.value, lane, to.value);
    for (std::size_t k = 0; k < Count; ++k) set_lane(x.along(k), lane, to.along(k));
  }
  friend Part part_of(const Dual& x, std::size_t part) {
    Part result;
    result.value = part_of(x.value, part);
    for (std::size_t k = 0; k < Count; ++k) result.along(k) = part_of(x.along(k), part);
    return result;
  }
  friend void set_part(Dual& x, std::size_t part, const Part& to) {
    set_part(x.value, part, to.value);
    for (std::size_t k = 0; k < Count; ++k) set_part(x.along(k), part, to.along(k));
  }
};

/// How many derivatives a number carries.
template <class Number>
inline constexpr std::size_t tangent_count = 0;
template <class Real, std::size_t Count, bool ByParameters>
inline constexpr std::size_t tangent_count<Dual<Real, Count, ByParameters>> = Count;

/// The sine and cosine of an angle, or any multiple of the two, from those of its value.
template <class Number>
SinCos<Number> with_tangent_of(const Number& angle, const SinCos<Plain<Number>>& of) {
  if constexpr (tangent_count<Number> == 0) {
    return of;
  } else {
    return {{of.sin, of.cos * angle.tangent}, {of.cos, -(of.sin * angle.tangent)}};
  }
}

template <bool Wrapped = false, class Real, std::size_t Count, bool ByParameters>
SinCos<Dual<Real, Count, ByParameters>> sin_cos(const Dual<Real, Count, ByParameters>& x) {
  return with_tangent_of(x, sin_cos<Wrapped>(x.value));
}

template <class Real, std::size_t Count>
Dual<Real, Count> angle_of(const Dual<Real, Count>& sin, const Dual<Real, Count>& cos_less_one) {
  return {angle_of(sin.value, cos_less_one.value),
          fms(cos_less_one.value + 1.0, sin.tangent, sin.value * cos_less_one.tangent)};
}

}  // namespace dpchaos::detail
