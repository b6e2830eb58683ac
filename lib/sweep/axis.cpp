#include "sweep/axis.hpp"

#include <fmt/format.h>

#include <fast_float/fast_float.h>
#include <algorithm>

#include "numeric/exponential.hpp"

namespace dpchaos::detail {
namespace {

/// (a u + b v) / (u + v), with the products and their sum carried to twice the precision.
double weighted_mean(double a, double u, double b, double v) {
  const double x = a * u;
  const double y = b * v;
  const double sum = x + y;
  const double y_in_sum = sum - x;
  const double lost = ((x - (sum - y_in_sum)) + (y - y_in_sum)) + (fms(a, u, x) + fms(b, v, y));
  const double quotient = sum / (u + v);
  return quotient + (fnma(quotient, u + v, sum) + lost) / (u + v);
}

/// Drops the last digits, where exp and log have rounded, so that 0.1 to 10 passes through 1.
double tidy(double value) {
  const std::string text = fmt::format("{:.13e}", value);
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

bool Axis::is_antisymmetric() const {
  return std::equal(values.begin(), values.end(), values.rbegin(),
                    [](double a, double b) { return a == -b; });
}

std::vector<double> spaced_values(Axis::Form form, double first, double second, std::size_t count) {
  if (count == 1) return {first};
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto after = static_cast<double>(count - 1 - i);
    const auto before = static_cast<double>(i);
    if (form == Axis::Form::window) {
      values[i] = first + weighted_mean(-second / 2, after, second / 2, before);
    } else if (form == Axis::Form::range || i == 0 || i == count - 1) {
      values[i] = weighted_mean(first, after, second, before);
    } else {
      values[i] =
          tidy(exponential(weighted_mean(logarithm(first), after, logarithm(second), before)));
    }
  }
  return values;
}

}  // namespace dpchaos::detail
