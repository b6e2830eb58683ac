// Steps a measure's orbits under the error bound, and along their guides.
#pragma once

#include "kernel/kernel.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// A measure need not call this at all: its variables are then right for as long as the state is.
/// One that looks for an event says whether it could tell, with `settle` and `doubt`.
///
/// Without a bound, the error is 0 and those calls do nothing.
template <class Number>
class Checker {
 public:
  using Real = Plain<Number>;

  Checker(Orbits<Number>& orbits, Bound kind, const Forces& forces, double within)
      : orbits_(orbits), within_(within) {
    for (std::size_t i = 0; i < orbits.size() && kind != Bound::none; ++i)
      bounds_.push_back(make_error_bound<Real>(kind, orbits.integrator(), forces));
  }

  [[nodiscard]] bool is_active() const { return !bounds_.empty(); }

  /// For the distance from the true states during the last step, in rad. It is 0 once it is lost.
  [[nodiscard]] const Real& error() const { return error_; }
  /// The waypoint on which the last step has ended, or null.
  [[nodiscard]] const Waypoint* waypoint(std::size_t lane) const {
    if ((on_waypoint_ >> lane & 1U) == 0) return nullptr;
    return &attempts_[lane]->guide.waypoints[next_[lane] - 1];
  }
  [[nodiscard]] std::uint64_t on_waypoints() const { return on_waypoint_; }
  /// How far an event's time may be off, in s.
  [[nodiscard]] double time_within(std::size_t lane) const {
    return is_active() ? detail::time_within(within_, attempts_[lane]->starts[0].setup) : infinity;
  }

  /// The main variables are final, and right unless the bound was lost or something was in doubt.
  void settle(std::size_t lane) {
    if (is_active() && ((lost_ | doubted_) >> lane & 1U) == 0) found(lane).is_settled = true;
  }
  /// They need no more digits, even if the bound was lost.
  void need_no_digits(std::size_t lane) {
    if (is_active()) found(lane).is_settled = true;
  }
  /// Notes how far off the time of the event may be, and doubts it if that is too far.
  void time_event(std::size_t lane, double time_error) {
    if (!is_active() || (lost_ >> lane & 1U) != 0) return;
    found(lane).time_error = time_error;
    if (!(time_error <= time_within(lane))) doubt(lane);
  }
  /// The true orbit may have decided otherwise in the last step.
  void doubt(std::size_t lane) {
    if (!is_active() || found(lane).is_settled || (doubted_ >> lane & 1U) != 0) return;
    doubted_ |= std::uint64_t{1} << lane;
    found(lane).doubted_at = lane_of(orbits_.began(), lane);
  }
  /// On these running lanes, what follows from the state is no longer right.
  void pass_horizon(std::uint64_t lanes) {
    for_each_lane(is_active() ? lanes & ~past_horizon_ : 0, [this](std::size_t lane) {
      found(lane).right_until = lane_of(orbits_.began(), lane);
      found(lane).state_error = lane_of(worst_, lane);
    });
    past_horizon_ |= lanes;
  }

  // The rest is for the code that runs the lanes.

