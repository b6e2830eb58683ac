// Runs solvers, by putting their flights on lanes.
#pragma once

#include <deque>
#include <list>

#include "kernel/lane_kernel.hpp"
#include "numeric/block.hpp"
#include "numeric/bracket.hpp"
#include "shooting/flight.hpp"

namespace dpchaos::detail {

/// A flight takes as many lanes as it needs to carry its tangents. Each lane's clock begins at
/// minus the flight's time, so that all of them end at 0.
template <class Number>
class FlightKernel final : public Kernel {
 public:
  FlightKernel(KernelSpec spec, Solver solver)
      : spec_(std::move(spec)), solver_(solver), orbits_(spec_.integrator, spec_.forces, 0, 1) {}

  [[nodiscard]] bool has_room() const override { return running_ != all_lanes; }
  [[nodiscard]] bool busy() const override { return !solving_.empty(); }
  [[nodiscard]] double left_to_do() const override { return static_cast<double>(solving_.size()); }

  void start(const Job& job) override {
    Solving& added = solving_.emplace_front(job, solver_, spec_);
    added.pilot.waiting = added.task.handle();
    go_on(solving_.begin());
    fill_lanes();
  }

  void advance() override {
    std::uint64_t ended = 0;
    orbits_.use_lanes(running_);
    for (int steps = 0; steps < 256 && ended == 0; ++steps) {
      orbits_.step();
      observe();
      ended = orbits_.ended() & running_;
      useful_steps += static_cast<std::uint64_t>(std::popcount(running_));
      possible_steps += lanes;
    }
    running_ &= ~ended;
    for_each_lane(ended, [this](std::size_t lane) { land(lane); });
    fill_lanes();
  }

 private:
  using Real = Plain<Number>;
  static constexpr std::size_t lanes = Traits<Number>::lanes;
  static constexpr std::size_t per_lane = tangent_count<Number>;
  static constexpr std::uint64_t all_lanes = ~std::uint64_t{0} >> (64 - lanes);

  struct Solving {
    Solving(Job given, Solver solver, const KernelSpec& spec)
        : job(std::move(given)), pilot{job.setup.pendulum}, task(solver(pilot, spec, job)) {}

    Job job;
    Pilot pilot;
    Task<Health> task;
    std::size_t shots_left = 0;
  };
  using Owner = typename std::list<Solving>::iterator;

  /// What one lane does of a flight.
  struct Shot {
    Owner owner;
    Flight* flight;
    std::size_t first_tangent;
    std::size_t passes = 0;
  };

  /// The square of the distance from a watched state, and half of its rate.
  template <class Value>
  struct Approach {
    Value squared, slope;

    Approach() = default;
    Approach(Displacement<Value> gap, const Displacement<Value>& rate, const Value& angle_weight) {
      for (std::size_t arm = 0; arm < 2; ++arm) gap[arm] = angle_weight * gap[arm];
      squared = dot(gap, gap);
      slope = dot(gap, rate);
    }
  };

  void go_on(Owner owner) {
    owner->pilot.waiting.resume();
    if (owner->task.handle().done()) {
      owner->job.row.close(owner->task.result());
      solving_.erase(owner);
      return;
    }
    for (Flight& flight : owner->pilot.wanted) {
      flight.passes.clear();
      for (std::size_t first = 0; first < flight.tangent_count; first += per_lane) {
        queue_.push_back({owner, &flight, first});
        ++owner->shots_left;
      }
    }
  }

  void fill_lanes() {
    for (; has_room() && !queue_.empty(); queue_.pop_front()) {
      const auto lane = static_cast<std::size_t>(std::countr_one(running_));
      shots_[lane] = queue_.front();
      load(lane);
      running_ |= std::uint64_t{1} << lane;
    }
  }

