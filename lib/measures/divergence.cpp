#include "measures/divergence.hpp"

#include <algorithm>

#include "model/observables.hpp"
#include "numeric/rank.hpp"

namespace dpchaos::detail {
namespace {

Offsets usual_perturbation() { return {{Key::theta1, 1e-9}}; }

void check_divergence(const Request& request, const Setup& largest) {
  const auto& offsets = request.option<Offsets>("perturb");
  if (request.option<std::string>("metric") == "angles" &&
      request.option<double>("threshold") >= pi * std::numbers::sqrt2) {
    throw ConfigProblem("threshold", "can never be reached: two angles are at most 4.44 apart");
  }
  if (Divergence::is_against_start(request)) {
    if (offsets == usual_perturbation()) return;
    throw ConfigProblem("perturb", "has no meaning against the start; use a sweep or a spread");
  }
  if (std::ranges::count(offsets, 0.0, &Offset::value) == std::ssize(offsets)) {
    throw ConfigProblem("perturb", "must move at least one key, as in {theta1: 1e-9}");
  }
  // The motion mixes all components, so an offset is lost beside the largest of them.
  const double tau = time_scale(largest);
  const auto [theta1, theta2, omega1, omega2] = largest.start;
  const double size = std::max({theta1, theta2, tau * omega1, tau * omega2, 1e-100});
  for (const Offset& offset : offsets) {
    if (offset.value == 0) continue;
    const Quantity& moved = quantity(offset.key);
    const std::string path = "perturb." + std::string(moved.name);
    const double value = offset.beside(largest[offset.key]);
    if (value == 0) throw ConfigProblem(path, "is a percentage of 0, which changes nothing");
    if (moved.is_angle() && abs(wrapped(value)) < 0x1p-50 * abs(value))
      throw ConfigProblem(path, "is a whole number of turns, which changes nothing");
    const double beside = moved.group != Group::start ? largest[offset.key]
                          : moved.is_angle()          ? size
                                                      : size / tau;
    // A tiny offset is added exactly to the start. Any other sum is rounded, by 0.1% of it at most.
    if (abs(value) < (moved.group == Group::start ? 0x1p-52 : 0x1p-43) * beside)
      throw ConfigProblem(path, "is too small for double precision: rounding would lose it");
  }
}

/// The prediction horizon of a cloud. Members that never diverge rank after all others, so a
/// percentile that falls among them is NaN. Failed and unresolved members are left out.
Statistics horizon_statistics() {
  const auto compute = [](const Statistics::Members& members) {
    std::vector<double> times;
    std::ranges::copy_if(members[0], std::back_inserter(times),
                         [](double time) { return !std::isnan(time); });
    std::ranges::sort(times);
    const std::size_t sound = std::ranges::count_if(
        members[1], [](double code) { return code < double{Divergence::failed}; });
    const auto percentile = [&](double fraction) {
      const std::size_t rank = percentile_rank(fraction, sound);
      return rank < times.size() ? times[rank] : not_a_number;
    };
    return std::vector{percentile(0), percentile(0.05), percentile(0.5),
                       static_cast<double>(sound - times.size())};
  };
  const auto time = [](const char* name, const char* long_name) {
    return Variable{.name = name,
                    .units = "s",
                    .long_name = long_name,
                    .role = Role::headline,
                    .logarithmic = true,
                    .missing = "beyond the duration"};
  };
  return {{"divergence_time", "divergence_outcome"},
          {time("horizon_least", "least divergence time"),
           time("horizon_5_percent", "5th percentile of the divergence time"),
           time("horizon_median", "median divergence time"),
           {.name = "never_diverged",
            .units = "1",
            .long_name = "members that never diverged",
            .whole_numbers = true,
            .role = Role::headline}},
          compute};
}

}  // namespace

bool Divergence::is_against_start(const Request& request) {
  return request.option<std::string>("against") == "start";
}

Measure Divergence::declaration() {
  return {.name = "divergence",
          .about = "how long a start stays near a perturbed one",
          .options = {{"against",
                       "a perturbed twin of each start, or the config's own start",
                       std::string("twin"),
                       {"twin", "start"}},
                      {"perturb", "the twin's offsets, each a number or a percentage",
                       usual_perturbation()},
                      {"threshold", "the distance at which the two have diverged", 0.1},
                      {"metric",
                       "angles leaves the velocities out of that distance",
                       std::string("state"),
                       {"state", "angles"}}},
          .history = History::optional,
          .cost = 2,
          .check = check_divergence,
          .uses_center = is_against_start,
          .orbit_count = 2};
}

Divergence::Divergence(const Request& request, const Context& /*context*/) {
  time = declare({.name = "divergence_time",
                  .units = "s",
                  .long_name = "divergence time",
                  .basis = Basis::event,
                  .role = Role::headline,
                  .logarithmic = true,
                  .is_main = true,
                  .missing = "no divergence",
                  .explained_by = "divergence_outcome"});
  rate = declare({.name = "divergence_rate",
                  .units = "1/s",
                  .long_name = "fitted rate of divergence",
                  .basis = Basis::event,
                  .role = Role::detail,
                  .is_error = true,  // The fit depends on the steps, in its third digit.
                  .missing = "no fit",
                  .explained_by = "divergence_fit"});
  final_separation = declare({.name = "final_separation",
                              .units = "rad",
                              .long_name = "separation at the end",
                              .role = Role::detail,
                              .logarithmic = true});
  outcome = declare({.name = "divergence_outcome",
                     .units = "1",
                     .long_name = "whether the threshold was reached",
                     .codes = {"none_in_time", "diverged", "failed", unresolved},
                     .when_failed = failed,
                     .basis = Basis::event});
  fit = declare({.name = "divergence_fit",
                 .units = "1",
                 .long_name = "whether a rate could be fitted",
                 .codes = {"fitted", "began_too_far_apart", "too_short", "no_separation", "failed",
                           unresolved},
                 .when_failed = fit_failed,
                 .basis = Basis::event,
                 .role = Role::detail});
  if (request.has_history()) {
    separation = declare({.name = "separation",
                          .units = "rad",
                          .long_name = "separation",
                          .axis = history_axis,
                          .logarithmic = true,
                          .stands_for = "divergence_time"});
  }
  statistics = {horizon_statistics()};
}

}  // namespace dpchaos::detail
