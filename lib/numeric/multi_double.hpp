// Numbers of about 32, 47 or 62 digits, as the unevaluated sum of two, three or four doubles.
//
// Errors are small beside the operands, not beside the result. That suits an integrator, whose
// operands are themselves no more exact, and it needs no branches, so that lanes stay in step.
#pragma once

#include <algorithm>
#include <array>

#include "numeric/trig.hpp"

namespace dpchaos::detail {

inline constexpr std::size_t most_limbs = 4;

/// The relative rounding error of arithmetic with so many doubles in a number.
constexpr double rounding_of(std::size_t limbs) {
  return std::array{0x1p-53, 0x1p-104, 0x1p-155, 0x1p-205}[limbs - 1];
}

template <class Real, std::size_t N>
struct MultiDouble {
  using Plain = Real;
  using Constant = MultiDouble;
  using Part = MultiDouble<detail::Part<Real>, N>;
  using Scalar = MultiDouble<double, N>;
  static constexpr std::size_t lanes = Traits<Real>::lanes;
  static constexpr std::size_t parts = Traits<Real>::parts;

  std::array<Real, N> limbs;  ///< Each is about the rounding error of the one before.

  MultiDouble() = default;
  MultiDouble(const Like<Real> auto& x) : MultiDouble(std::array{x}) {}
  /// Drops the limbs that do not fit, or fills up with zeros.
  template <Like<Real> Other, std::size_t M>
  explicit MultiDouble(const std::array<Other, M>& given) {
    each_limb([&](auto i) {
      if constexpr (i < M) {
        limbs[i] = given[i];
      } else {
        limbs[i] = 0.0;
      }
    });
  }
  template <Like<Real> Other, std::size_t M>
  explicit MultiDouble(const MultiDouble<Other, M>& x) : MultiDouble(x.limbs) {}

  friend MultiDouble operator-(MultiDouble a) {
    each_limb([&](auto i) { a.limbs[i] = -a.limbs[i]; });
    return a;
  }
  friend MultiDouble operator+(const MultiDouble& a, const MultiDouble& b) {
    return compute([&] {
      MultiDouble sum = a;
      each_limb([&](auto i) { sum.template add<i>(b.limbs[i]); });
      return sum.renormalised();
    });
  }
  friend MultiDouble operator-(const MultiDouble& a, const MultiDouble& b) { return a + -b; }
  friend MultiDouble operator*(const MultiDouble& a, const MultiDouble& b) {
    return product(a.limbs, b);
  }
  friend MultiDouble operator*(const Like<Real> auto& k, const MultiDouble& b) {
    return product(std::array{Real(k)}, b);
  }
  /// By long division.
  friend MultiDouble operator/(MultiDouble rest, const MultiDouble& b) {
    MultiDouble quotient;
    for (std::size_t i = 0; i < N; ++i) {
      quotient.limbs[i] = plain(rest) / plain(b);
      // The rest has cancelled, so its leading limb may need a second pass to be right.
      if (i + 1 < N) rest = fma(-quotient.limbs[i], b, rest).renormalised();
    }
    return quotient.renormalised();
  }
  friend MultiDouble fma(const MultiDouble& a, const MultiDouble& b, const MultiDouble& c) {
    return plus_product(c, a.limbs, b);
  }
  friend MultiDouble fms(const MultiDouble& a, const MultiDouble& b, const MultiDouble& c) {
    return fma(a, b, -c);
  }
  friend MultiDouble fnma(const MultiDouble& a, const MultiDouble& b, const MultiDouble& c) {
    return plus_product<true, true>(c, a.limbs, b);
  }
  /// These three are for all but the last term of a long sum, and leave the limbs overlapping.
  friend MultiDouble summing_fma(const MultiDouble& a, const MultiDouble& b, const MultiDouble& c) {
    return plus_product<false>(c, a.limbs, b);
  }
  friend MultiDouble summing_fnma(const MultiDouble& a, const MultiDouble& b,
                                  const MultiDouble& c) {
    return plus_product<false, true>(c, a.limbs, b);
  }
  friend MultiDouble summing_fma(const Real& k, const MultiDouble& b, const MultiDouble& c) {
    return plus_product<false>(c, std::array{k}, b);
  }
  friend MultiDouble fma(const Like<Real> auto& k, const MultiDouble& b, const MultiDouble& c) {
    return plus_product(c, std::array{Real(k)}, b);
  }

  /// Each round of Newton's method adds a limb.
  friend MultiDouble sqrt(const MultiDouble& x) {
    MultiDouble root = sqrt(plain(x));
    const Real half_inverse = 0.5 / (plain(root) + 1e-300);
    for (std::size_t i = 1; i < N; ++i) root = fma(half_inverse, fnma(root, root, x), root);
    return root;
  }
  friend MultiDouble select(const auto& mask, MultiDouble yes, const MultiDouble& no) {
    each_limb([&](auto i) { yes.limbs[i] = select(mask, yes.limbs[i], no.limbs[i]); });
    return yes;
  }

