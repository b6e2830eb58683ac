#include "numeric/multi_double.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <numeric>
#include <random>

#include "support.hpp"

namespace dpchaos::test {
namespace {

using Big = boost::multiprecision::cpp_bin_float_100;

template <std::size_t N>
void check_arithmetic(double allowed) {
  using Number = detail::MultiDouble<double, N>;
  const auto exactly = [](const Number& x) {
    return std::accumulate(x.limbs.begin(), x.limbs.end(), Big(0));
  };
  const auto error = [&](const Number& x, const Big& truth) {
    return static_cast<double>(abs(exactly(x) - truth));
  };
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> between(-3.14, 3.14);
  const auto draw = [&] {
    Number x = 0.0;
    for (std::size_t i = 0; i < N; ++i) x = x + std::pow(1e-17, i) * between(random);
    return x;
  };
  for (int i = 0; i < 60; ++i) {
    const Number a = draw(), b = draw(), c = i % 2 == 0 ? draw() : a * b + 1e-20;
    const Big x = exactly(a), y = exactly(b), z = exactly(c);
    EXPECT_LT(error(a - b, x - y), allowed);
    EXPECT_LT(error(fnma(a, b, c), z - x * y), 5 * allowed);
    EXPECT_LT(error(a / b, x / y), allowed * std::abs(plain(a) / plain(b)));
    const auto [sine, cosine] = sin_cos(a);
    EXPECT_LT(error(sine, sin(x)), allowed);
    EXPECT_LT(error(cosine, cos(x)), allowed);
    EXPECT_LT(error(angle_of(sine, cosine - 1.0), x), 3 * allowed);
    EXPECT_EQ(exactly(sin_cos(-a).sin), -exactly(sine));
  }
  EXPECT_LT(
      error(subtract_turns(Number(1e9), 159154943.0), Big(1e9) - 2 * 159154943.0 * acos(Big(-1))),
      allowed);
}

TEST(MultiDouble, TwoLimbsKeep31Digits) { check_arithmetic<2>(1e-31); }
TEST(MultiDouble, ThreeLimbsKeep46Digits) { check_arithmetic<3>(1e-46); }
TEST(MultiDouble, FourLimbsKeep61Digits) { check_arithmetic<4>(1e-61); }

}  // namespace
}  // namespace dpchaos::test
