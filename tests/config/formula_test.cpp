#include <gmock/gmock.h>

#include <random>

#include "config/config.hpp"
#include "support.hpp"
#include "sweep/plan.hpp"
#include "text/numbers.hpp"

namespace dpchaos::test {
namespace {

using testing::HasSubstr;

double value_of(const std::string& text) { return detail::parse_number(text, "").value; }

TEST(Formula, FollowsTheUsualOrderOfOperations) {
  EXPECT_EQ(value_of("2 + 3 * 4^2"), 50);
  EXPECT_EQ(value_of("-2^2"), -4);
  EXPECT_EQ(value_of("2^-2"), 0.25);
  EXPECT_EQ(value_of("2^3^2"), 512);
  EXPECT_EQ(value_of("2**3"), 8);
  EXPECT_EQ(value_of("12 / 3 / 2 - 1 - 1"), 0);
  EXPECT_EQ(value_of("(-2)^3"), -8);
  EXPECT_EQ(value_of("sqrt(2)"), std::numbers::sqrt2);
}

/// A formula in x and y, with its value in long double by the C library.
struct Random {
  std::string text;
  std::function<long double(long double, long double)> at;
};

Random random_formula(std::mt19937& bits, int depth) {
  using Real = long double;
  const unsigned kind = depth == 0 ? bits() % 3 : 3 + bits() % 11;
  const double constant = static_cast<double>(bits() % 2000) / 1000;
  if (kind == 0) return {"x", [](Real x, Real) { return x; }};
  if (kind == 1) return {"y", [](Real, Real y) { return y; }};
  if (kind == 2) return {fmt::format("{}", constant), [=](Real, Real) { return constant; }};
  const std::array<std::pair<const char*, Real (*)(Real, Real)>, 11> forms{
      {{"({} + {})", [](Real a, Real b) { return a + b; }},
       {"({} - {})", [](Real a, Real b) { return a - b; }},
       {"({} * {})", [](Real a, Real b) { return a * b; }},
       {"({} / (1 + {}^2))", [](Real a, Real b) { return a / (1 + b * b); }},
       {"((1 + {}^2) ^ sin({}))", [](Real a, Real b) { return std::pow(1 + a * a, std::sin(b)); }},
       {"(-{})", [](Real a, Real) { return -a; }},
       {"sin({})", [](Real a, Real) { return std::sin(a); }},
       {"cos(pi * {})", [](Real a, Real) { return std::cos(pi * a); }},
       {"exp(-{}^2)", [](Real a, Real) { return std::exp(-a * a); }},
       {"log(1 + {}^2)", [](Real a, Real) { return std::log(1 + a * a); }},
       {"sqrt(1 + {}^2)", [](Real a, Real) { return std::sqrt(1 + a * a); }}}};
  const Random a = random_formula(bits, depth - 1);
  const Random b = random_formula(bits, depth - 1);
  const auto form = forms[kind - 3];
  return {fmt::format(fmt::runtime(form.first), a.text, b.text),
          [=](Real x, Real y) { return form.second(a.at(x, y), b.at(x, y)); }};
}

std::string with_numbers(const std::string& formula, double x, double y) {
  std::string text;
  for (std::size_t i = 0; i < formula.size(); ++i) {
    const bool is_name = formula[i] == 'y' || (formula[i] == 'x' && formula[i + 1] != 'p');
    text += is_name ? fmt::format("({})", formula[i] == 'x' ? x : y) : formula.substr(i, 1);
  }
  return text;
}

// The axes are symmetric, so any formula that is wrongly taken for odd gives wrong copies.
TEST(Formula, ASweepHasTheBitsOfItsStartsWrittenOut) {
  std::mt19937 bits(1);
  int mirrored = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const Random angle = random_formula(bits, 1 + trial % 3);
    const Random mass = random_formula(bits, trial % 2);
    const std::string measure = "measure: {trajectory: {times: [0, 0.5]}}\n";
    const std::string sweep = fmt::format(
        "sweep: {{x: [-1.25, -0.5, 0.5, 1.25], y: [-0.75, 0, 0.75]}}\npendulum: {{m2: 1 + "
        "({})^2}}\n"
        "start: {{theta1: {}, theta2: theta1 / 2, omega1: x, omega2: y}}\n{}",
        mass.text, angle.text, measure);
    std::string cases = "cases:\n";
    std::vector<long double> exact;
    for (const double y : {-0.75, 0.0, 0.75}) {
      for (const double x : {-1.25, -0.5, 0.5, 1.25}) {
        const double theta1 = value_of(with_numbers(angle.text, x, y));
        EXPECT_NEAR(theta1, static_cast<double>(angle.at(x, y)), 1e-13) << angle.text;
        cases += fmt::format(
            "  c{}: {{theta1: {} rad, theta2: {} rad, omega1: {}, omega2: {}, m2: {}}}\n",
            cases.size(), theta1, theta1 / 2, x, y,
            value_of(with_numbers("1 + (" + mass.text + ")^2", x, y)));
      }
    }
    ASSERT_TRUE(same_bits(compute(sweep), compute(cases + measure))) << sweep;
    mirrored += detail::Plan(detail::parse_config(sweep, "").run).reversed().empty() ? 0 : 1;
  }
  EXPECT_GT(mirrored, 10);
  EXPECT_LT(mirrored, 140);
}

TEST(Formula, CasesEnsemblesAndTheResolvedConfigKeepIt) {
  const std::string yaml =
      "pendulum: {m1: 2 - m2}\nstart: {theta1: 1, theta2: theta1}\ncases: {same: , opposite: "
      "{theta2: -theta1}, fixed: {theta2: 2}}\n"
      "ensemble: {count: 3, spread: {theta1: 0.1, m2: 5%}}\nmeasure: {trajectory: {times: [0, 1]}}";
  const Values v = compute(yaml);
  for (std::size_t i = 0; i < 9; ++i) {
    EXPECT_NE(v["drawn_m2"][i], 1);
    EXPECT_EQ(v["drawn_m1"][i], 2 - v["drawn_m2"][i]);
    EXPECT_EQ(v["theta2"][2 * i], i < 3 ? v["theta1"][2 * i] : i < 6 ? -v["theta1"][2 * i] : 2);
  }
  EXPECT_TRUE(same_bits(v, compute(detail::resolved_yaml(detail::parse_config(yaml, "").run))));
}

TEST(Formula, IsRefusedWithThePlaceAndTheCause) {
  const std::string nested = std::string(33, '(') + "1" + std::string(33, ')');
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {"start: {theta1: theta2, theta2: 2 * theta1}",
            "start.theta1 depends on itself: theta1 uses theta2 uses theta1"},
           {"start: {theta1: theta2}\ncases: {a: {theta2: theta1}}",
            "cases.a.theta2 depends on itself"},
           {"sweep: {amplitude: [1, 2]}\nstart: {theta1: amplitdue}", "did you mean amplitude?"},
           {"sweep: {thetaa1: [1, 2]}", "did you mean theta1?"},
           {"sweep: {m2: [0.5, 1, 2.5]}\npendulum: {m1: 2 - m2}",
            "a.yaml:2:16: pendulum.m1 must be above 0, got -0.5 where m2 = 2.5"},
           {"sweep: {x: {from: -1, to: 1, count: 100001}}\nstart: {theta1: 1 / x}", "where x = 0"},
           {"sweep: {x: {from: 0, to: 1, count: 9999}, y: {from: 0, to: 1, count: 9999}}\nstart: "
            "{omega1: sqrt((x - 0.5)^2 + (y - 0.5)^2 - 1e-9)}",
            "where x = 0.5 and y = 0.5"},
           {"pendulum: {m1: 1.1 - m2}\nensemble: {count: 2, spread: {m2: 10%}}",
            "within the spread"},
           {"sweep: {x: [1]}\nstart: {theta1: 2 x}", "needs a * between two factors"},
           {"sweep: {theta1: [1], x: [1]}\nstart: {theta1: x}", "is also swept"},
           {"sweep: {flip_time: [1]}\nstart: {theta1: flip_time}", "is also a name in the result"},
           {"sweep: {x: [1]}\nstart: {theta1: x deg}", "or multiply by 1 deg"},
           {"sweep: {x: {width: 1, count: 3}}\nstart: {theta1: x}", "sweep.x.center is required"},
           {"start: {theta1: tan(1)}", "has the unknown function"},
           {"start: {theta1: " + nested + "}", "is nested more than 32 deep"}}) {
    EXPECT_THAT(refusal(yaml + "\nduration: 1\nmeasure: flip"), HasSubstr(message));
  }
  EXPECT_EQ(value_of(nested.substr(1, 65)), 1);
}

