// The first moment that a watched arm goes over the top.
#pragma once

#include "measures/lane_kernel.hpp"
#include "steppers/error_bound.hpp"

namespace dpchaos::detail {

using WatchedArms = std::array<bool, 2>;

inline WatchedArms watched_arms(const Request& flip) {
  return {flip.option<std::string>("arm") != "2", flip.option<std::string>("arm") != "1"};
}

/// The energy beyond the least that lets a watched arm flip, in J.
inline double flip_margin(const Setup& setup, const WatchedArms& watched) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  const auto barrier = [&](std::size_t arm) {
    return watched[arm] ? flip_barrier(k, arm) : infinity;
  };
  return energy(k, state_of(setup.start)) - smaller(barrier(0), barrier(1));
}

/// The first moment in the last step at which this arm's angle leaves [-pi, pi], or infinity.
template <class Number>
double flip_in_step(Orbits<Number>& orbits, std::size_t arm, std::size_t lane) {
  Orbit<Number>& orbit = orbits[0];
  double time = infinity;
  for (const double side : {1.0, -1.0}) {
    const double first = side * lane_of(plain(orbit.before[arm]), lane) - pi;
    const double last = side * lane_of(plain(orbit.state[arm]), lane) - pi;
    if (larger(first, last) + lane_of(orbit.overshoot[arm], lane) < 0) continue;
    Polynomial beyond = orbit.change(arm, lane);
    beyond.scale(side);
    beyond.terms[0] = first;
    if (const std::optional<double> share = RiseFinder(beyond, last).next()) {
      time =
          smaller(time, fma(*share, lane_of(orbits.length(), lane), lane_of(orbits.began(), lane)));
    }
  }
  return time;
}

/// The same for an angle that is `error` further out, or for a negative error further in.
template <class Number>
double shifted_flip_in_step(Orbits<Number>& orbits, std::size_t arm, std::size_t lane,
                            double error) {
  Orbit<Number>& orbit = orbits[0];
  const double began = lane_of(orbits.began(), lane);
  double time = infinity;
  for (const double side : {1.0, -1.0}) {
    // The difference comes before the rounding, which keeps the digits of a double-double.
    const auto excess = [&](const Number& angle) {
      return side * lane_of(plain(angle - Number(side * pi)), lane);
    };
    const double first = excess(orbit.before[arm]);
    const double last = excess(orbit.state[arm]);
    const double overshoot = lane_of(orbit.overshoot[arm], lane);
    const double shift = error + std::copysign(0x1p-50 * (abs(last - first) + overshoot), error);
    if (larger(first, last) + overshoot + larger(shift, 0.0) < 0) continue;
    Polynomial beyond = orbit.change(arm, lane);
    beyond.scale(side);
    beyond.terms[0] = first;
    // The start is exact, so there the error sets in as a wrong acceleration would make it.
    beyond.terms[began == 0 ? 2 : 0] += shift;
    if (beyond.terms[0] > 0) return began;
    if (const std::optional<double> share = RiseFinder(beyond, last + shift).next())
      time = smaller(time, fma(*share, lane_of(orbits.length(), lane), began));
  }
  return time;
}

template <class Number>
class Flip final : public LaneKernel<Number> {
 public:
  static Measure declaration() {
    const auto outputs = [](const Request& /*request*/, Shape /*shape*/) {
      return Outputs{.variables =
                         {
                             {.name = "flip_time",
                              .units = "s",
                              .long_name = "time of the first flip",
                              .role = Role::headline,
                              .logarithmic = true,
                              .missing = "no flip",
                              .explained_by = "flip_outcome"},
                             {.name = "flip_arm",
                              .units = "1",
                              .long_name = "arm that flipped first",
                              .codes = {"none", "arm_1", "arm_2"},
                              .when_failed = 0,
                              .role = Role::headline},
                             {.name = "flip_outcome",
                              .units = "1",
                              .long_name = "outcome of the search for a flip",
                              .codes = {"none_in_time", "flipped", "impossible", "failed"},
                              .when_failed = failed,
                              .role = Role::headline},
                         },
                     .symmetric = true};
    };
    return {.name = "flip",
            .options = {{"arm", std::string("either"), {"either", "1", "2"}}},
            .outputs = outputs,
            .verification = {{{.name = "flip_trusted",
                               .units = "1",
                               .long_name = "whether the flip can be believed",
                               .codes = {"untrusted", "trusted"},
                               .role = Role::headline},
                              {.name = "flip_time_error",
                               .units = "s",
                               .long_name = "difference between two runs' flip times",
                               .role = Role::detail,
                               .logarithmic = true,
                               .missing = "not flipped in both runs"}},
                             {{"earliest1"}, {"earliest2"}, {"latest1"}, {"latest2"}},
                             agreed_until,
                             proved_until,
                             report}};
  }

  /// Two runs that see no flip prove nothing, unless they have also ended in the same place.
  static double agreed_until(const Comparison& runs) {
    const auto both = [&](double outcome) {
      return runs.stored.row[flip_outcome][0] == outcome &&
             runs.other.row[flip_outcome][0] == outcome;
    };
    const double tau = time_scale(runs.setup.pendulum, runs.setup.start);
    const bool agree =
        time_between(runs) <= runs.within || both(impossible) ||
        (both(none_in_time) && distance(runs.other.end, runs.stored.end, tau) <= runs.within);
    return agree ? runs.request.duration : 0;
  }

