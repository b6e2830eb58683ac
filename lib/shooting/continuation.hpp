// A family of periodic orbits, followed through its energies by pseudo-arclength continuation.
#pragma once

#include "shooting/loop.hpp"

namespace dpchaos::detail {

/// Why a family goes no further. Results store these numbers.
enum class FamilyEnd {
  reached_energy,
  no_orbit_to_start_from,
  period_diverges,
  shrinks_to_equilibrium,
  joins_another_family,
  repeats_itself,
  turns_away,
  limit_reached,
  lost,
  failed,
};

enum class BifurcationKind { fold, pitchfork, period_doubling };

/// One orbit of a family.
struct Member {
  double place;  ///< The length of the family up to here.
  double energy, period, stability;
  StateOf<double> state;
};

struct Bifurcation {
  Member orbit;
  BifurcationKind kind;
};

struct TracedFamily {
  std::vector<Member> orbits{};  ///< Evenly spaced, from the first to the last.
  std::vector<Bifurcation> bifurcations{};
  FamilyEnd end = FamilyEnd::no_orbit_to_start_from;
  Health health{};
};

inline constexpr std::size_t most_bifurcations = 32;

/// A guess at the normal mode, 0 slow or 1 fast, at an energy that is far below `goal`, and at
/// which it is linear. Nothing if the pendulum has no such mode.
std::optional<Loop> small_swing(const Shooter& shooter, std::size_t mode, double goal);

/// The same orbit from a moment of rest, if it has one. Of two, it prefers one with theta1 >= 0,
/// and then the nearer.
Task<Loop> from_rest_if_possible(const Shooter& shooter, Loop loop);

/// Follows the family of a nearly closed loop towards an energy. `points` changes only which of its
/// orbits are given.
Task<TracedFamily> trace_family(const Shooter& shooter, Loop first, double goal,
                                std::size_t points);

}  // namespace dpchaos::detail
