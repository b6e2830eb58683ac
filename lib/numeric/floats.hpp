// Two registers of doubles as one number, and one register of floats with as many lanes, for the
// instruction set that this translation unit is compiled for. The operations of floats are
// correctly rounded too, so they have the same bits everywhere.
#pragma once

#include <array>

#include "numeric/block.hpp"
#include "numeric/trig.hpp"

namespace dpchaos::detail {

#if DPCHAOS_REGISTER_LANES > 1

using Doubles = Lanes<2>;

class Floats {
  using Tag = hn::Repartition<float, RegisterTag>;
  using HalfTag = hn::Rebind<float, RegisterTag>;

 public:
  using Plain = Floats;
  using Constant = Floats;
  using Part = Floats;
  using Scalar = double;
  static constexpr std::size_t lanes = Doubles::lanes;
  static constexpr std::size_t parts = 1;

  Floats() = default;
  Floats(double x) : r_(hn::Set(Tag(), static_cast<float>(x))) {}
  explicit Floats(const Doubles& x)
      : r_(hn::Combine(Tag(), hn::DemoteTo(HalfTag(), x.r.at[1]),
                       hn::DemoteTo(HalfTag(), x.r.at[0]))) {}
  explicit operator Doubles() const {
    return Doubles(
        Registers<Register, 2>{{hn::PromoteTo(RegisterTag(), hn::LowerHalf(HalfTag(), r_)),
                                hn::PromoteTo(RegisterTag(), hn::UpperHalf(HalfTag(), r_))}});
  }
  friend Floats swapped(const Floats& a) { return Floats(hn::ConcatLowerUpper(Tag(), a.r_, a.r_)); }

  friend Floats operator-(const Floats& a) { return Floats(hn::Neg(a.r_)); }
  friend Floats operator+(const Floats& a, const Floats& b) { return Floats(hn::Add(a.r_, b.r_)); }
  friend Floats operator-(const Floats& a, const Floats& b) { return Floats(hn::Sub(a.r_, b.r_)); }
  friend Floats operator*(const Floats& a, const Floats& b) { return Floats(hn::Mul(a.r_, b.r_)); }
  friend Floats operator/(const Floats& a, const Floats& b) { return Floats(hn::Div(a.r_, b.r_)); }
  friend Floats fma(const Floats& a, const Floats& b, const Floats& c) {
    return Floats(fused::MulAdd(a.r_, b.r_, c.r_));
  }
  friend Floats fms(const Floats& a, const Floats& b, const Floats& c) {
    return Floats(fused::MulSub(a.r_, b.r_, c.r_));
  }
  friend Floats fnma(const Floats& a, const Floats& b, const Floats& c) {
    return Floats(fused::NegMulAdd(a.r_, b.r_, c.r_));
  }
  friend Floats sqrt(const Floats& a) { return Floats(hn::Sqrt(a.r_)); }
  friend Floats abs(const Floats& a) { return Floats(hn::Abs(a.r_)); }

  friend const Floats& plain(const Floats& a) { return a; }
  friend Floats part_of(const Floats& x, std::size_t /*part*/) { return x; }
  friend void set_part(Floats& x, std::size_t /*part*/, const Floats& to) { x = to; }
  friend double lane_of(const Floats& x, std::size_t lane) {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&x.r_) + lane * sizeof value, sizeof value);
    return value;
  }
  friend void set_lane(Floats& x, std::size_t lane, double to) {
    const auto value = static_cast<float>(to);
    std::memcpy(reinterpret_cast<char*>(&x.r_) + lane * sizeof value, &value, sizeof value);
  }

 private:
  explicit Floats(hn::Vec<Tag> r) : r_(r) {}

  hn::Vec<Tag> r_;
};

#else

template <class Element>
struct TwoLanes {
  using Plain = TwoLanes;
  using Constant = TwoLanes;
  using Part = std::conditional_t<std::is_same_v<Element, double>, double, TwoLanes>;
  using Scalar = double;
  static constexpr std::size_t lanes = 2;
  static constexpr std::size_t parts = std::is_same_v<Element, double> ? 2 : 1;

  std::array<Element, 2> at;

  TwoLanes() = default;
  TwoLanes(double first, double second)
      : at{static_cast<Element>(first), static_cast<Element>(second)} {}
  TwoLanes(double x) : TwoLanes(x, x) {}
  template <class Other>
  explicit TwoLanes(const TwoLanes<Other>& x) : TwoLanes(x.at[0], x.at[1]) {}

  using Two = const TwoLanes&;
  friend TwoLanes swapped(Two a) { return {a.at[1], a.at[0]}; }
  friend TwoLanes operator-(Two a) { return {-a.at[0], -a.at[1]}; }
  friend TwoLanes operator+(Two a, Two b) { return {a.at[0] + b.at[0], a.at[1] + b.at[1]}; }
  friend TwoLanes operator-(Two a, Two b) { return {a.at[0] - b.at[0], a.at[1] - b.at[1]}; }
  friend TwoLanes operator*(Two a, Two b) { return {a.at[0] * b.at[0], a.at[1] * b.at[1]}; }
  friend TwoLanes operator/(Two a, Two b) { return {a.at[0] / b.at[0], a.at[1] / b.at[1]}; }
  friend TwoLanes fma(Two a, Two b, Two c) {
    return {std::fma(a.at[0], b.at[0], c.at[0]), std::fma(a.at[1], b.at[1], c.at[1])};
  }
  friend TwoLanes fms(Two a, Two b, Two c) { return fma(a, b, -c); }
  friend TwoLanes fnma(Two a, Two b, Two c) { return fma(-a, b, c); }
  friend TwoLanes sqrt(Two a) { return {std::sqrt(a.at[0]), std::sqrt(a.at[1])}; }
  friend TwoLanes abs(Two a) { return {std::fabs(a.at[0]), std::fabs(a.at[1])}; }

  friend Two plain(Two a) { return a; }
  friend double lane_of(Two x, std::size_t lane) { return x.at[lane]; }
  friend void set_lane(TwoLanes& x, std::size_t lane, double to) {
    x.at[lane] = static_cast<Element>(to);
  }
  friend Part part_of(Two x, std::size_t part) {
    if constexpr (parts == 2) {
      return x.at[part];
    } else {
      return x;
    }
  }
  friend void set_part(TwoLanes& x, std::size_t part, const Part& to) {
    if constexpr (parts == 2) {
      x.at[part] = to;
    } else {
      x = to;
    }
  }
};

using Doubles = TwoLanes<double>;
using Floats = TwoLanes<float>;

#endif

/// Within 4e-6 for |x| <= 100, and exactly odd and even.
inline SinCos<Floats> sin_cos(const Floats& x) {
  // The angle less whole turns is halved, so that one short series serves without any cases.
  const Floats turns = fma(x, 0.5 / pi, 0x1.8p23) - 0x1.8p23;
  const Floats half = fnma(turns, pi, 0.5 * x);
  const Floats z = half * half;
  const Floats sin =
      half * horner(z, 1.0, -0.166666609, 0.00833309726, -0.000198117125, 2.61014662e-06);
  const Floats cos = horner(z, 1.0, -0.499999367, 0.0416640879, -0.00138565762, 2.32075201e-05);
  const Floats twice = sin + sin;
  return {twice * cos, fnma(twice, sin, 1.0)};
}

}  // namespace dpchaos::detail