  friend MultiDouble subtract_turns(const MultiDouble& angle, const Real& turns) {
    constexpr std::array rest{pi_rest, -0x1.f1976b7ed8fbcp-109, 0x1.4cf98e804177dp-163,
                              0x1.31d89cd9128a5p-217};
    const Real minus_twice = -2.0 * turns;
    return fma(minus_twice, MultiDouble(rest), angle + minus_twice * MultiDouble(pi));
  }

  friend const Real& plain(const MultiDouble& x) { return x.limbs[0]; }
  friend Scalar lane_of(const MultiDouble& x, std::size_t lane) {
    Scalar result;
    each_limb([&](auto i) { result.limbs[i] = lane_of(x.limbs[i], lane); });
    return result;
  }
  friend void set_lane(MultiDouble& x, std::size_t lane, const Scalar& to) {
    each_limb([&](auto i) { set_lane(x.limbs[i], lane, to.limbs[i]); });
  }
  friend Part part_of(const MultiDouble& x, std::size_t part) {
    Part result;
    each_limb([&](auto i) { result.limbs[i] = part_of(x.limbs[i], part); });
    return result;
  }
  friend void set_part(MultiDouble& x, std::size_t part, const Part& to) {
    each_limb([&](auto i) { set_part(x.limbs[i], part, to.limbs[i]); });
  }

 private:
  /// From the smallest up, with each index as a constant.
  template <std::size_t Count = N, class Body>
  [[gnu::always_inline]] static void each_limb(const Body& body) {
    [&]<std::size_t... i>(std::index_sequence<i...>) __attribute__((always_inline)) {
      (body(std::integral_constant<std::size_t, Count - 1 - i>()), ...);
    }
    (std::make_index_sequence<Count>());
  }

  /// Beyond two limbs an operation is so long that inlining it gains nothing, and takes minutes.
  template <class Body>
  static MultiDouble compute(const Body& body) {
    if constexpr (N == 2) {
      return body();
    } else {
      return apart(body);
    }
  }
  template <class Body>
  [[gnu::noinline, gnu::flatten]] static MultiDouble apart(const Body& body) {
    return body();
  }

  /// Adds to `sum`, and returns the rounding error of that exactly (Knuth's two-sum).
  template <bool Subtract = false>
  static Real add_exactly(Real& sum, const Real& x) {
    const Real before = sum;
    sum = Subtract ? before - x : before + x;
    const Real from_x = sum - before;
    const Real of_before = before - (sum - from_x);
    return Subtract ? of_before - (x + from_x) : of_before + (x - from_x);
  }

  /// Adds a number that has the size of limb K. Each rounding error goes on to the next limb.
  template <std::size_t K, bool Subtract = false>
  void add(const Real& x) {
    if constexpr (K + 1 == N) {
      limbs[K] = Subtract ? limbs[K] - x : limbs[K] + x;
    } else {
      add<K + 1>(add_exactly<Subtract>(limbs[K], x));
    }
  }

  template <bool Renormalise = true, bool Subtract = false, std::size_t M>
  static MultiDouble plus_product(const MultiDouble& c, const std::array<Real, M>& a,
                                  const MultiDouble& b) {
    return compute([&] {
      MultiDouble sum = c;
      each_limb([&](auto k) {
        each_limb<std::min(M, k + 1)>([&](auto i) {
          const Real& factor = b.limbs[k - i];
          if constexpr (k + 1 == N) {
            sum.limbs[k] =
                Subtract ? fnma(a[i], factor, sum.limbs[k]) : fma(a[i], factor, sum.limbs[k]);
          } else if constexpr (k + 2 == N) {
            // Two-sum, with the product's own rounding error taken up in one of its differences.
            const Real before = sum.limbs[k];
            sum.limbs[k] = Subtract ? before - a[i] * factor : before + a[i] * factor;
            const Real taken = sum.limbs[k] - before;
            const Real left = exact_fms(a[i], factor, Subtract ? -taken : taken);
            const Real of_before = before - (sum.limbs[k] - taken);
            sum.limbs[k + 1] = sum.limbs[k + 1] + (Subtract ? of_before - left : of_before + left);
          } else {
            const Real rounded = a[i] * factor;
            sum.template add<k + 1, Subtract>(exact_fms(a[i], factor, rounded));
            sum.template add<k, Subtract>(rounded);
          }
        });
      });
      // With more limbs, the overlap would pile up in the last one, which is rounded.
      return Renormalise || N > 2 ? sum.renormalised() : sum;
    });
  }

  template <std::size_t M>
  static MultiDouble product(const std::array<Real, M>& a, const MultiDouble& b) {
    if constexpr (N == 2) {
      const Real first = a[0] * b.limbs[0];
      Real rest = fma(a[0], b.limbs[1], exact_fms(a[0], b.limbs[0], first));
      if constexpr (M == 2) rest = fma(a[1], b.limbs[0], rest);
      return MultiDouble(std::array{first, rest}).renormalised();
    } else {
      return plus_product(0.0, a, b);
    }
  }

