#pragma once

#include <fmt/format.h>

#include "kernel/checker.hpp"
#include "kernel/climb.hpp"
#include "kernel/isa.hpp"
#include "steppers/single_orbit.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

/// One orbit, which climbs the ladder as later times are asked of it.
struct ClimbingOrbit {
  explicit ClimbingOrbit(const Run& run)
      : spec{run.requests[0], {}, run.integrator, run.forces(), run.verify},
        is_checked(run.strictest_check() != Verify::Mode::no),
        rung(first_rung(spec.integrator)) {
    attempt.starts[0].setup = run.base;
    restart(0);
  }

  /// From time 0 on `rung`, with a guide that reaches `goal` unless its digits are spent before.
  void restart(double goal) {
    const Setup& setup = attempt.starts[0].setup;
    const bool is_plain = !is_checked && spec.integrator.limbs == 1;
    attempt.guide = {.rung = std::max(rung, 0), .until = goal};
    attempt.may_give_up = is_checked;
    for (Guide& guide = attempt.guide; guide.rung > 0 && guide.time() < goal;) {
      KernelSpec own = spec;
      own.integrator = on_rung(spec.integrator, guide.rung);
      own.bound = Bound::careful;
      std::vector<Attempt*> done;
      attempt.done = &done;
      const std::unique_ptr<Kernel> kernel = find_isa("auto").make_kernel(own);
      for (kernel->start({.attempt = &attempt}); kernel->busy();) kernel->advance();
    }
    orbit.emplace(setup, is_plain ? spec.integrator : on_rung(spec.integrator, std::min(rung, 0)));
    checker.emplace(*orbit,
                    is_plain                                       ? Bound::none
                    : rung == as_given && suits_quick_bound(setup) ? Bound::quick
                                                                   : Bound::careful,
                    spec.forces, spec.verify.within);
    if (!is_plain) checker->begin(0, attempt, nullptr);
  }

  /// Steps to a time, or as far as the state is right.
  void follow(double time) {
    if (attempt.guide.rung > 0 && time > attempt.guide.until) restart(2 * time);
    while ((orbit->time() < time || orbit->time() == 0) && orbit->ended() == 0 && !is_past(time)) {
      if (checker->is_active()) {
        checker->step(1);
      } else {
        orbit->step();
      }
    }
  }

  [[nodiscard]] bool is_past(double time) const {
    return is_checked && time > attempt.found.right_until;
  }

  State at(double time) {
    for (follow(time); is_past(time); follow(time)) {
      // Callers go on to later times, so aim beyond this one.
      const double goal = 1.5 * time;
      const std::optional<int> next = next_rung(spec.integrator, rung, Outputs::Aim::history,
                                                time_scale(attempt.starts[0].setup),
                                                shortfall(attempt, Outputs::Aim::history), goal);
      if (!next) {
        throw std::runtime_error(fmt::format(
            "the orbit is right only until {:.6g} s, even with {} digits; set OrbitOptions::verify "
            "to false for states that are merely typical",
            attempt.found.right_until, rungs[std::max(rung, 0)].digits));
      }
      rung = *next;
      restart(goal);
    }
    const Failure failure = orbit->health(0).failure;
    if (failure == Failure::none) return orbit->state_at(time);
    throw std::runtime_error(
        fmt::format("the integration had failed by {} s: {}", orbit->time(),
                    failure == Failure::too_many_steps ? "it takes more than max_steps"
                    : failure == Failure::energy_error
                        ? "the energy error passed max_energy_error; use a smaller dt or tolerance"
                        : "it blew up; use a smaller dt or tolerance"));
  }

  KernelSpec spec;
  bool is_checked;
  int rung;
  Attempt attempt;
  std::optional<SingleOrbit<double>> orbit;
  std::optional<Checker<double>> checker;
};

}  // namespace dpchaos::detail
