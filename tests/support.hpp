// What the unit tests share.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

#include "dpchaos/drive.hpp"

namespace dpchaos::test {

using std::numbers::pi;

/// Each variable of a run, in storage order.
struct Values : std::map<std::string, std::vector<double>> {
  using map::map;

  /// Throws for a variable that is missing. An empty one would pass any test of each element.
  const std::vector<double>& operator[](const std::string& name) const {
    if (!contains(name)) throw std::out_of_range("the run has no variable " + name);
    return at(name);
  }
};

struct How {
  std::size_t threads = 1;
  std::string isa = "auto";
  bool use_symmetry = true;
};

/// Computes a config with no file.
Values compute(const std::string& yaml, const How& how = {});

/// Whether every variable of `expected` has the same bits in `actual`.
testing::AssertionResult same_bits(const Values& expected, const Values& actual);

/// The message with which a config is refused.
std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {});

std::string yaml_of(const Pendulum& pendulum, const State& start);
std::string yaml_of(const Drive& drive);
/// Arm 1 obeys theta'' + damping theta' + g sin(theta) = the torque.
inline std::string single_pendulum(const std::string& g, const std::string& damping) {
  return "pendulum: {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1, "
         "g: " +
         g + ", damping1: " + damping + "}\n";
}
State final_state(const Pendulum& pendulum, const State& start, const std::string& integrator,
                  double duration);
/// The largest difference in any component.
double distance(const State& a, const State& b);

/// Checks a property on random pendulums of this shape, and random states. The seed is fixed.
void for_random_pendulums(Shape shape, bool damped,
                          const std::function<void(const Pendulum&, const State&)>& check);
/// With dry friction and drag, which are as random as the state.
Pendulum roughened(Pendulum pendulum, const State& state);
/// A drive of every kind at once, which is as random as the state.
Drive drive_like(const State& state);

}  // namespace dpchaos::test
