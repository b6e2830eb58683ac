#include <random>

#include "numeric/exponential.hpp"
#include "numeric/polynomial.hpp"
#include "support.hpp"

namespace dpchaos::detail {
namespace {

/// The oracle is the C library in long double, which has 11 or more bits to spare.
double ulps(double value, long double exact) {
  return static_cast<double>(std::fabs(value - exact)) / std::ldexp(1.0, std::ilogb(exact) - 52);
}

template <class Check>
void for_values(double low, double high, const Check& check) {
  std::mt19937_64 bits(1);
  for (int i = 0; i < 20000; ++i)
    check(low + (high - low) * std::ldexp(static_cast<double>(bits()), -64));
}

TEST(SinCos, IsWithinTwoUlpsAndExactlyOddAndEven) {
  for (const double range : {1e-5, 4.0, 1e6}) {
    for_values(-range, range, [](double x) {
      ASSERT_LE(ulps(sin_cos(x).sin, sinl(x)), 2) << x;
      ASSERT_LE(ulps(sin_cos(x).cos, cosl(x)), 2) << x;
      ASSERT_EQ(sin_cos(-x).sin, -sin_cos(x).sin);
      ASSERT_EQ(sin_cos(-x).cos, sin_cos(x).cos);
    });
  }
  EXPECT_LE(ulps(sin_cos(pi).sin, sinl(pi)), 2);
}

TEST(SinCos, NearAKnownAngleHoldsForSmallOffsets) {
  for (const bool short_series : {false, true}) {
    for_values(-near_range(short_series), near_range(short_series), [&](double offset) {
      const double angle = 50 * offset + 0.3;
      const SinCos<double> near = sin_cos_near(sin_cos(angle), offset, short_series);
      ASSERT_NEAR(near.sin, sinl(static_cast<long double>(angle) + offset), 5e-16);
      ASSERT_NEAR(near.cos, cosl(static_cast<long double>(angle) + offset), 5e-16);
    });
  }
}

TEST(Exponential, AndLogarithmAreWithinTwoUlps) {
  for (const double range : {0.5, 700.0}) {
    for_values(-range, range, [](double x) {
      ASSERT_LE(ulps(exponential(x), expl(x)), 2) << x;
      ASSERT_LE(ulps(logarithm(std::exp(x)), logl(std::exp(x))), 2) << x;
    });
  }
}

TEST(Wrapping, LeavesPiAloneAndMovesWhatIsBeyond) {
  EXPECT_EQ(wrapped(pi), pi);
  EXPECT_EQ(wrapped(-pi), -pi);
  EXPECT_NEAR(wrapped(pi + 1e-9), -pi + 1e-9, 1e-15);
  EXPECT_NEAR(wrapped((pi - 1e-9) - (-pi + 1e-9)), -2e-9, 1e-15);
  EXPECT_NEAR(wrapped(1e6), std::atan2(std::sin(1e6), std::cos(1e6)), 1e-15);
}

TEST(RiseFinder, FindsEachRiseInOrderAndNoFall) {
  const Polynomial cubic{3, {-0.09, 0.73, -1.6, 1}};  // (s - 0.2)(s - 0.5)(s - 0.9)
  RiseFinder rises(cubic, cubic.at(1).value);
  EXPECT_NEAR(rises.next().value_or(-1), 0.2, 1e-14);
  EXPECT_NEAR(rises.next().value_or(-1), 0.9, 1e-14);
  EXPECT_FALSE(rises.next());
}

TEST(RiseFinder, TellsABumpThatBarelyCrossesFromOneThatBarelyDoesNot) {
  const auto first = [](double peak) {
    const Polynomial bump{2, {peak - 0.09, 0.6, -1}};  // peak - (s - 0.3)^2
    return RiseFinder(bump, bump.at(1).value).next();
  };
  EXPECT_NEAR(first(1e-12).value_or(-1), 0.3 - 1e-6, 1e-10);
  EXPECT_FALSE(first(-1e-12));
}

TEST(AngleOf, InvertsSineAndCosineAllAround) {
  for (double angle = 1e-300; angle < 3.1; angle = std::min(angle * 3, angle + 0.001)) {
    const long double half_sine = std::sin(angle / 2.0L);
    const double sine = std::sin(angle);
    const auto cos_less_one = static_cast<double>(-2 * half_sine * half_sine);
    EXPECT_NEAR(detail::angle_of(sine, cos_less_one), angle, 3 * 0x1p-52 * angle);
    EXPECT_EQ(detail::angle_of(-sine, cos_less_one), -detail::angle_of(sine, cos_less_one));
  }
}

}  // namespace
}  // namespace dpchaos::detail
