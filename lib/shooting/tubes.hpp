// Where the stable and unstable manifolds of a periodic orbit meet a section.
#pragma once

#include "shooting/shooter.hpp"

namespace dpchaos::detail {

struct Cutting {
  std::size_t arm;
  double at;
  std::size_t cuts, points;
  double duration;  ///< Of the longest flight, or 0 for one that suits the orbit.
};

/// One side of a manifold.
struct Tube {
  /// The crossings of each of its orbits, which are in their order around it. Times count from
  /// when an orbit was about 1e-5 rad from the periodic one.
  std::vector<std::vector<SectionCrossing>> orbits{};
  Health health{};
};

/// For a closed, unstable orbit: the two unstable tubes, and then the two stable ones. In each
/// pair, the first lies where `leading_arm` has the larger angle at the orbit's start.
Task<std::array<Tube, 4>> cut_tubes(const Shooter& shooter, SegmentedOrbit orbit,
                                    std::size_t leading_arm, Cutting cutting);

/// The integral of p dq over a period, in J s.
Task<double> action_of(const Shooter& shooter, const SegmentedOrbit& orbit);

}  // namespace dpchaos::detail