TEST(Formula, ATwinThatWouldBreakOneIsRefused) {
  const std::string yaml =
      "pendulum: {m1: 2 - m2}\nstart: {theta1: 1}\nduration: 1\nmeasure: {divergence: {perturb: ";
  EXPECT_THAT(refusal(yaml + "{m2: 1%}}}"), HasSubstr("does not change m1"));
  EXPECT_NO_THROW(detail::parse_config(yaml + "{m2: 1%, m1: 0}}}", ""));
}

TEST(Formula, OnlyALikelySurpriseGetsAWarning) {
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {"sweep: {a: {from: 0, to: 1, count: 9}}\npendulum: {m2: 0.1 + a - a^2}\nmeasure: flip",
            ""},
           {"sweep: {a: [10, 120]}\nstart: {theta1: a * 1 deg}\nmeasure: flip", ""},
           {"sweep: {a: [10, 120]}\nstart: {theta1: a / 100}\nmeasure: flip", ""},

           {"pendulum: {m1: 2 - m2}\nstart: {theta1: 1}\nmeasure: {divergence: {perturb: {m1: "
            "-0.1, m2: 0.1}}}",
            ""},
           {"sweep: {theta1: [0, 1]}\nensemble: {count: 2, spread: {theta1: 1%}}\nmeasure: flip",
            "spreads nothing where"},
           {"pendulum: {shape: rigid, com1: 0.5, inertia1: 0.1, com2: -0.2, inertia2: "
            "0.1}\nmeasure: flip",
            ""}}) {
    const auto warnings = detail::parse_config(yaml + "\nduration: 1", "").warnings;
    ASSERT_EQ(warnings.size(), message.empty() ? 0 : 1) << yaml;
    EXPECT_THAT(warnings, testing::Each(HasSubstr(message)));
  }
}

TEST(Spread, APercentageIsOfEachCellsOwnValue) {
  const Values v = compute(
      "sweep: {l2: [0.5, 4]}\nensemble: {count: 2000, spread: {l2: 1%}}\nduration: 0.01\nmeasure: "
      "flip");
  for (const auto& [first, center] : {std::pair{0, 0.5}, {2000, 4.0}}) {
    double squares = 0;
    for (int i = first; i < first + 2000; ++i)
      squares += std::pow(v["drawn_l2"][i] / center - 1, 2);
    // The deviation of 2,000 draws has a standard error of 1.6%.
    EXPECT_NEAR(std::sqrt(squares / 2000), 0.01, 0.0005);
  }
  EXPECT_THAT(refusal("ensemble: {count: 2, spread: {theta1: 1%}}\nduration: 1\nmeasure: flip"),
              HasSubstr("is a percentage of 0"));
}

}  // namespace
}  // namespace dpchaos::test
