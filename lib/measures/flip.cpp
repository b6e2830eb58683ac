#include "measures/flip.hpp"

namespace dpchaos::detail {
namespace {

std::string caution(const Request& request, const Setup& setup) {
  for (std::size_t arm = 0; arm < 2; ++arm) {
    if (!watched_arms(request)[arm] || !hangs_upward(coefficients(setup.pendulum), arm)) continue;
    return "counts an angle of pi as a flip, but its counterweight makes arm " +
           std::to_string(arm + 1) + " hang at that angle, so its smallest swing flips";
  }
  return "";
}

}  // namespace

Measure Flip::declaration() {
  return {.name = "flip",
          .options = {{"arm", std::string("either"), {"either", "1", "2"}}},
          .caution = caution,
          .has_double_double = true};
}

Flip::Flip(const Request& request, const Context& context) {
  symmetric = true;
  time = declare({.name = "flip_time",
                  .units = "s",
                  .long_name = "time of the first flip",
                  .role = Role::headline,
                  .logarithmic = true,
                  .is_main = true,
                  .missing = "no flip",
                  .explained_by = "flip_outcome"});
  arm = declare({.name = "flip_arm",
                 .units = "1",
                 .long_name = "arm that flipped first",
                 .codes = {"none", "arm_1", "arm_2"},
                 .when_failed = 0,
                 .role = Role::headline,
                 .is_basin = true});
  outcome = declare({.name = "flip_outcome",
                     .units = "1",
                     .long_name = "outcome of the search for a flip",
                     .codes = {"none_in_time", "flipped", "impossible", "failed"},
                     .when_failed = failed,
                     .role = Role::headline});
  if (!context.verify) return;
  trusted = declare({.name = "flip_trusted",
                     .units = "1",
                     .long_name = "whether the flip can be believed",
                     .codes = {"untrusted", "trusted"},
                     .role = Role::headline});
  time_error = declare({.name = "flip_time_error",
                        .units = "s",
                        .long_name = "difference between two runs' flip times",
                        .role = Role::detail,
                        .logarithmic = true,
                        .is_error = true,
                        .missing = "not flipped in both runs"});
  complete_verification(request, *context.verify, trusted);
  wording = {time, "flip time", time_error, "do not flip in time"};
  for (std::size_t i = 0; i < 2; ++i) {
    earliest[i] = declare_scratch({});
    latest[i] = declare_scratch({});
  }
}

double Flip::time_between(const Comparison& runs) const {
  return abs(runs.other.row.get(time) - runs.stored.row.get(time));
}

// Two runs that see no flip prove nothing, unless they have also ended in the same place.
double Flip::agreed_until(const Comparison& runs) const {
  const auto both = [&](double code) {
    return runs.stored.row.get(outcome) == code && runs.other.row.get(outcome) == code;
  };
  const double tau = time_scale(runs.setup);
  const bool agree =
      time_between(runs) <= runs.within || both(impossible) ||
      (both(none_in_time) && distance(runs.other.end, runs.stored.end, tau) <= runs.within);
  return agree ? runs.request.duration : 0;
}

// The true flip of each arm lies between the other run's earliest and latest.
double Flip::proved_until(const Comparison& runs) const {
  const Row& stored = runs.stored.row;
  const Row& bounds = runs.other.row;
  const auto code = static_cast<Outcome>(static_cast<int>(stored.get(outcome)));
  const double first = smaller(bounds.get(earliest[0]), bounds.get(earliest[1]));
  bool proved = code == impossible || (code == none_in_time && first == infinity);
  if (code == flipped) {
    const std::size_t which = stored.get(arm) == 1 ? 0 : 1;
    const double last = bounds.get(latest[which]);
    // Of two arms that flip together, either may be named.
    proved = stored.get(time) - first <= runs.within && last - stored.get(time) <= runs.within &&
             (last <= bounds.get(earliest[1 - which]) || last - first <= 1e-6 * runs.within);
  }
  return proved ? runs.request.duration : 0;
}

void Flip::report(const Comparison& runs, double until, const Row& row) const {
  row.set(trusted, until == runs.request.duration ? 1 : 0);
  row.set(time_error, time_between(runs));
}

WatchedArms watched_arms(const Request& flip) {
  return {flip.option<std::string>("arm") != "2", flip.option<std::string>("arm") != "1"};
}

}  // namespace dpchaos::detail
