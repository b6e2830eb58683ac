// Floats on one register, for the instruction set that this translation unit is compiled for. Their
// operations are correctly rounded too, so they have the same bits everywhere.
#pragma once

#include "numeric/block.hpp"
#include "numeric/trig.hpp"

namespace dpchaos::detail {

#if DPCHAOS_REGISTER_LANES > 1

class Floats {
  using Tag = hn::Repartition<float, RegisterTag>;
  using HalfTag = hn::Rebind<float, RegisterTag>;

 public:
  using Plain = Floats;
  using Constant = Floats;
  using Part = Floats;
  using Scalar = double;
  static constexpr std::size_t lanes = 2 * register_lanes;
  static constexpr std::size_t parts = 1;
  /// How many registers of doubles it stands for.
  static constexpr std::size_t slots = 2;

  Floats() = default;
  Floats(double x) : r_(hn::Set(Tag(), static_cast<float>(x))) {}

  void set_slot(std::size_t slot, const Lanes<1>& x) {
    hn::Store(hn::DemoteTo(HalfTag(), x.r.at[0]), HalfTag(),
              reinterpret_cast<float*>(&r_) + slot * register_lanes);
  }
  [[nodiscard]] Lanes<1> slot(std::size_t slot) const {
    const auto half =
        hn::Load(HalfTag(), reinterpret_cast<const float*>(&r_) + slot * register_lanes);
    return Lanes<1>(Registers<Register, 1>{{hn::PromoteTo(RegisterTag(), half)}});
  }

  friend Floats operator-(const Floats& a) { return Floats(hn::Neg(a.r_)); }
  friend Floats operator+(const Floats& a, const Floats& b) { return Floats(hn::Add(a.r_, b.r_)); }
  friend Floats operator*(const Floats& a, const Floats& b) { return Floats(hn::Mul(a.r_, b.r_)); }
  friend Floats fma(const Floats& a, const Floats& b, const Floats& c) {
    return Floats(hn::MulAdd(a.r_, b.r_, c.r_));
  }
  friend Floats fnma(const Floats& a, const Floats& b, const Floats& c) {
    return Floats(hn::NegMulAdd(a.r_, b.r_, c.r_));
  }
  friend Floats operator-(const Floats& a, const Floats& b) { return Floats(hn::Sub(a.r_, b.r_)); }
  friend Floats operator/(const Floats& a, const Floats& b) { return Floats(hn::Div(a.r_, b.r_)); }
  friend Floats fms(const Floats& a, const Floats& b, const Floats& c) {
    return Floats(hn::MulSub(a.r_, b.r_, c.r_));
  }
  friend double lane_of(const Floats& x, std::size_t lane) {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&x.r_) + lane * sizeof value, sizeof value);
    return value;
  }
  friend void set_lane(Floats& x, std::size_t lane, double to) {
    const auto value = static_cast<float>(to);
    std::memcpy(reinterpret_cast<char*>(&x.r_) + lane * sizeof value, &value, sizeof value);
  }
  friend Floats abs(const Floats& a) { return Floats(hn::Abs(a.r_)); }
  friend const Floats& plain(const Floats& a) { return a; }

 private:
  explicit Floats(hn::Vec<Tag> r) : r_(r) {}

  hn::Vec<Tag> r_;
};

#else

class Floats {
 public:
  using Plain = Floats;
  using Constant = Floats;
  using Part = Floats;
  using Scalar = double;
  static constexpr std::size_t lanes = 1;
  static constexpr std::size_t parts = 1;
  static constexpr std::size_t slots = 1;

  Floats() = default;
  Floats(double x) : r_(static_cast<float>(x)) {}

  void set_slot(std::size_t /*slot*/, double x) { r_ = static_cast<float>(x); }
  [[nodiscard]] double slot(std::size_t /*slot*/) const { return r_; }

  friend Floats operator-(const Floats& a) { return -a.r_; }
  friend Floats operator+(const Floats& a, const Floats& b) { return a.r_ + b.r_; }
  friend Floats operator*(const Floats& a, const Floats& b) { return a.r_ * b.r_; }
  friend Floats fma(const Floats& a, const Floats& b, const Floats& c) {
    return std::fma(a.r_, b.r_, c.r_);
  }
  friend Floats fnma(const Floats& a, const Floats& b, const Floats& c) {
    return std::fma(-a.r_, b.r_, c.r_);
  }
  friend Floats operator-(const Floats& a, const Floats& b) { return a.r_ - b.r_; }
  friend Floats operator/(const Floats& a, const Floats& b) { return a.r_ / b.r_; }
  friend Floats fms(const Floats& a, const Floats& b, const Floats& c) {
    return std::fma(a.r_, b.r_, -c.r_);
  }
  friend double lane_of(const Floats& x, std::size_t /*lane*/) { return x.r_; }
  friend void set_lane(Floats& x, std::size_t /*lane*/, double to) { x = to; }
  friend Floats abs(const Floats& a) { return std::fabs(a.r_); }
  friend const Floats& plain(const Floats& a) { return a; }

 private:
  float r_;
};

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
