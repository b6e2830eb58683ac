#include "shooting/origin.hpp"

#include <fmt/format.h>

#include "model/small_angles.hpp"
#include "shooting/continuation.hpp"

namespace dpchaos::detail {
namespace {

/// The arm that is balanced above its joint, if the orbits go round a saddle.
std::optional<std::size_t> upright_arm(const Request& request) {
  const auto& from = request.option<std::string>("from");
  if (from == "up-down") return 0;
  if (from == "down-up") return 1;
  return std::nullopt;
}

/// From the linear theory, and so at an energy at which that holds.
std::optional<SegmentedOrbit> small_swing(const Shooter& shooter, const Request& request) {
  const Coefficients<double>& k = shooter.k;
  const std::optional<std::size_t> upright = upright_arm(request);
  StateOf<double> rest = hanging_rest(k);
  if (upright) rest[*upright] = pi - rest[*upright];
  const double room =
      request.option<double>("energy") - (upright ? lifting_energy(k, *upright) : 0);
  // An arm without weight sets no limit, because it takes no part in the mode. Around a saddle, the
  // swing must not get lost in the rounding of the energy.
  const double linear = small_angle_energy(k);
  const double excess =
      upright ? smaller(0.5 * room, 1e-2 * linear)
              : smaller(1e-4 * room, linear > 0 ? 1e-3 * linear : 1e-6 * upright_energy(k));
  const std::optional<ModeSwing> swing =
      mode_swing(k, rest, request.option<std::string>("from") == "slow" ? 0 : 1, excess);
  if (!swing || !(excess > 0)) return std::nullopt;
  // Beside a saddle, an orbit from one point would be gone before it came round.
  const int count = upright ? 32 : 1;
  SegmentedOrbit orbit{energy(k, swing->at(0)), {}, true};
  for (int n = 0; n < count; ++n)
    orbit.segments.push_back(shooter.segment(swing->at(1.0 * n / count), swing->period / count, 3));
  shooter.apply(orbit, Variation::zero(orbit.segments.size()));
  return orbit;
}

}  // namespace

Task<FirstOrbit> first_orbit(const Shooter& shooter, const Request& request, const State& start,
                             double longest) {
  if (!is_from_start(request)) co_return FirstOrbit{small_swing(shooter, request)};
  const Search search = co_await find_periodic_orbit(shooter, state_of(start), longest);
  FirstOrbit first{std::nullopt, search.health};
  if (search.orbit) first.orbit = co_await from_rest_if_possible(shooter, *search.orbit);
  co_return first;
}

void check_origin(const Request& request, const Setup& largest) {
  if (!is_from_start(request)) {
    if (largest.pendulum.g == 0)
      throw ConfigProblem(
          "from", "must be start, because without gravity there are no normal modes or saddles");
    return;
  }
  if (std::ranges::all_of(start_keys, [&](Key key) { return largest[key] == 0; }))
    throw ConfigProblem(
        "from", "must name a normal mode or a saddle; from a start, it needs one that moves");
}

std::string caution_for_origin(const Request& request, const Setup& setup) {
  if (is_from_start(request)) return caution_for_search(setup, request.duration);
  const std::optional<std::size_t> upright = upright_arm(request);
  const double least = upright ? lifting_energy(coefficients(setup.pendulum), *upright) : 0;
  if (request.option<double>("energy") > least) return "";
  return fmt::format("finds no orbit around a saddle of {:.6g} J, which is above its energy",
                     least);
}

}  // namespace dpchaos::detail
