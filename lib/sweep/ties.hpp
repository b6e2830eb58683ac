// Keys whose values follow from others, by formulas.
#pragma once

#include <functional>
#include <string>

#include "model/quantities.hpp"
#include "numeric/formula.hpp"

namespace dpchaos::detail {

struct Tie {
  Key key;
  Formula formula{};   ///< Its names are keys.
  std::string text{};  ///< As it was typed.
  /// In place of a formula, for what follows from the physics. It reads the keys in `needs`.
  std::function<double(const Setup&)> solve{};
  std::vector<Key> needs{};

  [[nodiscard]] std::vector<Key> inputs() const;
  [[nodiscard]] double value_in(const Setup& setup) const;
};

using Ties = std::vector<Tie>;

const Tie* find_tie(const Ties& ties, Key key);

/// With each after those that it uses. The ties that lie on a cycle, or lead to one, are left out.
Ties in_order(Ties ties);

/// The ties must be in order.
void apply_ties(const Ties& ties, Setup& setup);

}  // namespace dpchaos::detail
