// The kernel that computes guides on one rung. Its jobs have an attempt, and no row.
#pragma once

#include "kernel/kernel.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// A lane ends where its guide may end, or where the rung below would add little to its error.
template <class Number>
class GuideKernel final : public Kernel {
 public:
  explicit GuideKernel(const KernelSpec& spec)
      : orbits_(spec.integrator, spec.forces, infinity, spec.request.orbit_count()) {
    for (std::size_t i = 0; i < orbits_.size(); ++i)
      bounds_.push_back(make_error_bound<Real>(spec.bound, spec.integrator, spec.forces));
  }

  [[nodiscard]] bool has_room() const override { return std::popcount(running_) < int{lanes}; }
  [[nodiscard]] bool busy() const override { return running_ != 0; }
  [[nodiscard]] double left_to_do() const override { return std::popcount(running_); }

  void start(const Job& job) override {
    const auto lane = static_cast<std::size_t>(std::countr_one(running_));
    const Guide& guide = job.attempt->guide;
    lanes_[lane] = {job.attempt};
    orbits_.restart_clock(lane, guide.time());
    for (std::size_t i = 0; i < orbits_.size(); ++i) {
      const auto& [setup, rest] = job.attempt->starts[i];
      orbits_[i].load(lane, setup);
      if (guide.time() > 0) {
        orbits_[i].restore(lane, guide.orbits[i]);
      } else {
        for (std::size_t k = 0; k < rest.size; ++k)
          set_lane(orbits_[i].state[k], lane, lane_of(orbits_[i].state[k], lane) + rest[k]);
      }
      bounds_[i]->restart(lane, setup,
                          guide.time() > 0 ? guide.orbits[i].errors : Errors::of_size(0));
    }
    const bool is_clear = guide.time() < guide.clear_until;
    const std::uint64_t bit = std::uint64_t{1} << lane;
    clear_ = is_clear ? clear_ | bit : clear_ & ~bit;
    set_lane(until_, lane, is_clear ? smaller(guide.clear_until, guide.until) : guide.until);
    const double next_error = step_error(on_rung(orbits_.integrator(), guide.rung - 1)) *
                              gain_of_whips(job.attempt->starts[0].setup);
    set_lane(spent_error_, lane,
             smaller(steps_of_error * bound_margin * next_error, largest_bound));
    running_ |= bit;
  }

  void advance() override {
    std::uint64_t ended = 0;
    orbits_.use_lanes(running_);
    for (int steps = 0; steps < 64 && ended == 0; ++steps) {
      ended = step();
      useful_steps += static_cast<std::uint64_t>(std::popcount(running_));
      possible_steps += lanes;
    }
    running_ &= ~ended;
    for_each_lane(ended, [this](std::size_t lane) { close(lane); });
  }

 private:
  using Real = Plain<Number>;
  static constexpr std::size_t lanes = Traits<Number>::lanes;
  /// A rung's digits are spent when the error is so many times that of a step on the next.
  static constexpr double steps_of_error = 10;

  struct Lane {
    Attempt* attempt = nullptr;
    std::size_t steps_since_waypoint = 0;
  };

  /// A light upper mass whips through the line of the arms. For that moment any rung's errors are
  /// magnified by this much, which is no sign that its digits are spent. The power is measured.
  static double gain_of_whips(const Setup& setup) {
    const double lightness = larger(0.5 / conditioning(coefficients(setup.pendulum)), 1.0);
    return lightness * lightness * lightness * sqrt(lightness);
  }

  /// Returns a bit for each lane that ends.
  std::uint64_t step() {
    orbits_.step(until_);
    Real error = 0.0;
    Real swing = 0.0;
    for (std::size_t i = 0; i < orbits_.size(); ++i) {
      bounds_[i]->follow(orbits_[i], orbits_.length());
      error = error + bounds_[i]->distance;
      swing = larger(swing, bounds_[i]->swing);
    }
    // Where the error grows slowly, the next rung's would pile up for as long, and so count for
    // more.
    const Real slowness = larger(orbits_.steps() * (1.0 / 250), Real(1.0));
    const auto is_spent =
        !(error <= spent_error_ * slowness * slowness * smaller(swing, Real(1.0)));
    const std::uint64_t ended =
        (lane_bits(is_spent || orbits_.time() >= until_) | orbits_.ended()) & running_;
    for_each_lane(running_ & ~clear_, [&](std::size_t lane) {
      if (is_due(lanes_[lane], lane_of(error, lane)) || (ended >> lane & 1U) != 0)
        add_waypoint(lane, lane_of(error, lane));
    });
    return ended;
  }

  /// At first each step gets a waypoint. Later they thin out while the error grows slowly, so
  /// that a guide of 1e8 steps takes about 10 MB.
  static bool is_due(Lane& lane, double error) {
    const std::vector<Waypoint>& all = lane.attempt->guide.waypoints;
    const std::size_t halvings = std::min<std::size_t>(all.size() / 8192, 14);
    return ++lane.steps_since_waypoint >> halvings != 0 || error > 4 * all.back().error;
  }

  void add_waypoint(std::size_t lane, double error) {
    Waypoint& added = lanes_[lane].attempt->guide.waypoints.emplace_back();
    lanes_[lane].steps_since_waypoint = 0;
    added.time = lanes_[lane].attempt->guide.orbits[0].time = lane_of(orbits_.time(), lane);
    added.error = error;
    for (std::size_t i = 0; i < orbits_.size(); ++i) added.states[i] = orbits_[i].state_on(lane);
    for (std::size_t k = 0; k < 4 && orbits_.size() > 1; ++k) {
      const auto apart = lane_of(orbits_[1].state[k], lane) - lane_of(orbits_[0].state[k], lane);
      const double turns = k < 2 ? excess_turns(plain(apart)) : 0;
      added.apart[k] = plain(turns == 0 ? apart : subtract_turns(apart, turns));
    }
  }

  void close(std::size_t lane) {
    Attempt& attempt = *lanes_[lane].attempt;
    Guide& guide = attempt.guide;
    for (std::size_t i = 0; i < orbits_.size(); ++i) {
      guide.orbits[i] = orbits_[i].snapshot(lane, lane_of(orbits_.time(), lane));
      guide.orbits[i].errors = bounds_[i]->errors(lane);
    }
    if ((orbits_.ended() >> lane & 1U) != 0) {
      guide.rung = 0;  // The measured orbit will fail in the same way, and say so.
    } else if (guide.time() < lane_of(until_, lane)) {
      --guide.rung;
    }
    set_lane(until_, lane, infinity);
    attempt.done->push_back(&attempt);
  }

  Orbits<Number> orbits_;
  Real until_ = infinity;
  Real spent_error_{};  ///< For a swing of a radian or more.
  std::vector<std::unique_ptr<ErrorBound<Real>>> bounds_;
  std::array<Lane, lanes> lanes_{};
  std::uint64_t running_ = 0;
  std::uint64_t clear_ = 0;  ///< The lanes that need no waypoints yet.
};

}  // namespace dpchaos::detail