  [[nodiscard]] MultiDouble renormalised() const {
    MultiDouble x = *this;
    if constexpr (N ==
                  2) {  // Where this shorter form is not exact, its error is too small to count.
      x.limbs[0] = limbs[0] + limbs[1];
      x.limbs[1] = limbs[1] - (x.limbs[0] - limbs[0]);
    } else {
      each_limb<N - 1>([&](auto i) { x.limbs[i + 1] = add_exactly(x.limbs[i], x.limbs[i + 1]); });
    }
    return x;
  }
};

template <class Factor, class Number>
Number summing_fma(const Factor& a, const Number& b, const Number& c) {
  return fma(a, b, c);
}
template <class Number>
Number summing_fnma(const Number& a, const Number& b, const Number& c) {
  return fnma(a, b, c);
}

template <class Real>
using DoubleDouble = MultiDouble<Real, 2>;

/// How many doubles make up the value of a number.
template <class Number>
inline constexpr std::size_t limb_count = 1;
template <class Real, std::size_t N>
inline constexpr std::size_t limb_count<MultiDouble<Real, N>> = N;

template <class Number>
inline constexpr bool is_precise = limb_count<Number> > 1;

/// The type with one limb less than a precise one.
template <class Number>
using Shorter = std::conditional_t<limb_count<Number> == 2, Plain<Number>,
                                   MultiDouble<Plain<Number>, limb_count<Number> - 1>>;

/// The type with about half the digits of a precise one.
template <class Number>
using Halved =
    std::conditional_t<limb_count<Number> <= 2, Plain<Number>, DoubleDouble<Plain<Number>>>;

/// A precise number, rounded to another type on the same lanes.
template <class To, class Real, std::size_t N>
To rounded_to(const MultiDouble<Real, N>& x) {
  if constexpr (is_precise<To>) {
    return To(x);
  } else {
    return plain(x);
  }
}

/// The same, or the number itself if it has that type.
template <class To, class Number>
decltype(auto) as(const Number& x) {
  if constexpr (std::is_same_v<To, Number>) {
    return x;
  } else {
    return rounded_to<To>(x);
  }
}

/// The series of sin(r) / r and cos(r) in z = r^2, for |r| <= pi/4. Their terms from `first` on are
/// summed with N limbs, down to where they are small enough for one limb less.
template <std::size_t N, std::size_t Whole, class Real>
auto sin_cos_series(const MultiDouble<Real, Whole>& whole_z, std::size_t first) {
  using Number = std::conditional_t<N == 1, Real, MultiDouble<Real, N>>;
  // From term ends[i] on, the sum is below the rounding error of i + 1 limbs.
  static constexpr std::array<std::size_t, most_limbs> ends{9, 15, 20, 25};
  static const auto inverse_factorials = [] {
    std::array<MultiDouble<double, Whole>, 2 * ends[Whole - 1]> all{1.0};
    for (std::size_t n = 1; n < all.size(); ++n) all[n] = all[n - 1] / static_cast<double>(n);
    return all;
  }();
  constexpr std::size_t end = ends[Whole - N];
  SinCos<Number> sum{0.0, 0.0};
  if constexpr (N > 1) {
    const auto [sin, cos] = sin_cos_series<N - 1>(whole_z, end);
    sum = {Number(sin), Number(cos)};
  }
  const Number minus_z = -rounded_to<Number>(whole_z);
  for (std::size_t k = end; k-- > first;) {
    sum = {summing_fma(minus_z, sum.sin, rounded_to<Number>(inverse_factorials[2 * k + 1])),
           summing_fma(minus_z, sum.cos, rounded_to<Number>(inverse_factorials[2 * k]))};
  }
  return sum;
}

/// Exactly odd and even.
template <bool Wrapped = false, class Real, std::size_t N>
[[gnu::noinline, gnu::flatten]] SinCos<MultiDouble<Real, N>> sin_cos(
    const MultiDouble<Real, N>& x) {
  using Number = MultiDouble<Real, N>;
  const Real quarters = nearest_integer(plain(x), 2 / pi);
  const Number r = subtract_turns(x, 0.25 * quarters);
  const SinCos<Number> sum = sin_cos_series<N>(r * r, 0);
  return add_quarter_turns<Wrapped>(SinCos<Number>{r * sum.sin, sum.cos}, quarters);
}

/// The angle in double precision, plus the arcsine of the tiny sine of its error.
template <class Real, std::size_t N>
MultiDouble<Real, N> angle_of(const MultiDouble<Real, N>& sin,
                              const MultiDouble<Real, N>& cos_less_one) {
  using Number = MultiDouble<Real, N>;
  const Number guess(angle_of(plain(sin), plain(cos_less_one)));
  const SinCos<Number> of_guess = sin_cos<true>(guess);
  const Number error = fms(sin, of_guess.cos, fma(cos_less_one, of_guess.sin, of_guess.sin));
  if constexpr (N < 4) return guess + error;
  return guess + error + Number(plain(error) * plain(error) * plain(error) * (1.0 / 6));
}

}  // namespace dpchaos::detail