  /// The lane's orbits have been loaded, and restored from `from` if that is not null.
  void begin(std::size_t lane, Attempt& attempt, const Snapshot* from) {
    attempts_[lane] = &attempt;
    attempt.found = {};
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      const auto& [setup, rest] = attempt.starts[i];
      const double size = abs(rest.theta1) + abs(rest.theta2) +
                          (i == 0 ? 0 : time_scale(setup) * (abs(rest.omega1) + abs(rest.omega2)));
      bounds_[i]->restart(lane, setup, from != nullptr ? from->errors : Errors::of_size(size));
    }
    const std::uint64_t bit = std::uint64_t{1} << lane;
    for (std::uint64_t* each : {&lost_, &doubted_, &past_horizon_, &on_waypoint_}) *each &= ~bit;
    may_give_up_ = attempt.may_give_up ? may_give_up_ | bit : may_give_up_ & ~bit;
    set_lane(worst_, lane, 0.0);
    aim_at(lane, 0);
  }

  void step(std::uint64_t running) {
    const Real before = distance();
    orbits_.step(limit_);
    error_ = 0.0;
    if ((running & ~lost_) != 0) follow(before, running);
    on_waypoint_ = lane_bits(orbits_.time() >= limit_) & running;
    for_each_lane(on_waypoint_, [this](std::size_t lane) { take_waypoint(lane); });
  }

  /// A bit for each lane that should stop, because the rest of its values would be withheld. One
  /// that is too slow goes on, since it would run out of steps at far greater cost with more
  /// digits.
  [[nodiscard]] std::uint64_t given_up() const {
    const std::uint64_t lanes = (lost_ | doubted_) & may_give_up_;
    return lanes == 0 ? 0 : lanes & ~orbits_.too_slow();
  }

  /// Completes the findings.
  Attempt& end(std::size_t lane, const Health& health) {
    Findings& findings = found(lane);
    findings.health = health;
    findings.ended = lane_of(orbits_.time(), lane);
    findings.swing = lane_of(bounds_[0]->swing, lane);
    findings.gave_up = (given_up() >> lane & 1U) != 0;
    if (findings.gave_up) pass_horizon(std::uint64_t{1} << lane);
    if (findings.right_until == infinity) findings.state_error = lane_of(worst_, lane);
    set_lane(limit_, lane, infinity);
    return *attempts_[lane];
  }

  [[nodiscard]] Errors errors(std::size_t lane) const { return bounds_[0]->errors(lane); }

 private:
  Findings& found(std::size_t lane) { return attempts_[lane]->found; }

  [[nodiscard]] Real distance() const {
    return bounds_.size() == 1 ? bounds_[0]->distance : bounds_[0]->distance + bounds_[1]->distance;
  }

  void follow(const Real& error_before, std::uint64_t running) {
    Real swing = 0.0;
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      bounds_[i]->follow(orbits_[i], orbits_.length());
      swing = larger(swing, bounds_[i]->swing);
    }
    error_ = larger(error_before, distance());
    // A swing of less than a radian is held to an error that is smaller in proportion.
    const auto is_right =
        error_ <= smaller(within_ * smaller(swing, Real(1.0)), Real(largest_bound));
    if (const std::uint64_t wrong = (lane_bits(!is_right) | lost_) & running) [[unlikely]] {
      pass_horizon(wrong);
      const std::uint64_t lost = lane_bits(!(error_ <= largest_bound)) & running;
      for_each_lane(lost & ~lost_, [this](std::size_t lane) {
        found(lane).lost_at = lane_of(orbits_.began(), lane);
      });
      lost_ |= lost;
      for_each_lane(lost_, [this](std::size_t lane) { set_lane(error_, lane, 0.0); });
    }
    worst_ = larger(worst_, error_);
  }

  void aim_at(std::size_t lane, std::size_t index) {
    const std::vector<Waypoint>& waypoints = attempts_[lane]->guide.waypoints;
    next_[lane] = index;
    set_lane(limit_, lane, index < waypoints.size() ? waypoints[index].time : infinity);
  }

  [[gnu::noinline]] void take_waypoint(std::size_t lane) {
    const Guide& guide = attempts_[lane]->guide;
    const Waypoint& waypoint = guide.waypoints[next_[lane]];
    const bool is_last = &waypoint == &guide.waypoints.back();
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      orbits_[i].correct(lane, waypoint.states[i]);
      bounds_[i]->set_errors(lane, is_last ? guide.orbits[i].errors
                                           : Errors::of_size(waypoint.error / (2 * bound_margin)));
    }
    aim_at(lane, next_[lane] + 1);
  }

  Real error_{};
  Real worst_{};
  Real limit_ = infinity;  ///< The time of each lane's next waypoint.
  Orbits<Number>& orbits_;
  std::vector<std::unique_ptr<ErrorBound<Real>>> bounds_;  ///< One for each orbit on a lane.
  std::array<Attempt*, Traits<Number>::lanes> attempts_{};
  std::array<std::size_t, Traits<Number>::lanes> next_{};
  // Each has a bit for each lane.
  std::uint64_t lost_ = 0, doubted_ = 0, past_horizon_ = 0, on_waypoint_ = 0, may_give_up_ = 0;
  double within_;
};

}  // namespace dpchaos::detail
