// Doubles on SIMD lanes, for the instruction set that this translation unit is compiled for.
// scalar.hpp documents the operations.
#pragma once

#include <hwy/highway.h>

#include <cstring>
#include <utility>

#include "numeric/scalar.hpp"

#define DPCHAOS_INLINE [[gnu::always_inline]] inline
// Applies an expression in `i` to each register, with no loop for the optimiser to unroll.
#define DPCHAOS_EACH(Result, expression)                                            \
  [&]<std::size_t... i>(std::index_sequence<i...>) __attribute__((always_inline)) { \
    return Result(decltype(Result::r){{(expression)...}});                          \
  }                                                                                 \
  (std::make_index_sequence<Count>())

namespace dpchaos::detail {

namespace hn = hwy::HWY_NAMESPACE;
using RegisterTag = hn::ScalableTag<double>;
using Register = hn::Vec<RegisterTag>;
inline constexpr std::size_t register_lanes = sizeof(Register) / sizeof(double);

// Highway's multiply-adds for WebAssembly are never fused. Its relaxed ones are in most browsers,
// which the page tests. Other browsers get a build in which the last bits differ.
#ifdef __wasm_relaxed_simd__
namespace fused {
template <class Vector>
DPCHAOS_INLINE Vector MulAdd(Vector a, Vector b, Vector c) {
  if constexpr (std::is_same_v<Vector, Register>) {
    return {decltype(a.raw)(wasm_f64x2_relaxed_madd(v128_t(a.raw), v128_t(b.raw), v128_t(c.raw)))};
  } else {
    return {decltype(a.raw)(wasm_f32x4_relaxed_madd(v128_t(a.raw), v128_t(b.raw), v128_t(c.raw)))};
  }
}
template <class Vector>
DPCHAOS_INLINE Vector NegMulAdd(Vector a, Vector b, Vector c) {
  if constexpr (std::is_same_v<Vector, Register>) {
    return {decltype(a.raw)(wasm_f64x2_relaxed_nmadd(v128_t(a.raw), v128_t(b.raw), v128_t(c.raw)))};
  } else {
    return {decltype(a.raw)(wasm_f32x4_relaxed_nmadd(v128_t(a.raw), v128_t(b.raw), v128_t(c.raw)))};
  }
}
template <class Vector>
DPCHAOS_INLINE Vector MulSub(Vector a, Vector b, Vector c) {
  return fused::MulAdd(a, b, hn::Neg(c));
}
}  // namespace fused
#else
namespace fused = hn;
#endif

template <class Element, std::size_t Count>
struct Registers {
  Element at[Count];
};

template <std::size_t Count>
struct Mask {
  Registers<hn::Mask<RegisterTag>, Count> r;

  DPCHAOS_INLINE explicit Mask(const decltype(r)& registers) : r(registers) {}

  DPCHAOS_INLINE static Mask of_bits(std::uint64_t bits) {
    const auto one = [bits](std::size_t i) {
      const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(bits >> (i * register_lanes))};
      return hn::LoadMaskBits(RegisterTag(), bytes);
    };
    return DPCHAOS_EACH(Mask, one(i));
  }

