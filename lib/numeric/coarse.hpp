// For each kind of number on one register, a cheaper one with about half its digits.
#pragma once

#include "numeric/dual.hpp"
#include "numeric/floats.hpp"
#include "numeric/multi_double.hpp"

namespace dpchaos::detail {

/// A coarse number has a slot for each of several registers of the fine one.
template <class Fine>
struct Coarse {
  using Number = Floats;
  static constexpr std::size_t slots = Floats::slots;
  static constexpr double rounding = 0x1p-24;

  static void store(Number& to, std::size_t slot, const Fine& x) { to.set_slot(slot, x); }
  static Fine load(const Number& from, std::size_t slot) { return from.slot(slot); }
};

template <class Real, std::size_t Count>
struct Coarse<Dual<Real, Count>> : Coarse<Real> {
  using Number = Dual<Floats, Count>;

  static void store(Number& to, std::size_t slot, const Dual<Real, Count>& x) {
    to.value.set_slot(slot, x.value);
    for (std::size_t k = 0; k < Count; ++k) to.along(k).set_slot(slot, x.along(k));
  }
  static Dual<Real, Count> load(const Number& from, std::size_t slot) {
    Dual<Real, Count> x;
    x.value = from.value.slot(slot);
    for (std::size_t k = 0; k < Count; ++k) x.along(k) = from.along(k).slot(slot);
    return x;
  }
};

/// In the place of a coarse number, where there is to be none.
template <class Same>
struct Unchanged {
  using Number = Same;
  static constexpr std::size_t slots = 1;

  static void store(Number& to, std::size_t /*slot*/, const Same& x) { to = x; }
  static Same load(const Number& from, std::size_t /*slot*/) { return from; }
};

template <class Real, std::size_t N>
struct Coarse<MultiDouble<Real, N>> {
  using Number = Halved<MultiDouble<Real, N>>;
  static constexpr std::size_t slots = 1;
  static constexpr double rounding = rounding_of(limb_count<Number>);

  static void store(Number& to, std::size_t /*slot*/, const MultiDouble<Real, N>& x) {
    to = rounded_to<Number>(x);
  }
  static MultiDouble<Real, N> load(const Number& from, std::size_t /*slot*/) {
    return MultiDouble<Real, N>(from);
  }
};

}  // namespace dpchaos::detail