  /// The true flip of each arm lies between the other run's earliest and latest.
  static double proved_until(const Comparison& runs) {
    const Row& stored = runs.stored.row;
    const Row& bounds = runs.other.row;
    const double first = smaller(bounds[earliest][0], bounds[earliest + 1][0]);
    bool proved = stored[flip_outcome][0] == impossible ||
                  (stored[flip_outcome][0] == none_in_time && first == infinity);
    if (stored[flip_outcome][0] == flipped) {
      const std::size_t arm = stored[flip_arm][0] == 1 ? 0 : 1;
      const double last = bounds[latest + arm][0];
      // Of two arms that flip together, either may be named.
      proved = stored[flip_time][0] - first <= runs.within &&
               last - stored[flip_time][0] <= runs.within &&
               (last <= bounds[earliest + 1 - arm][0] || last - first <= 1e-6 * runs.within);
    }
    return proved ? runs.request.duration : 0;
  }

  static void report(const Comparison& runs, double trusted_until, const Row& out) {
    out.set(0, trusted_until == runs.request.duration ? 1 : 0);
    out.set(1, time_between(runs));
  }

  explicit Flip(const KernelSpec& spec)
      : LaneKernel<Number>(spec), bound_(spec.integrator), watched_(watched_arms(spec.request)) {}

 private:
  enum Output : std::size_t { flip_time, flip_arm, flip_outcome, earliest, latest = earliest + 2 };
  static constexpr double none_in_time = 0, flipped = 1, impossible = 2, failed = 3;

  static double time_between(const Comparison& runs) {
    return abs(runs.other.row[flip_time][0] - runs.stored.row[flip_time][0]);
  }

  bool answer_without_integrating(const Job& job) override {
    const bool hopeless = flip_margin(job.setup, watched_) < 0;
    job.row.set(flip_arm, 0);
    job.row.set(flip_outcome, hopeless ? impossible : none_in_time);
    return hopeless;
  }

  void begin(std::size_t lane, const Job& job) override {
    if (!this->spec.bounded) return;
    bound_.restart(lane, job.setup);
    lost_ &= ~(std::uint64_t{1} << lane);
    for (std::size_t i = earliest; i < latest + 2; ++i) job.row.set(i, infinity);
  }

  std::uint64_t observe() override {
    std::uint64_t found = 0;
    if (this->spec.bounded) [[unlikely]] {
      enclose();
    }

#pragma GCC unroll 2
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (!watched_[arm]) continue;
      for_each_lane(lane_bits(reach(arm) >= pi) & this->running(), [&](std::size_t lane) {
        if (look_closely(arm, lane)) found |= std::uint64_t{1} << lane;
      });
    }
    return found;
  }

  /// No size that the arm's angle had in the last step was larger.
  [[nodiscard]] Plain<Number> reach(std::size_t arm) const {
    const Orbit<Number>& orbit = this->orbits[0];
    return larger(abs(plain(orbit.before[arm])), abs(plain(orbit.state[arm]))) +
           orbit.overshoot[arm];
  }

  /// Records when each arm may first have flipped, and when it surely had. An arm that only grazes
  /// the top leaves the two far apart, however small the error is.
  [[gnu::noinline]] void enclose() {
    if ((this->running() & ~lost_) == 0) return;
    bound_.follow(this->orbits[0], this->orbits.length());
    const std::uint64_t followed = this->running() & ~lost_;
    lost_ |= lane_bits(bound_.angle() >= infinity);
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (!watched_[arm]) continue;
      for_each_lane(lane_bits(reach(arm) + bound_.angle() >= pi) & followed, [&](std::size_t lane) {
        const auto lower = [&](std::size_t output, double time) {
          double& known = this->rows[lane][output + arm][0];
          known = smaller(known, time);
        };
        const double error = lane_of(bound_.angle(), lane);
        if (error == infinity) return lower(earliest, lane_of(this->orbits.began(), lane));
        lower(earliest, shifted_flip_in_step(this->orbits, arm, lane, error));
        lower(latest, shifted_flip_in_step(this->orbits, arm, lane, -error));
      });
    }
  }

  /// Records a flip of this arm in the last step, unless an earlier one is on record.
  [[gnu::noinline]] bool look_closely(std::size_t arm, std::size_t lane) {
    const Row& row = this->rows[lane];
    const double time = flip_in_step(this->orbits, arm, lane);
    if (time < infinity && !(row[flip_time][0] <= time)) {
      row.set(flip_time, time);
      row.set(flip_arm, static_cast<double>(arm + 1));
      row.set(flip_outcome, flipped);
    }
    return row[flip_outcome][0] == flipped;
  }

  ErrorBound<Plain<Number>> bound_;
  std::uint64_t lost_ = 0;  ///< The lanes whose error has no bound any more.
  WatchedArms watched_;
};

}  // namespace dpchaos::detail
