#include "measures/chaos.hpp"

#include <algorithm>

namespace dpchaos::detail {
namespace {

constexpr std::int64_t usual_periods = 2000;

/// Over the members that did not fail, with Wilson's interval. Its upper end counts the undecided
/// as chaotic, and for each of them two more, which have not yet left the edge of an island.
std::vector<double> verdict_fractions(const Statistics::Members& members) {
  const auto count = [&](double code) {
    return static_cast<double>(std::ranges::count(members[0], code));
  };
  const double n = static_cast<double>(members[0].size()) - count(Chaos::failed);
  constexpr double z = 1.959963984540054;
  const auto lower = [n](double hits) {
    return hits == 0 && n > 0
               ? 0
               : (hits + z * z / 2 - z * sqrt(hits * (n - hits) / n + z * z / 4)) / (n + z * z);
  };
  const double surely_regular = larger(count(Chaos::regular) - 2 * count(Chaos::undecided), 0.0);
  return {count(Chaos::chaotic) / n, lower(count(Chaos::chaotic)), 1 - lower(surely_regular),
          count(Chaos::undecided) / n};
}

Statistics verdict_statistics() {
  const auto fraction = [](const char* name, const char* long_name) {
    return Variable{.name = name, .units = "1", .long_name = long_name, .role = Role::headline};
  };
  Variable chaotic = fraction("chaotic_fraction", "chaotic fraction");
  const Variable low = fraction("chaotic_fraction_low", "chaotic fraction's lower 95% bound");
  const Variable high = fraction("chaotic_fraction_high", "chaotic fraction's upper 95% bound");
  const Variable undecided = fraction("undecided_fraction", "undecided fraction");
  chaotic.lower_bound = low.name;
  chaotic.upper_bound = high.name;
  chaotic.shown_with = undecided.name;
  chaotic.stands_for = "verdict";
  return {{"verdict"}, {chaotic, low, high, undecided}, verdict_fractions};
}

}  // namespace

Measure Chaos::declaration() {
  const auto check = [](const Request& request, const Setup& /*largest*/) {
    if (request.duration == 0 || request.option<std::int64_t>("periods") == usual_periods) return;
    throw ConfigProblem(
        "periods",
        "cannot go with a duration; keep one, and give any other measure a duration of its own");
  };
  return {.name = "chaos",
          .about = "whether the motion is regular or chaotic",
          .options = {{"periods",
                       "without a duration, the most periods of the slowest motion that a start is "
                       "followed for",
                       usual_periods}},
          .history = History::optional,
          .cost = 6,
          .check = check,
          .is_open_ended = true,
          .is_verifiable = false};
}

Chaos::Chaos(const Request& request, const Context& /*context*/) {
  symmetric = true;
  const auto declare_indicators = [this] {
    megno =
        declare({.name = "megno", .units = "1", .long_name = "mean MEGNO", .role = Role::detail});
    sali = declare({.name = "sali",
                    .units = "1",
                    .long_name = "smaller alignment index",
                    .role = Role::detail,
                    .logarithmic = true});
  };
  // An image shows the first variable, and the indicators compare only after equal times.
  if (request.duration > 0) declare_indicators();
  verdict = declare({.name = "verdict",
                     .units = "1",
                     .long_name = "verdict on the orbit",
                     .codes = {"undecided", "regular", "chaotic", "failed"},
                     .when_failed = failed,
                     .role = Role::headline,
                     .is_main = true});
  reason =
      declare({.name = "verdict_reason",
               .units = "1",
               .long_name = "reason for the verdict",
               .codes = {"indicators_agree", "too_short", "inconclusive", "calmed_by_friction",
                         "transient_chaos", "failed", "on_an_attractor", "balanced", "integrable"},
               .when_failed = reason_failed,
               .role = Role::detail});
  if (request.duration == 0) {
    declare_indicators();
    time = declare({.name = "verdict_time",
                    .units = "s",
                    .long_name = "time until the verdict",
                    .role = Role::detail,
                    .logarithmic = true});
  }
  if (request.has_history()) {
    megno_history = declare({.name = "megno_history",
                             .units = "1",
                             .long_name = "mean MEGNO so far",
                             .axis = history_axis,
                             .is_main = true});
    sali_history = declare({.name = "sali_history",
                            .units = "1",
                            .long_name = "smaller alignment index",
                            .axis = history_axis,
                            .logarithmic = true,
                            .is_main = true});
  }
  for (Variable& variable : variables) variable.basis = Basis::typical;
  statistics = {verdict_statistics()};
}

}  // namespace dpchaos::detail
