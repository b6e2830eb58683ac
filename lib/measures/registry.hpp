// Every measure. docs/architecture.md shows how to add one.
#pragma once

#include "kernel/measure_list.hpp"
#include "measures/attractor.hpp"
#include "measures/chaos.hpp"
#include "measures/divergence.hpp"
#include "measures/family.hpp"
#include "measures/flip.hpp"
#include "measures/linear.hpp"
#include "measures/lyapunov.hpp"
#include "measures/manifold.hpp"
#include "measures/observe.hpp"
#include "measures/periodic.hpp"
#include "measures/poincare.hpp"
#include "measures/strobe.hpp"
#include "measures/trajectory.hpp"

namespace dpchaos::detail {

using AllMeasures = MeasureList<Trajectory, Flip, Divergence, Lyapunov, Chaos, Poincare, Linear,
                                Periodic, Family, Strobe, Attractor, Observe, Manifold>;

/// Their declarations, in that order.
const std::vector<Measure>& measures();
std::vector<std::string> measure_names();

/// All that a measure can store, with some options or forces.
struct PossibleOutputs {
  std::vector<Variable> variables;
  std::vector<std::string> axes;
};
PossibleOutputs possible_outputs(const Measure& measure);

/// A measure with its default options, and no history.
Request default_request(std::string_view name, double duration);

}  // namespace dpchaos::detail
