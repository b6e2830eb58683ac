// The motion itself, sampled at even times.
#pragma once

#include "measures/schedule.hpp"
#include "steppers/error_bound.hpp"

namespace dpchaos::detail {

template <class Number>
class Trajectory final : public LaneKernel<Number> {
 public:
  static Measure declaration() {
    const auto outputs = [](const Request& /*request*/, Shape shape) {
      Outputs all{.symmetric = true};
      const auto add = [&](std::string_view name, std::string_view units,
                           std::string_view long_name, bool odd) {
        all.variables.push_back({.name = std::string(name),
                                 .units = std::string(units),
                                 .long_name = std::string(long_name),
                                 .axis = history_axis,
                                 .odd = odd});
      };
      for (const Key key : {Key::theta1, Key::theta2, Key::omega1, Key::omega2}) {
        add(quantity(key).name, quantity(key).units, quantity(key).long_name, true);
        all.variables.back().role = Role::headline;
      }
      add("x1", "m", "x of the end of arm 1", true);
      add("y1", "m", "y of the end of arm 1", false);
      add("x2", "m", "x of the end of arm 2", true);
      add("y2", "m", "y of the end of arm 2", false);
      add("energy", "J", "energy above hanging rest", false);
      if (shape == Shape::point) {
        add("tension1", "N", "tension in rod 1", false);
        add("tension2", "N", "tension in rod 2", false);
      }
      return all;
    };
    return {.name = "trajectory",
            .history = History::always,
            .outputs = outputs,
            .verification = {{{.name = "trusted_until",
                               .units = "s",
                               .long_name = "time until which the motion can be believed",
                               .role = Role::headline}},
                             {{.name = "error_bound", .axis = history_axis}},
                             agreed_until,
                             proved_until,
                             report}};
  }

  static double agreed_until(const Comparison& runs) { return near_until(runs, {}); }

  /// The bound covers the time between the samples too.
  static double proved_until(const Comparison& runs) {
    return near_until(runs, runs.other.row[own_count(runs.setup.pendulum.shape)]);
  }

  static void report(const Comparison& /*runs*/, double trusted_until, const Row& out) {
    out.set(0, trusted_until);
  }

  explicit Trajectory(const KernelSpec& spec)
      : LaneKernel<Number>(spec),
        samples_(this->spec.request),
        bound_(spec.integrator),
        own_count_(spec.variables.size() - (spec.bounded ? 1 : 0)) {}

 private:
  using Real = Plain<Number>;
  using Sample = std::array<Real, 11>;

  static std::size_t own_count(Shape shape) { return shape == Shape::point ? 11 : 9; }

  /// The last sample up to which the two runs are near each other, with room for the other's error.
  /// A swing smaller than a radian is held to a distance that is smaller in proportion.
  static double near_until(const Comparison& runs, std::span<const double> error_bounds) {
    const double tau = time_scale(runs.setup.pendulum, runs.setup.start);
    const std::size_t count = runs.request.sample_count();
    double size = 0;
    std::size_t near = 0;
    for (; near < count; ++near) {
      const auto state = [i = near](const Row& row) {
        return StateOf<double>{row[0][i], row[1][i], row[2][i], row[3][i]};
      };
      size = larger(distance(state(runs.stored.row), {}, tau), size);
      // The start is exact, and so is rest. Anything this small is rest.
      const double error =
          error_bounds.empty() || near == 0 || size < 1e-100 ? 0 : error_bounds[near];
      const double apart = unwrapped_distance(state(runs.other.row), state(runs.stored.row), tau);
      if (!(apart + error <= runs.within * smaller(size, 1.0))) break;
    }
    return near == 0 ? 0 : runs.request.sample_label(near - 1);
  }

  void begin(std::size_t lane, const Job& job) override {
    samples_.restart(lane);
    set_lane(l1_, lane, job.setup.pendulum.l1);
    set_lane(l2_, lane, job.setup.pendulum.l2);
    if (!this->spec.bounded) return;
    bound_.restart(lane, job.setup);
    set_lane(needed_until_, lane, job.needed_until);
  }

  std::uint64_t observe() override {
    const bool bounded = this->spec.bounded;
    if (bounded) bound_.follow(this->orbits[0], this->orbits.length());
    samples_.visit(
        this->orbits, this->running(), [this](const Real& elapsed) { return sample(elapsed); },
        [&](const Sample& values, std::size_t lane, std::size_t index) {
          const Row& row = this->rows[lane];
          for (std::size_t i = 0; i < own_count_; ++i) row[i][index] = lane_of(values[i], lane);
          if (bounded) row[own_count_][index] = lane_of(bound_.distance(), lane);
        });
    return bounded ? lane_bits(this->orbits.began() > needed_until_) : 0;
  }

  [[gnu::noinline]] Sample sample(const Real& elapsed) {
    Orbit<Number>& orbit = this->orbits[0];
    const auto rounded = [](const Number& x) { return plain(x); };
    const StateOf<Real> state = each_component(rounded, orbit.state_at(elapsed));
    const Coefficients<Real> pendulum = each_coefficient(rounded, orbit.pendulum);
    const SinCos<Real> arm1 = sin_cos(state.theta1);
    const SinCos<Real> arm2 = sin_cos(state.theta2);
    const auto [x1, y1, x2, y2] = positions(l1_, l2_, arm1, arm2);
    const auto [tension1, tension2] =
        tensions(pendulum, l1_, l2_, arm1, arm2, state.omega1, state.omega2);
    return {add_turns(state.theta1, orbit.turns[0]),
            add_turns(state.theta2, orbit.turns[1]),
            state.omega1,
            state.omega2,
            x1,
            y1,
            x2,
            y2,
            energy(pendulum, state),
            tension1,
            tension2};
  }

  Schedule<Real> samples_;
  Real l1_{};
  Real l2_{};
  ErrorBound<Real> bound_;
  Real needed_until_{};
  std::size_t own_count_;  ///< Of the variables, without the bound.
};

}  // namespace dpchaos::detail
