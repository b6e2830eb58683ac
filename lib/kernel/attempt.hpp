// One try at a start's true values: what it is given, and what it finds.
//
// Measures always run in doubles. More digits come from a guide, which is the bare orbit, computed
// beforehand with precise numbers. The measured orbit ends a step on each of the guide's
// waypoints and takes its state from there, so its own errors have no time to grow.
#pragma once

#include <vector>

#include "steppers/health.hpp"
#include "steppers/integrator.hpp"
#include "steppers/snapshot.hpp"

namespace dpchaos::detail {

/// A start, and its twin.
inline constexpr std::size_t most_orbits = 2;

/// The ladder of precisions. A guide begins on the rung that its start needs, and steps down
/// whenever chaos has used up a rung's digits. It ends on rung 0, where doubles lose nothing more.
struct Rung {
  std::size_t limbs;
  int digits;
  double tolerance;
};
inline constexpr std::array rungs{Rung{1, 14, 1e-14}, Rung{2, 18, 1e-18}, Rung{2, 22, 1e-22},
                                  Rung{2, 26, 1e-26}, Rung{2, 30, 1e-30}, Rung{3, 37, 1e-37},
                                  Rung{3, 44, 1e-44}, Rung{4, 52, 1e-52}, Rung{4, 60, 1e-60}};
inline constexpr int top_rung = rungs.size() - 1;
/// In the place of a rung: the config's own integrator.
inline constexpr int as_given = -1;

/// A Taylor integrator, moved to a rung.
inline Integrator on_rung(Integrator integrator, int rung) {
  const double own = larger(integrator.tolerance, precisions[0].least_tolerance);
  const Rung& chosen = rungs[std::max(rung, 0)];
  integrator.limbs = chosen.limbs;
  integrator.tolerance = rung == as_given ? own : smaller(own, chosen.tolerance);
  return integrator;
}

struct Start {
  Setup setup;
  StateOf<double> rest{};  ///< What rounding took from a twin's start when its offset was added.
};

struct Waypoint {
  double time;
  double error;  ///< The bound on the guide's own.
  std::array<StateOf<double>, most_orbits> states;
  StateOf<double> apart;  ///< From the start's state to the twin's, taken before either is rounded.
};

struct Guide {
  int rung = 0;
  double until = 0;  ///< It need go no further, in s.
  /// An earlier attempt has shown that no event comes before this time. The measured orbit can
  /// begin there, and needs no waypoints until then.
  double clear_until = 0;
  std::array<Snapshot, most_orbits> orbits{};  ///< Where it has got to.
  std::vector<Waypoint> waypoints{};

  [[nodiscard]] double time() const { return orbits[0].time; }
};

/// Times are in s, and infinite for what has not happened.
struct Findings {
  Health health{};
  double ended = 0;
  double right_until = infinity;  ///< The state is right within `within` up to this time.
  double lost_at = infinity;      ///< When the bound was lost.
  double doubted_at = infinity;   ///< When an event was too close to call.
  bool is_settled = false;        ///< Whether the main variables need nothing more of the orbit.
  bool gave_up = false;
  double state_error = 0;  ///< The largest bound up to `right_until`, in rad.
  double time_error = not_a_number;
  double swing = 0;  ///< As in `Errors`.

  /// Whether the main variables, apart from any history, are right.
  [[nodiscard]] bool is_sure() const {
    return is_settled || (right_until == infinity && doubted_at == infinity);
  }
};

struct Attempt {
  std::array<Start, most_orbits> starts{};  ///< The measure's kernel fills these in.
  Guide guide{};
  bool may_give_up = false;  ///< Whether to stop as soon as no more can be found that is right.
  Findings found{};
  std::vector<Attempt*>* done = nullptr;  ///< A kernel puts it there in the place of closing a row.
};

/// How far a start has been followed, for a history that is computed in stretches.
struct Progress {
  Snapshot orbit{};
  double right_until = infinity;
  double goal = 0;          ///< Where the last stretch will end, as far as is known.
  int began_on = as_given;  ///< The rung on which the orbit began.
  int rung = 0;             ///< The one that it has come down to.
  bool is_careful = false;  ///< Whether it has the careful bound.
};

}  // namespace dpchaos::detail
