// Starts that are given by momenta, or as points of a Poincaré section.
#pragma once

#include <optional>

#include "sweep/ties.hpp"

namespace dpchaos::detail {

/// One arm passes an angle, with whatever speed makes up the energy.
struct Section {
  static constexpr std::array<std::string_view, 2> directions{"forward", "backward"};

  std::size_t arm = 0;
  double at = 0;
  bool is_backward = false;
  Key energy = Key::energy;

  /// The energy that is left for that arm's speed, in J. It is below 0 off the section.
  [[nodiscard]] double margin(const Setup& setup) const;
};

struct StartForm {
  /// Which arms have a momentum in place of an angular velocity. On a section, the other arm has.
  std::array<bool, 2> by_momentum{};
  std::optional<Section> section{};

  /// They give the numbers of the state that follow from the others. Off a section, those are NaN.
  [[nodiscard]] Ties ties() const;
  [[nodiscard]] bool solves(Key key) const { return find_tie(ties(), key) != nullptr; }
  [[nodiscard]] bool uses(Key momentum) const { return by_momentum[momentum == Key::momentum2]; }
  [[nodiscard]] bool is_off_section(const State& start) const {
    return section && std::isnan(start.theta1 + start.omega1);
  }
};

}  // namespace dpchaos::detail
