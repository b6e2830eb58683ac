// Numbers that hold a value for each arm, and cheaper ones with about half their digits.
#pragma once

#include "numeric/dual.hpp"
#include "numeric/floats.hpp"
#include "numeric/multi_double.hpp"

namespace dpchaos::detail {

/// The same kind of number, made of another plain type.
template <class Number, class Real>
struct Rebound {
  using type = Real;
};
template <class Old, std::size_t Count, class Real>
struct Rebound<Dual<Old, Count>, Real> {
  using type = Dual<Real, Count>;
};
template <class Old, std::size_t N, class Real>
struct Rebound<MultiDouble<Old, N>, Real> {
  using type = MultiDouble<Real, N>;
};

/// Two numbers of one register each, as one number.
template <class One>
using Both = typename Rebound<One, Doubles>::type;

template <class One>
Both<One> both(const One& first, const One& second) {
  Both<One> result;
  set_part(result, 0, first);
  set_part(result, 1, second);
  return result;
}

/// The two numbers change places.
template <class Number>
requires(Number::parts == 2) Number swapped(const Number& x) {
  return both(part_of(x, 1), part_of(x, 0));
}
template <std::size_t Count>
Dual<Floats, Count> swapped(Dual<Floats, Count> x) {
  x.value = swapped(x.value);
  for (std::size_t k = 0; k < Count; ++k) x.along(k) = swapped(x.along(k));
  return x;
}

/// The number with about half the digits of one that is made of `Doubles`.
template <class Fine>
using Coarse =
    std::conditional_t<is_precise<Fine>, Halved<Fine>, typename Rebound<Fine, Floats>::type>;

/// Its relative rounding error.
template <class Fine>
inline constexpr double coarse_rounding = is_precise<Fine> ? rounding_of(limb_count<Halved<Fine>>)
                                                           : 0x1p-24;

/// Between a number and its coarse type, either way.
template <class To, class From>
To converted(const From& x) {
  if constexpr (is_precise<From>) {
    return rounded_to<To>(x);
  } else if constexpr (tangent_count < From >> 0) {
    To result;
    result.value = Plain<To>(x.value);
    for (std::size_t k = 0; k < tangent_count<From>; ++k) result.along(k) = Plain<To>(x.along(k));
    return result;
  } else {
    return To(x);
  }
}

}  // namespace dpchaos::detail
