// How a solver asks for integrations. It is a coroutine for one start, which waits while its
// segments are integrated. So a kernel can fill its lanes with the segments of many solvers.
#pragma once

#include <span>
#include <vector>

#include "kernel/kernel.hpp"
#include "model/observables.hpp"
#include "shooting/task.hpp"

namespace dpchaos::detail {

/// A vector in phase space, scaled as (theta1, theta2, tau omega1, tau omega2).
using PhaseVector = Displacement<double>;

/// The state and its tangent vectors at one time of a segment.
struct OrbitPoint {
  double time = 0;
  StateOf<double> state{};  ///< The angles are not wrapped, but continue from the segment's start.
  PhaseVector rate{};       ///< The state's time derivative.
  std::array<PhaseVector, 3> tangents{};
};

/// A state to which a segment's closest approaches, the local minima of the distance, are recorded.
struct Target {
  StateOf<double> state{};
  double radius = 0;  ///< Approaches that stay further away are left out.
  bool ignores_angles = false;
};

/// Where an arm passes an angle, either way. A segment records its crossings after a time, and ends
/// once it has so many.
struct Gate {
  std::size_t arm = 0;
  double at = 0, after = 0;
  std::size_t count = 0;
};

struct SectionCrossing {
  double time;
  StateOf<double> state;
};

/// A piece of an orbit, to be integrated together with its tangent equations.
struct Segment {
  OrbitPoint start;  ///< At time 0.
  double time = 0;   ///< The segment's duration.
  std::size_t tangent_count = 2;
  Target target{};
  Gate gate{};

  // The kernel fills these in.
  OrbitPoint end{};
  std::vector<OrbitPoint> approaches{};
  std::vector<SectionCrossing> crossings{};
  Health health{};
};

/// What a solver shares with the kernel that runs it.
struct SolverContext {
  Pendulum pendulum;
  double tau = 1;  ///< The time scale of a PhaseVector, in s.

  struct Wait : std::suspend_always {
    SolverContext* context;
    void await_suspend(std::coroutine_handle<> solver) const { context->waiting = solver; }
  };
  /// Awaiting this integrates the segments, of which there must be at least one.
  [[nodiscard]] Wait integrate(std::span<Segment> segments) {
    wanted = segments;
    return {{}, this};
  }

  std::span<Segment> wanted{};
  std::coroutine_handle<> waiting{};
};

/// Fills a job's row, and returns the health of its integrations.
using Solver = Task<Health> (*)(SolverContext& context, const KernelSpec& spec, const Job& job);

}  // namespace dpchaos::detail