  void load(std::size_t lane) {
    const auto& [owner, flight, first, passes] = shots_[lane];
    const Arrival& start = flight->start;
    const Watch& watch = flight->watch;
    const double tau = owner->pilot.tau;
    orbits_.restart_clock(lane, -flight->time);
    orbits_[0].load(lane, {owner->pilot.pendulum, std::bit_cast<State>(start.state)});
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t k = 0; k < per_lane && first + k < flight->tangent_count; ++k)
        set_lane(orbits_[0].state[i].along(k), lane,
                 start.tangents[first + k][i] / (i < 2 ? 1 : tau));
      set_lane(target_[i], lane, watch.target[i]);
    }
    const double angle_weight = watch.ignores_angles ? 0 : 1;
    const Approach<double> now(displacement(watch.target, start.state, tau), start.rate,
                               angle_weight);
    set_lane(tau_, lane, tau);
    set_lane(angle_weight_, lane, angle_weight);
    set_lane(reach_, lane, watch.reach);
    set_lane(approach_.squared, lane, now.squared);
    set_lane(approach_.slope, lane, now.slope);
  }

  [[gnu::flatten]] void observe() {
    const BlockOrbit<Number>& orbit = orbits_[0];
    const StateOf<Real> state = rounded(orbit.state);
    rate_ = flow(orbit.pendulum, state, tau_);
    const Approach<Real> before = std::exchange(
        approach_, Approach<Real>(displacement(target_, state, tau_), rate_, angle_weight_));
    const Real within = reach_ + orbits_.length() * sqrt(dot(rate_, rate_));
    const std::uint64_t turned =
        lane_bits(before.slope < 0.0 && approach_.slope >= 0.0 && reach_ > 0.0 &&
                  smaller(before.squared, approach_.squared) < within * within);
    if ((turned & running_) != 0) note_passes(turned & running_, before.slope);
  }

  [[gnu::noinline]] void note_passes(std::uint64_t turned, const Real& first_slope) {
    Real elapsed = 0.0;
    std::uint64_t near = 0;
    for_each_lane(turned, [&](std::size_t lane) {
      const std::optional<double> fraction = nearest_in_step(lane, lane_of(first_slope, lane));
      if (!fraction) return;
      set_lane(elapsed, lane, *fraction * lane_of(orbits_.length(), lane));
      near |= std::uint64_t{1} << lane;
    });
    if (near == 0) return;
    const StateOf<Number> state = orbits_[0].state_at(elapsed);
    const Displacement<Real> rate = flow(orbits_[0].pendulum, rounded(state), tau_);
    for_each_lane(near, [&](std::size_t lane) {
      Shot& shot = shots_[lane];
      std::vector<Arrival>& passes = shot.flight->passes;
      if (passes.size() == shot.passes++) passes.emplace_back();
      read(lane, lane_of(orbits_.began(), lane) + lane_of(elapsed, lane), state, rate,
           passes[shot.passes - 1]);
    });
  }

  /// The fraction of the last step at which the lane was nearest, if that was within reach.
  std::optional<double> nearest_in_step(std::size_t lane, double first_slope) {
    BlockOrbit<Number>& orbit = orbits_[0];
    const Watch& watch = shots_[lane].flight->watch;
    const double tau = lane_of(tau_, lane);
    const double length = lane_of(orbits_.length(), lane);
    const Shift first = displacement(
        watch.target,
        each_component([lane](const Number& x) { return lane_of(plain(x), lane); }, orbit.before),
        tau);
    const std::array change{orbit.change(0, lane), orbit.change(1, lane), orbit.change(2, lane),
                            orbit.change(3, lane)};
    Bracket bracket({0, first_slope * length}, {1, lane_of(approach_.slope, lane) * length});
    double squared = 0;
    for (int tries = 0; tries < 40 && (tries == 0 || bracket.move() > 1e-13); ++tries) {
      const double fraction = bracket.next();
      Shift gap;
      Shift rate;
      for (std::size_t i = 0; i < 4; ++i) {
        const auto [value, slope] = change[i].at(fraction);
        gap[i] = first[i] + (i < 2 ? value : tau * value);
        rate[i] = i < 2 ? slope : tau * slope;
      }
      const Approach<double> there(gap, rate, lane_of(angle_weight_, lane));
      bracket.narrow({fraction, there.slope});
      squared = there.squared;
      const double doubt = larger(3 * bracket.move(), 0.05) * sqrt(dot(rate, rate));
      if (tries > 0 && sqrt(squared) > watch.reach + doubt) break;
    }
    return squared < watch.reach * watch.reach ? std::optional(bracket.next()) : std::nullopt;
  }

  void read(std::size_t lane, double clock, const StateOf<Number>& state,
            const Displacement<Real>& rate, Arrival& to) const {
    const auto& [owner, flight, first, passes] = shots_[lane];
    to.time = flight->time + clock;
    for (std::size_t i = 0; i < 4; ++i) {
      const double value = lane_of(plain(state[i]), lane);
      to.state[i] = i < 2 ? add_turns(value, lane_of(orbits_[0].turns[i], lane)) : value;
      to.rate[i] = lane_of(rate[i], lane);
      for (std::size_t k = 0; k < per_lane && first + k < flight->tangent_count; ++k)
        to.tangents[first + k][i] =
            lane_of(state[i].along(k), lane) * (i < 2 ? 1 : owner->pilot.tau);
    }
  }

  void land(std::size_t lane) {
    const Shot& shot = shots_[lane];
    read(lane, 0, orbits_[0].state, rate_, shot.flight->end);
    shot.flight->health = orbits_.health(lane);
    if (--shot.owner->shots_left == 0) go_on(shot.owner);
  }

  StateOf<Real> target_{};
  Real tau_ = 1.0;
  Real angle_weight_{};
  Real reach_{};
  Displacement<Real> rate_{};  ///< At the end of the last step, as is the next.
  Approach<Real> approach_{};
  KernelSpec spec_;
  Solver solver_;
  Orbits<Number> orbits_;
  std::list<Solving> solving_;
  std::deque<Shot> queue_;
  std::array<Shot, lanes> shots_{};
  std::uint64_t running_ = 0;
};

inline std::unique_ptr<Kernel> flight_kernel(const KernelSpec& spec, Solver solver) {
  if (spec.integrator.is_cartesian())
    return std::make_unique<FlightKernel<Dual<Block, 2>>>(spec, solver);
  return std::make_unique<FlightKernel<Dual<Block>>>(spec, solver);
}

}  // namespace dpchaos::detail
