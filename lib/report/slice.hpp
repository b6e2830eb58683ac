#pragma once

#include "store/stored_result.hpp"

namespace dpchaos::detail {

/// The part of a variable that an image shows.
struct Slice {
  Box box;
  std::size_t x = 0;  ///< The axis that runs right.
  std::size_t y = 0;  ///< The axis that runs up.
  Names choices;      ///< Where each other axis was cut, in words.
};

struct Cut {
  std::size_t axis;
  std::size_t point;
};

/// Each cut is AXIS=VALUE, and takes the nearest value. `owner` names the axes' owner in messages.
std::vector<Cut> find_cuts(const std::vector<const Dimension*>& axes, const Names& cuts,
                           const std::string& owner);

/// The same, as the point of each axis that is cut, by its name.
std::map<std::string, std::size_t> points_by_axis(const std::vector<Dimension>& axes,
                                                  const Names& cuts, const std::string& owner);

/// A history is cut at its end by default.
/// Throws InputError unless two axes are left.
Slice choose_slice(const StoredVariable& variable, const Names& cuts);

}  // namespace dpchaos::detail
