#pragma once

#include <array>
#include <utility>

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// The derivatives of one number in several directions: a vector, with the operations that dual
/// numbers need.
template <class Real, std::size_t Count>
struct Tangents {
  std::array<Real, Count> along;

  Tangents() = default;
  explicit Tangents(double x) { along.fill(x); }

  /// The vector whose component i is `component(i)`.
  template <class Function>
  [[gnu::always_inline]] static Tangents from(const Function& component) {
    Tangents result;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i) result.along[i] = component(i);
    return result;
  }

  Real& operator[](std::size_t i) { return along[i]; }
  const Real& operator[](std::size_t i) const { return along[i]; }

  friend Tangents operator-(const Tangents& a) {
    return from([&](std::size_t i) { return -a[i]; });
  }
  friend Tangents operator+(const Tangents& a, const Tangents& b) {
    return from([&](std::size_t i) { return a[i] + b[i]; });
  }
  friend Tangents operator-(const Tangents& a, const Tangents& b) {
    return from([&](std::size_t i) { return a[i] - b[i]; });
  }
  friend Tangents operator*(const Real& k, const Tangents& b) {
    return from([&](std::size_t i) { return k * b[i]; });
  }
  friend Tangents fma(const Real& k, const Tangents& b, const Tangents& c) {
    return from([&](std::size_t i) { return fma(k, b[i], c[i]); });
  }
  friend Tangents fms(const Real& k, const Tangents& b, const Tangents& c) {
    return from([&](std::size_t i) { return fms(k, b[i], c[i]); });
  }
  friend Tangents fnma(const Real& k, const Tangents& b, const Tangents& c) {
    return from([&](std::size_t i) { return fnma(k, b[i], c[i]); });
  }
};

}  // namespace dpchaos::detail
