#include "precise_reference.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <numbers>
#include <vector>

namespace dpchaos::test {
namespace {

namespace mp = boost::multiprecision;
using Big = mp::number<mp::cpp_bin_float<228, mp::digit_base_2>, mp::et_off>;
using Series = std::vector<Big>;

/// The sum of a[j] b[n - j], from j = first.
Big cauchy(const Series& a, const Series& b, std::size_t n, std::size_t first = 0) {
  Big sum = 0;
  for (std::size_t j = first; j <= n; ++j) sum += a[j] * b[n - j];
  return sum;
}

template <class Real>
Real value_at(const Series& series, const Real& time) {
  Real sum = 0;
  for (std::size_t n = series.size(); n-- > 0;) sum = sum * time + static_cast<Real>(series[n]);
  return sum;
}

struct Angle {
  explicit Angle(const Big& at, const Big& speed)
      : value{at}, rate{speed}, sine{sin(at)}, cosine{cos(at)} {}

  void extend(const Big& acceleration) {
    const std::size_t n = value.size() - 1;
    sine.push_back(cauchy(cosine, rate, n) / (n + 1));
    cosine.push_back(-cauchy(sine, rate, n) / (n + 1));
    value.push_back(rate[n] / (n + 1));
    rate.push_back(acceleration / (n + 1));
  }

  Series value, rate, sine, cosine;
};

/// Lagrange's equations, solved for the accelerations order by order.
void expand(const Pendulum& p, Angle& one, Angle& two, std::size_t order) {
  const Big reach = p.shape == Shape::rod ? 0.5 : 1;
  const Big spin = p.shape == Shape::rod ? Big(1) / 3 : Big(1);
  const Big a = (spin * p.m1 + p.m2) * p.l1 * p.l1;
  const Big b = spin * p.m2 * p.l2 * p.l2;
  const Big c = reach * p.m2 * p.l1 * p.l2;
  Angle delta(one.value[0] - two.value[0], one.rate[0] - two.rate[0]);
  Series square1, square2, alpha1, alpha2;
  for (std::size_t n = 0; n < order; ++n) {
    square1.push_back(cauchy(one.rate, one.rate, n));
    square2.push_back(cauchy(two.rate, two.rate, n));
    const Big joint = p.damping2 * delta.rate[n];
    const Big f1 = -c * (cauchy(delta.sine, square2, n) + cauchy(delta.cosine, alpha2, n, 1)) -
                   (reach * p.m1 + p.m2) * p.l1 * p.g * one.sine[n] - p.damping1 * one.rate[n] -
                   joint;
    const Big f2 = c * (cauchy(delta.sine, square1, n) - cauchy(delta.cosine, alpha1, n, 1)) -
                   reach * p.m2 * p.l2 * p.g * two.sine[n] + joint;
    const Big mixed = c * delta.cosine[0];
    alpha1.push_back((b * f1 - mixed * f2) / (a * b - mixed * mixed));
    alpha2.push_back((a * f2 - mixed * f1) / (a * b - mixed * mixed));
    one.extend(alpha1[n]);
    two.extend(alpha2[n]);
    delta.extend(alpha1[n] - alpha2[n]);
  }
}

}  // namespace

PreciseOrbit precise_orbit(const Pendulum& pendulum, const State& start, double duration,
                           double tolerance, bool until_flip) {
  const auto order = static_cast<std::size_t>(-std::log(tolerance) / 2);
  Angle one(start.theta1, start.omega1);
  Angle two(start.theta2, start.omega2);
  double flip_time = NAN;
  for (double time = 0; time < duration && (!until_flip || std::isnan(flip_time));) {
    expand(pendulum, one, two, order);
    double step = duration - time;
    for (const std::size_t n : {order - 1, order}) {
      const auto size = static_cast<double>(abs(one.rate[n]) + abs(two.rate[n]));
      step =
          std::min(step, std::ldexp(std::floor(0x1p20 * std::pow(tolerance / size, 1.0 / n)), -20));
    }
    for (int look = 1; look <= 32 && std::isnan(flip_time); ++look) {
      const double at = step * look / 32;
      if (std::max(std::abs(value_at(one.value, at)), std::abs(value_at(two.value, at))) >
          std::numbers::pi) {
        flip_time = time + at - step / 64;
      }
    }
    one = Angle(value_at(one.value, Big(step)), value_at(one.rate, Big(step)));
    two = Angle(value_at(two.value, Big(step)), value_at(two.rate, Big(step)));
    time += step;
  }
  const auto first = [](const Series& series) { return static_cast<double>(series[0]); };
  const auto limbs = [](const Series& series) {
    std::array<double, 4> all{};
    Big rest = series[0];
    for (double& limb : all) rest -= limb = static_cast<double>(rest);
    return all;
  };
  return {{first(one.value), first(two.value), first(one.rate), first(two.rate)},
          flip_time,
          {limbs(one.value), limbs(two.value), limbs(one.rate), limbs(two.rate)}};
}

}  // namespace dpchaos::test
