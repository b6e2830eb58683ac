// The orbit with which a family begins.
#pragma once

#include "shooting/search.hpp"

namespace dpchaos::detail {

/// A nearly closed orbit, or nothing.
struct FirstOrbit {
  std::optional<SegmentedOrbit> orbit;
  Health health{};
};

inline bool is_from_start(const Request& request) {
  return request.option<std::string>("from") == "start";
}

/// For the option `from`: the orbit near the start, a normal mode, or a small swing around a
/// saddle. The last two lie far below the option `energy`. The first has a period up to `longest`.
Task<FirstOrbit> first_orbit(const Shooter& shooter, const Request& request, const State& start,
                             double longest);

/// For the declaration of a measure with those two options.
void check_origin(const Request& request, const Setup& largest);
std::string caution_for_origin(const Request& request, const Setup& setup);

}  // namespace dpchaos::detail
