// The families that are born at the bifurcations of another.
#pragma once

#include "shooting/continuation.hpp"

namespace dpchaos::detail {

inline constexpr std::size_t most_branches = 64;

struct Branch {
  FamilyOrbits family;
  std::size_t generation = 0;
  /// The branch that it leaves, and at which of its bifurcations. The root has neither.
  std::size_t parent = 0, bifurcation = 0;
};

struct Tree {
  std::vector<Branch> branches;  ///< The root, and then generation by generation.
  std::size_t left_out = 0;      ///< The bifurcations for whose branches there was no room.
};

/// Of two branches that are mirror images or time reversals of each other, it follows one. The
/// first orbit of each is that of its bifurcation.
Task<Tree> grow_tree(const Shooter& shooter, FamilyOrbits root, std::size_t generations,
                     double goal, std::size_t points);

}  // namespace dpchaos::detail
