#include "support.hpp"

#include <gtest/gtest-spi.h>
#include <rapidcheck.h>

#include <bit>
#include <cstdlib>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "store/memory_result.hpp"

namespace dpchaos::test {

Values compute(const std::string& yaml, const How& how) {
  const detail::Plan plan(detail::parse_config(yaml, "test").run, {how.use_symmetry});
  detail::MemoryResult result(plan);
  // Every cell must be written.
  for (const detail::Variable& each : plan.layout().variables)
    std::ranges::fill(result.values(each.name), -777);
  detail::compute(plan, {.threads = how.threads, .isa = how.isa},
                  [&](const detail::Tile& tile) { result.write(tile); });
  Values all;
  for (const detail::Variable& each : plan.layout().variables)
    all.try_emplace(each.name, result.values(each.name).begin(), result.values(each.name).end());
  return all;
}

testing::AssertionResult same_bits(const Values& expected, const Values& actual) {
  if (expected.empty()) return testing::AssertionFailure() << "nothing is expected";
  for (const auto& [name, values] : expected) {
    const std::vector<double>& other = actual.at(name);
    if (other.size() != values.size())
      return testing::AssertionFailure() << name << " differs in size";
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::bit_cast<std::uint64_t>(values[i]) == std::bit_cast<std::uint64_t>(other[i]))
        continue;
      return testing::AssertionFailure()
             << fmt::format("{}[{}] is {}, not {}", name, i, other[i], values[i]);
    }
  }
  return testing::AssertionSuccess();
}

std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides) {
  try {
    detail::parse_config(yaml, "a.yaml", overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string yaml_of(const Pendulum& p, const State& s) {
  const std::string rigid = fmt::format("rigid, com1: {}, com2: {}, inertia1: {}, inertia2: {}",
                                        p.com1, p.com2, p.inertia1, p.inertia2);
  return fmt::format(
      "pendulum: {{shape: {}, m1: {}, m2: {}, l1: {}, l2: {}, g: {}, damping1: {}, damping2: {}, "
      "friction1: {}, friction2: {}, drag1: {}, drag2: {}}}\n"
      "start: {{theta1: {} rad, theta2: {} rad, omega1: {}, omega2: {}}}\n",
      p.shape == Shape::point ? "point"
      : p.shape == Shape::rod ? "rod"
                              : rigid,
      p.m1, p.m2, p.l1, p.l2, p.g, p.damping1, p.damping2, p.friction1, p.friction2, p.drag1,
      p.drag2, s.theta1, s.theta2, s.omega1, s.omega2);
}

std::string yaml_of(const Drive& d) {
  return fmt::format(
      "drive: {{frequency: {}, phase: {}, shake_x: {}, shake_y: {}, torque1: {}, torque2: {}}}\n",
      d.frequency, d.phase, d.shake_x, d.shake_y, d.torque1, d.torque2);
}

Pendulum roughened(Pendulum pendulum, const State& state) {
  const double weight = pendulum.m2 * pendulum.l2 * pendulum.g;
  pendulum.friction1 = 0.1 * weight * std::abs(std::sin(7 * state.theta1 + 1));
  pendulum.friction2 = 0.1 * weight * std::abs(std::sin(7 * state.theta2 + 1));
  pendulum.drag1 = 0.05 * std::abs(std::sin(7 * state.omega1 + 1));
  pendulum.drag2 = 0.05 * std::abs(std::sin(7 * state.omega2 + 1));
  return pendulum;
}

Drive drive_like(const State& state) {
  const auto scrambled = [](double x) { return std::sin(1000 * x); };
  return {4 + 3 * scrambled(state.theta1 + state.omega2),
          3 * scrambled(state.theta2 + state.omega1),
          0.2 * scrambled(state.theta1),
          0.2 * scrambled(state.theta2),
          2 * scrambled(state.omega1),
          scrambled(state.omega2)};
}

State final_state(const Pendulum& pendulum, const State& start, const std::string& integrator,
                  double duration) {
  Values v =
      compute(yaml_of(pendulum, start) +
              fmt::format("integrator: {0}\nduration: {1}\nmeasure: {{trajectory: {{every: {1}}}}}",
                          integrator, duration));
  return {v["theta1"].back(), v["theta2"].back(), v["omega1"].back(), v["omega2"].back()};
}

double distance(const State& a, const State& b) {
  double most = 0;
  for (const double difference :
       {a.theta1 - b.theta1, a.theta2 - b.theta2, a.omega1 - b.omega1, a.omega2 - b.omega2}) {
    if (std::isnan(difference)) return INFINITY;
    most = std::max(most, std::abs(difference));
  }
  return most;
}

void for_random_pendulums(Shape shape, bool damped,
                          const std::function<void(const Pendulum&, const State&)>& check) {
  const auto between = [](double low, double high) {
    return low +
           (high - low) * 1e-6 * *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 1000000));
  };
  EXPECT_TRUE(rc::check([&] {
    const double drag = damped ? 0.3 : 0;
    const Pendulum pendulum{shape,           between(0.3, 3), between(0.3, 3),  between(0.3, 2),
                            between(0.3, 2), between(0, 15),  between(0, drag), between(0, drag),
                            between(0.1, 1), between(0.1, 1), between(0.05, 1), between(0.05, 1)};
    const State state{between(-3, 3), between(-3, 3), between(-3, 3), between(-3, 3)};
    // RapidCheck shrinks a failing case, so the expectations are handed to it.
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter reporter(&failures);
      check(pendulum, state);
    }
    if (failures.size() > 0)
      RC_FAIL(yaml_of(pendulum, state) + failures.GetTestPartResult(0).message());
  }));
}

}  // namespace dpchaos::test

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1 max_success=40", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
