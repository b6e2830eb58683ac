#pragma once

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// Among `count` sorted values, the index of the least that has this fraction of all at or below
/// it. Every percentile that dpchaos stores, prints or draws is this one.
inline std::size_t percentile_rank(double fraction, std::size_t count) {
  return static_cast<std::size_t>(
             larger(std::ceil(fraction * static_cast<double>(count) - 1e-9), 1.0)) -
         1;
}

}  // namespace dpchaos::detail
