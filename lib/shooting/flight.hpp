// How a solver asks for integrations. It is written for one start, as a coroutine that waits for
// its flights, while a kernel puts the flights of many solvers on its lanes.
#pragma once

#include <span>
#include <vector>

#include "kernel/kernel.hpp"
#include "model/observables.hpp"
#include "shooting/task.hpp"

namespace dpchaos::detail {

/// A small change of a state, in the terms of the distance between states.
using Shift = Displacement<double>;

/// A moment of a flight.
struct Arrival {
  double time = 0;
  StateOf<double> state{};  ///< Its angles go on from those of the flight's start.
  Shift rate{};             ///< Of the state, in a second.
  std::array<Shift, 3> tangents{};
};

/// Asks for each moment at which a flight is nearer to a state than just before and after.
struct Watch {
  StateOf<double> target{};
  double reach = 0;  ///< Moments that are further away are left out.
  bool ignores_angles = false;
};

/// One integration, with tangents.
struct Flight {
  Arrival start;  ///< Its time is 0.
  double time = 0;
  std::size_t tangent_count = 2;
  Watch watch{};

  // The kernel fills these in.
  Arrival end{};
  std::vector<Arrival> passes{};
  Health health{};
};

/// What a solver and its kernel share.
struct Pilot {
  Pendulum pendulum;
  double tau = 1;  ///< That of the distance between states, in s.

  struct Wait : std::suspend_always {
    Pilot* pilot;
    void await_suspend(std::coroutine_handle<> solver) const { pilot->waiting = solver; }
  };
  /// Awaiting this makes the flights, of which there must be at least one.
  [[nodiscard]] Wait fly(std::span<Flight> flights) {
    wanted = flights;
    return {{}, this};
  }

  std::span<Flight> wanted{};
  std::coroutine_handle<> waiting{};
};

/// Fills a job's row, and says how its integrations went.
using Solver = Task<Health> (*)(Pilot& pilot, const KernelSpec& spec, const Job& job);

}  // namespace dpchaos::detail
