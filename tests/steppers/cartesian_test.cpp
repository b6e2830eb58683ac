#include "model/cartesian.hpp"

#include <gmock/gmock.h>

#include <complex>

#include "config/config.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

TEST(CartesianSeries, StaysOnTheCircleAndSolvesThePlainEquations) {
  for_random_pendulums(Shape::rigid, false, [](const Pendulum& p, const State& s) {
    constexpr std::size_t end = 31;
    using Arms = detail::Both<double>;
    std::array<detail::OrderFactors<Arms>, end> factors{};
    for (std::size_t m = 2; m < end; ++m) factors[m] = {m * (m - 1.0), 1 / (m * (m - 1.0))};
    detail::ArmSeries<Arms, end> series{};
    const auto k = detail::per_inertia(detail::coefficients(p));
    detail::CartesianStart<double>(k, detail::state_of(s)).first_orders<false>(1.0, series);
    detail::find_orders<false>(3, end, factors.data(), &series, 1);
    const auto term_of = [&](std::size_t m, std::size_t arm) {
      return std::complex(part_of(series.terms[m].along, arm),
                          part_of(series.terms[m].across, arm));
    };
    // Far enough out that a dozen orders count, and well inside the radius of convergence.
    const double t =
        0.2 * std::pow(std::abs(term_of(end - 1, 0)) + std::abs(term_of(end - 1, 1)), -1.0 / end);
    std::array<std::complex<double>, 2> turn_rate;
    std::array<double, 2> angle{};
    std::array<double, 2> alpha{};
    for (std::size_t arm = 0; arm < 2; ++arm) {
      std::complex<double> z = 1, rate = 0, bend = 0;
      for (std::size_t m = 1; m < end; ++m) {
        const auto term = term_of(m, arm) * std::pow(t, m);
        z += term;
        rate += term * (m / t);
        bend += term * (m * (m - 1.0) / t / t);
      }
      EXPECT_NEAR(std::abs(z), 1, 1e-14);
      angle[arm] = std::arg(z);
      turn_rate[arm] = rate / z;
      alpha[arm] = (bend / z).imag();
    }
    const auto expected = accelerations(
        p, {s.theta1 + angle[0], s.theta2 + angle[1], turn_rate[0].imag(), turn_rate[1].imag()});
    EXPECT_NEAR(alpha[0], expected[0], 1e-11);
    EXPECT_NEAR(alpha[1], expected[1], 1e-11);
  });
}

TEST(Cartesian, IsTheDefaultWithoutFrictionAndIsRefusedWithIt) {
  const auto methods = [](const std::string& yaml) {
    const detail::Run run = detail::parse_config(yaml + "\nduration: 1\nmeasure: flip", "test").run;
    std::string names;
    for (std::size_t i = 0; i < run.case_count(); ++i)
      names += fmt::format("{} ", run.integrator_of(i).name());
    return names;
  };
  EXPECT_EQ(methods("start: {theta1: 1}"), "taylor-cartesian ");
  EXPECT_EQ(methods("sweep: {damping2: [0, 1]}"), "taylor ");
  EXPECT_EQ(methods("cases: {a: , b: {damping1: 1}}"), "taylor taylor ");
  EXPECT_EQ(methods("cases: {a: , b: {damping1: 1, integrator: {tolerance: 1e-9}}}"),
            "taylor-cartesian taylor ");
  EXPECT_THAT(refusal("{pendulum: {damping1: 1}, integrator: {method: taylor-cartesian}, duration: "
                      "1, measure: flip}"),
              testing::HasSubstr("has no friction"));
}

TEST(Cartesian, AgreesWithTaylorInEveryMeasureOverRandomPendulums) {
  for (const Shape shape : {Shape::point, Shape::rod, Shape::rigid}) {
    for_random_pendulums(shape, false, [](const Pendulum& p, const State& s) {
      const auto by = [&](const std::string& method) {
        return compute(yaml_of(p, s) + "integrator: {method: " + method +
                       "}\nduration: 1.5\nmeasure: {flip: , poincare: {points: 3}, "
                       "trajectory: {every: 0.1}, lyapunov: {spectrum: true}, chaos: , divergence: "
                       "{perturb: {theta1: 0.001}, threshold: 0.002}}");
      };
      const Values expected = by("taylor");
      const Values found = by("taylor-cartesian");
      // The rates reach 10/s, so errors of 1e-13 grow to about 1e-7.
      for (const char* name : {"theta1", "omega2", "flip_time", "section_time", "section_p2",
                               "lyapunov_spectrum", "megno", "sali", "divergence_time"})
        EXPECT_THAT(found[name],
                    testing::Pointwise(testing::NanSensitiveDoubleNear(1e-7), expected[name]))
            << name;
    });
  }
}

TEST(Cartesian, ATangentChangesNoBitOfTheOrbitOrOfAnotherTangent) {
  const std::string starts = "sweep: {theta1: [1e-40, 0.1, 2]}\nduration: 9\nmeasure: ";
  const Values spectrum = compute(starts + "{lyapunov: {spectrum: true}}");
  EXPECT_TRUE(same_bits(compute(starts + "lyapunov"), spectrum));
  EXPECT_EQ(compute(starts + "trajectory")["energy_error"], spectrum["energy_error"]);
}

TEST(Cartesian, HasNoLargerErrorsThanTaylorAtAnyAmplitude) {
  for (const std::string starts :
       {"spread: {theta1: 1e-30, theta2: 1e-30}}\nduration: 20",
        "spread: {theta1: 1e-5, theta2: 1e-5}}\nduration: 20",
        "spread: {theta1: 0.1, theta2: 0.1}}\nduration: 20", "energy: 40}\nduration: 3",
        "energy: 1e6}\nduration: 0.02", "energy: 1e4}\npendulum: {m2: 1000}\nduration: 1",
        "energy: 1}\npendulum: {shape: rod, l1: 1e-6, l2: 2e-6, g: 1e6}\nduration: 3e-6"}) {
    const auto ends = [&](const std::string& integrator) {
      return compute(
          fmt::format("ensemble: {{count: 31, {}\nmeasure: {{trajectory: {{every: 100}}}}\n"
                      "verify: false\nintegrator: {{{}}}",
                      starts, integrator));
    };
    const Values truth = ends("method: taylor, precision: double-double, tolerance: 1e-22");
    const auto median_error = [&](const std::string& integrator) {
      const Values found = ends(integrator);
      std::vector<double> errors(31);
      for (const char* name : {"theta1", "theta2", "omega1", "omega2"}) {
        for (std::size_t i = 0; i < errors.size(); ++i)
          errors[i] =
              std::max(errors[i], std::abs(found[name][2 * i + 1] - truth[name][2 * i + 1]));
      }
      std::ranges::sort(errors);
      return errors[errors.size() / 2];
    };
    // Either method's error jumps severalfold wherever its order does, so the tolerances are
    // averaged.
    double log_ratio = 0;
    for (int digits = 4; digits <= 13; ++digits) {
      const std::string tolerance = fmt::format("tolerance: 1e-{}", digits);
      const double ratio = median_error("method: taylor-cartesian, " + tolerance) /
                           median_error("method: taylor, " + tolerance);
      EXPECT_LT(ratio, 4) << starts << tolerance;
      log_ratio += std::log(ratio);
    }
    EXPECT_LT(log_ratio, 0) << starts;
  }
}

}  // namespace
}  // namespace dpchaos::test
