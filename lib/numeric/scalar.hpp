// The operations that every number type offers, for a plain double: a block of one lane.
//
// Each is exact or correctly rounded, so it has one possible result on any processor. lanes.hpp
// repeats them for SIMD registers, and everything else is written on top of the two.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace dpchaos::detail {

inline constexpr double pi = std::numbers::pi;
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// How a number type is made of others.
template <class Number>
struct Traits {
  using Plain = typename Number::Plain;        ///< Bare doubles on the same lanes.
  using Constant = typename Number::Constant;  ///< A parameter: it carries no tangent.
  using Part = typename Number::Part;          ///< The same kind of number on one register.
  using Scalar = typename Number::Scalar;      ///< The same kind of number on one lane.
  static constexpr std::size_t lanes = Number::lanes;
  static constexpr std::size_t parts = Number::parts;
};

template <>
struct Traits<double> {
  using Plain = double;
  using Constant = double;
  using Part = double;
  using Scalar = double;
  static constexpr std::size_t lanes = 1;
  static constexpr std::size_t parts = 1;
};

template <class Number>
using Plain = typename Traits<Number>::Plain;
template <class Number>
using Constant = typename Traits<Number>::Constant;
template <class Number>
using Part = typename Traits<Number>::Part;
template <class Number>
using Scalar = typename Traits<Number>::Scalar;
template <class Real>
using MaskOf = decltype(Real() < Real());

/// A number type, or a double that stands for it on every lane.
template <class Type, class Real>
concept Like = std::is_same_v<Type, Real> || std::is_same_v<Type, double>;

/// Calls `body` with the index of each register of a number.
template <class Number, class Body>
[[gnu::always_inline]] inline void for_each_part(const Body& body) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Traits<Number>::parts; ++i) body(i);
}

/// a b + c, a b - c and c - a b, each rounded once.
inline double fma(double a, double b, double c) {
#ifdef __wasm_relaxed_simd__  // WebAssembly has it only for vectors.
  using Two [[gnu::vector_size(16)]] = double;
  return __builtin_wasm_relaxed_madd_f64x2(Two{a, a}, Two{b, b}, Two{c, c})[0];
#else
  return std::fma(a, b, c);
#endif
}
inline double fms(double a, double b, double c) { return fma(a, b, -c); }
inline double fnma(double a, double b, double c) { return fma(-a, b, c); }
/// Where the lanes lack those (lanes.hpp), this is still a b - c with all the digits of a b, for a
/// c that is near it.
template <class Real>
Real exact_fms(const Real& a, const Real& b, const Real& c) {
#if defined(__wasm__) && !defined(__wasm_relaxed_simd__)
  // Dekker's product, from factors of 26 bits.
  const auto upper_half = [](const Real& x) {
    const Real spread = 134217729.0 * x;
    return spread - (spread - x);
  };
  const Real a1 = upper_half(a), b1 = upper_half(b), a2 = a - a1, b2 = b - b1, rounded = a * b;
  return (rounded - c) + (((a1 * b1 - rounded) + a1 * b2 + a2 * b1) + a2 * b2);
#else
  return fms(a, b, c);
#endif
}

inline double abs(double x) { return std::fabs(x); }
inline double sqrt(double x) { return std::sqrt(x); }
inline double select(bool mask, double yes, double no) { return mask ? yes : no; }
inline bool any(bool mask) { return mask; }
/// Bit i is set where lane i is true.
inline std::uint64_t lane_bits(bool mask) { return mask ? 1 : 0; }

template <class Function>
void for_each_lane(std::uint64_t bits, const Function& function) {
  for (; bits != 0; bits &= bits - 1) function(static_cast<std::size_t>(std::countr_zero(bits)));
}

/// The number without its tangent or its extra digits.
inline double plain(double x) { return x; }

inline double lane_of(double x, std::size_t /*lane*/) { return x; }
inline void set_lane(double& x, std::size_t /*lane*/, double value) { x = value; }
inline double part_of(double x, std::size_t /*part*/) { return x; }
inline void set_part(double& x, std::size_t /*part*/, double value) { x = value; }

/// The inverse of lane_bits.
template <class Real>
MaskOf<Real> mask_of(std::uint64_t bits) {
  if constexpr (std::is_same_v<Real, double>) {
    return (bits & 1U) != 0;
  } else {
    return MaskOf<Real>::of_bits(bits);
  }
}

/// The number whose register i is `part(i)`.
template <class Whole, class Function>
[[gnu::always_inline]] inline Whole whole(const Function& part) {
  Whole result;
  for_each_part<Whole>([&](std::size_t i) { set_part(result, i, part(i)); });
  return result;
}

/// The top 52 bits of x, as the low bits of the mantissa of 2^52.
inline double bits_down(double x) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) >> 12U | 0x4330000000000000U);
}
/// The inverse of bits_down.
inline double bits_up(double x) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) << 12U);
}

/// Processors disagree on what their own min and max make of NaN. These return b.
template <class Real>
Real larger(const Real& a, const Real& b) {
  return select(a > b, a, b);
}
template <class Real>
Real smaller(const Real& a, const Real& b) {
  return select(a < b, a, b);
}

/// The one NaN and the one zero that results hold, so that equal results have equal bits.
inline double canonical(double x) { return std::isnan(x) ? not_a_number : x + 0.0; }

}  // namespace dpchaos::detail