  DPCHAOS_INLINE friend Mask operator&&(const Mask& a, const Mask& b) {
    return DPCHAOS_EACH(Mask, hn::And(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Mask operator||(const Mask& a, const Mask& b) {
    return DPCHAOS_EACH(Mask, hn::Or(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Mask operator!(const Mask& a) {
    return DPCHAOS_EACH(Mask, hn::Not(a.r.at[i]));
  }
  DPCHAOS_INLINE friend bool any(const Mask& mask) {
    auto merged = mask.r.at[0];
    for (std::size_t i = 1; i < Count; ++i) merged = hn::Or(merged, mask.r.at[i]);
    return !hn::AllFalse(RegisterTag(), merged);
  }
  DPCHAOS_INLINE friend std::uint64_t lane_bits(const Mask& mask) {
    std::uint64_t bits = 0;
    if (!any(mask)) [[likely]] {
      return bits;
    }
    for (std::size_t i = 0; i < Count; ++i) {
      std::uint8_t bytes[8] = {};
      hn::StoreMaskBits(RegisterTag(), mask.r.at[i], bytes);
      bits |= std::uint64_t{bytes[0]} << (i * register_lanes);
    }
    return bits;
  }
};

/// `Count` registers used as one number. Their instructions interleave, which hides the latency
/// that bounds a single register.
template <std::size_t Count>
struct Lanes {
  using Plain = Lanes;
  using Constant = Lanes;
  using Part = Lanes<1>;
  using Scalar = double;
  static constexpr std::size_t lanes = Count * register_lanes;
  static constexpr std::size_t parts = Count;

  Registers<Register, Count> r;

  Lanes() = default;
  DPCHAOS_INLINE explicit Lanes(const Registers<Register, Count>& registers) : r(registers) {}
  DPCHAOS_INLINE Lanes(double x)
      : Lanes(DPCHAOS_EACH(Lanes, (static_cast<void>(i), hn::Set(RegisterTag(), x)))) {}

  DPCHAOS_INLINE friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Lanes, hn::Add(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Lanes, hn::Sub(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Lanes, hn::Mul(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes operator/(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Lanes, hn::Div(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes operator-(const Lanes& a) {
    return DPCHAOS_EACH(Lanes, hn::Neg(a.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes fma(const Lanes& a, const Lanes& b, const Lanes& c) {
    return DPCHAOS_EACH(Lanes, fused::MulAdd(a.r.at[i], b.r.at[i], c.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes fms(const Lanes& a, const Lanes& b, const Lanes& c) {
    return DPCHAOS_EACH(Lanes, fused::MulSub(a.r.at[i], b.r.at[i], c.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes fnma(const Lanes& a, const Lanes& b, const Lanes& c) {
    return DPCHAOS_EACH(Lanes, fused::NegMulAdd(a.r.at[i], b.r.at[i], c.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes abs(const Lanes& a) {
    return DPCHAOS_EACH(Lanes, hn::Abs(a.r.at[i]));
  }

  DPCHAOS_INLINE friend Lanes sqrt(const Lanes& a) {
    return DPCHAOS_EACH(Lanes, hn::Sqrt(a.r.at[i]));
  }

  DPCHAOS_INLINE friend Mask<Count> operator<(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Mask<Count>, hn::Lt(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Mask<Count> operator<=(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Mask<Count>, hn::Le(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Mask<Count> operator>(const Lanes& a, const Lanes& b) { return b < a; }
  DPCHAOS_INLINE friend Mask<Count> operator>=(const Lanes& a, const Lanes& b) { return b <= a; }
  DPCHAOS_INLINE friend Lanes select(const Mask<Count>& mask, const Lanes& yes, const Lanes& no) {
    return DPCHAOS_EACH(Lanes, hn::IfThenElse(mask.r.at[i], yes.r.at[i], no.r.at[i]));
  }

#if HWY_ARCH_X86  // There the instructions treat NaN as scalar.hpp asks.
  DPCHAOS_INLINE friend Lanes larger(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Lanes, hn::Max(a.r.at[i], b.r.at[i]));
  }
  DPCHAOS_INLINE friend Lanes smaller(const Lanes& a, const Lanes& b) {
    return DPCHAOS_EACH(Lanes, hn::Min(a.r.at[i], b.r.at[i]));
  }
#endif

  DPCHAOS_INLINE friend Lanes bits_down(const Lanes& x) {
    const auto marker = hn::Set(RegisterTag(), 0x1p52);
    return DPCHAOS_EACH(Lanes, hn::Or(as_double(hn::ShiftRight<12>(as_bits(x.r.at[i]))), marker));
  }
  DPCHAOS_INLINE friend Lanes bits_up(const Lanes& x) {
    return DPCHAOS_EACH(Lanes, as_double(hn::ShiftLeft<12>(as_bits(x.r.at[i]))));
  }

  DPCHAOS_INLINE friend const Lanes& plain(const Lanes& x) { return x; }
  DPCHAOS_INLINE friend double lane_of(const Lanes& x, std::size_t lane) {
    double value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&x.r) + lane * sizeof value, sizeof value);
    return value;
  }
  DPCHAOS_INLINE friend void set_lane(Lanes& x, std::size_t lane, double value) {
    std::memcpy(reinterpret_cast<char*>(&x.r) + lane * sizeof value, &value, sizeof value);
  }
  DPCHAOS_INLINE friend Part part_of(const Lanes& x, std::size_t part) {
    return Part(Registers<Register, 1>{{x.r.at[part]}});
  }
  DPCHAOS_INLINE friend void set_part(Lanes& x, std::size_t part, const Part& value) {
    x.r.at[part] = value.r.at[0];
  }

 private:
  using BitsTag = hn::RebindToUnsigned<RegisterTag>;
  DPCHAOS_INLINE static hn::Vec<BitsTag> as_bits(Register x) { return hn::BitCast(BitsTag(), x); }
  DPCHAOS_INLINE static Register as_double(hn::Vec<BitsTag> x) {
    return hn::BitCast(RegisterTag(), x);
  }
};

}  // namespace dpchaos::detail

#undef DPCHAOS_EACH
#undef DPCHAOS_INLINE
