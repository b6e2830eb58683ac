// Arithmetic that a user has written, with the same bits on every processor.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "numeric/exponential.hpp"

namespace dpchaos::detail {

enum class Operation : std::uint8_t {
  constant,
  name,
  negate,
  sqrt,
  sin,
  cos,
  exp,
  log,
  abs,  // These take one value.
  add,
  subtract,
  multiply,
  divide,
  least,
  most,
  power,  // These take two.
};

/// By repeated squaring if the exponent is a small whole number, so that 10^2 is exactly 100.
inline double raised(double base, double exponent);

/// NaN outside a function's domain, or where it would have lost its digits. `b` is unused if the
/// operation takes one value.
inline double apply(Operation operation, double a, double b) {
  switch (operation) {
    case Operation::negate:
      return -a;
    case Operation::sqrt:
      return sqrt(a);
    case Operation::sin:
      return abs(a) <= 1e9 ? sin_cos(a).sin : not_a_number;
    case Operation::cos:
      return abs(a) <= 1e9 ? sin_cos(a).cos : not_a_number;
    case Operation::exp:
      return a < -708 ? 0 : a > 708 ? infinity : exponential(a);
    case Operation::log:
      return a >= 1e-307 && a <= 1e307 ? logarithm(a) : not_a_number;
    case Operation::abs:
      return abs(a);
    case Operation::least:
      return smaller(a, b);
    case Operation::most:
      return larger(a, b);
    case Operation::add:
      return a + b;
    case Operation::subtract:
      return a - b;
    case Operation::multiply:
      return a * b;
    case Operation::divide:
      return a / b;
    default:
      return raised(a, b);
  }
}

inline bool is_small_whole(double x) { return abs(x) <= 1024 && x == std::floor(x); }

inline double raised(double base, double exponent) {
  if (is_small_whole(exponent)) {
    double result = std::isnan(base) ? base : 1;
    for (auto bits = static_cast<unsigned>(abs(exponent)); bits != 0; bits >>= 1U, base *= base)
      result *= (bits & 1U) != 0 ? base : 1;
    return exponent < 0 ? 1 / result : result;
  }
  if (exponent == 0.5 || (base == 0 && exponent > 0)) return sqrt(base);
  return apply(Operation::exp, exponent * apply(Operation::log, base, 0), 0);
}

/// Steps in postfix order.
struct Formula {
  static constexpr std::size_t deepest = 32;  ///< Of brackets, signs and powers inside each other.

  struct Step {
    Operation operation;
    double constant = 0;
    std::size_t name = 0;
  };
  std::vector<Step> steps;

  [[nodiscard]] std::vector<std::size_t> names() const {
    std::vector<std::size_t> all;
    for (const Step& step : steps) {
      if (step.operation == Operation::name) all.push_back(step.name);
    }
    return all;
  }

  /// On any kind of value that has `apply` and can be made from a double.
  template <class ValueOf>
  [[nodiscard]] auto evaluate(const ValueOf& value_of) const {
    using Value = std::decay_t<decltype(value_of(std::size_t{}))>;
    // At each level, a sum, a product and a power can each be waiting for their second value. So
    // can the parts of a condition.
    std::array<Value, 3 * deepest + 8> stack;
    stack[0] = Value(not_a_number);
    std::size_t size = 0;
    for (const Step& step : steps) {
      if (step.operation <= Operation::name) {
        stack[size++] =
            step.operation == Operation::name ? value_of(step.name) : Value(step.constant);
        continue;
      }
      const Value& last = stack[size - 1];
      size -= step.operation >= Operation::add ? 1 : 0;
      stack[size - 1] = apply(step.operation, stack[size - 1], last);
    }
    return stack[0];
  }
};

}  // namespace dpchaos::detail
