// Floats on one register, for the instruction set that this translation unit is compiled for. Their
// operations are correctly rounded too, so they have the same bits everywhere.
#pragma once

#include "numeric/block.hpp"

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
  friend Floats abs(const Floats& a) { return std::fabs(a.r_); }
  friend const Floats& plain(const Floats& a) { return a; }

 private:
  float r_;
};

#endif

}  // namespace dpchaos::detail
