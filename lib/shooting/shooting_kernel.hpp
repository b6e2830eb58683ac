// The kernel that runs solvers, by integrating the segments that they ask for on its lanes.
#pragma once

#include <deque>
#include <list>

#include "kernel/lane_kernel.hpp"
#include "numeric/block.hpp"
#include "numeric/bracket.hpp"
#include "shooting/segment.hpp"
#include "steppers/crossings.hpp"

namespace dpchaos::detail {

/// A segment takes as many lanes as it needs to carry its tangents. Each lane's clock begins at
/// minus the segment's time, so that all of them end at 0.
template <class Number>
class ShootingKernel final : public Kernel {
 public:
  ShootingKernel(KernelSpec spec, Solver solver)
      : spec_(std::move(spec)), solver_(solver), orbits_(spec_.integrator, spec_.forces, 0, 1) {}

  [[nodiscard]] bool has_room() const override { return running_ != all_lanes; }
  [[nodiscard]] bool busy() const override { return !solvers_.empty(); }
  [[nodiscard]] double left_to_do() const override { return static_cast<double>(solvers_.size()); }

  void start(const Job& job) override {
    RunningSolver& added = solvers_.emplace_front(job, solver_, spec_);
    added.context.waiting = added.task.handle();
    resume(solvers_.begin());
    fill_lanes();
  }

  void advance() override {
    std::uint64_t ended = 0;
    orbits_.use_lanes(running_);
    for (int steps = 0; steps < 256 && ended == 0; ++steps) {
      orbits_.step();
      observe();
      ended = (orbits_.ended() | pass_gates()) & running_;
      useful_steps += static_cast<std::uint64_t>(std::popcount(running_));
      possible_steps += lanes;
    }
    running_ &= ~ended;
    for_each_lane(ended, [this](std::size_t lane) { finish(lane); });
    fill_lanes();
  }

 private:
  using Real = Plain<Number>;
  static constexpr std::size_t lanes = Traits<Number>::lanes;
  static constexpr std::size_t per_lane = tangent_count<Number>;
  static constexpr std::uint64_t all_lanes = ~std::uint64_t{0} >> (64 - lanes);

  struct RunningSolver {
    RunningSolver(Job given, Solver solver, const KernelSpec& spec)
        : job(std::move(given)), context{job.setup.pendulum}, task(solver(context, spec, job)) {}

    Job job;
    SolverContext context;
    Task<Health> task;
    std::size_t assignments_left = 0;
  };
  using Owner = typename std::list<RunningSolver>::iterator;

  /// One lane's share of a segment: the orbit, and the tangents from `first_tangent` on.
  struct Assignment {
    Owner owner;
    Segment* segment;
    std::size_t first_tangent;
    std::size_t approaches = 0;  ///< How many this lane has recorded.
  };

  /// The squared distance from the target, and half of its time derivative.
  template <class Value>
  struct Separation {
    Value squared, slope;

    Separation() = default;
    Separation(Displacement<Value> gap, const Displacement<Value>& rate,
               const Value& angle_weight) {
      for (std::size_t arm = 0; arm < 2; ++arm) gap[arm] = angle_weight * gap[arm];
      squared = dot(gap, gap);
      slope = dot(gap, rate);
    }
  };

  /// Runs a solver until it returns or asks for more segments.
  void resume(Owner owner) {
    owner->context.waiting.resume();
    if (owner->task.handle().done()) {
      owner->job.row.close(owner->task.result());
      solvers_.erase(owner);
      return;
    }
    for (Segment& segment : owner->context.wanted) {
      segment.approaches.clear();
      segment.crossings.clear();
      for (std::size_t first = 0; first < segment.tangent_count; first += per_lane) {
        queue_.push_back({owner, &segment, first});
        ++owner->assignments_left;
      }
    }
  }

  void fill_lanes() {
    for (; has_room() && !queue_.empty(); queue_.pop_front()) {
      const auto lane = static_cast<std::size_t>(std::countr_one(running_));
      assignments_[lane] = queue_.front();
      load(lane);
      running_ |= std::uint64_t{1} << lane;
    }
  }

  void load(std::size_t lane) {
    const auto& [owner, segment, first, approaches] = assignments_[lane];
    const OrbitPoint& start = segment->start;
    const Target& target = segment->target;
    const double tau = owner->context.tau;
    orbits_.restart_clock(lane, -segment->time);
    orbits_[0].load(lane, {owner->context.pendulum, std::bit_cast<State>(start.state)});
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t k = 0; k < per_lane && first + k < segment->tangent_count; ++k)
        set_lane(orbits_[0].state[i].along(k), lane,
                 start.tangents[first + k][i] / (i < 2 ? 1 : tau));
      set_lane(target_[i], lane, target.state[i]);
    }
    const double angle_weight = target.ignores_angles ? 0 : 1;
    const Separation<double> now(displacement(target.state, start.state, tau), start.rate,
                                 angle_weight);
    const Gate& gate = segment->gate;
    for (std::uint64_t& each : gated_) each &= ~(std::uint64_t{1} << lane);
    if (gate.count > 0 && first == 0) gated_[gate.arm] |= std::uint64_t{1} << lane;
    set_lane(gate_angle_, lane, gate.at);
    set_lane(tau_, lane, tau);
    set_lane(angle_weight_, lane, angle_weight);
    set_lane(radius_, lane, target.radius);
    set_lane(separation_.squared, lane, now.squared);
    set_lane(separation_.slope, lane, now.slope);
  }

  /// Looks for lanes whose distance from the target had a minimum in the last step.
  [[gnu::flatten]] void observe() {
    const BlockOrbit<Number>& orbit = orbits_[0];
    const StateOf<Real> state = rounded(orbit.state);
    rate_ = flow(orbit.pendulum, state, tau_);
    const Separation<Real> before = std::exchange(
        separation_, Separation<Real>(displacement(target_, state, tau_), rate_, angle_weight_));
    const Real within = radius_ + orbits_.length() * sqrt(dot(rate_, rate_));
    const std::uint64_t has_minimum =
        lane_bits(before.slope < 0.0 && separation_.slope >= 0.0 && radius_ > 0.0 &&
                  smaller(before.squared, separation_.squared) < within * within);
    if ((has_minimum & running_) != 0) record_approaches(has_minimum & running_, before.slope);
  }

  /// Records the crossings of the last step. Returns the lanes that have all that they want.
  std::uint64_t pass_gates() {
    static constexpr std::array either_way{1.0, -1.0};
    BlockOrbit<Number>& orbit = orbits_[0];
    std::uint64_t full = 0;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if ((gated_[arm] & running_) == 0) continue;
      for_passes_of_arm(
          orbit, arm, gate_angle_, gated_[arm] & running_, either_way, passes_,
          [&](std::size_t lane) {
            Segment& segment = *assignments_[lane].segment;
            for (const auto& [place, sign] : passes_) {
              SectionCrossing found{segment.time + fma(place, lane_of(orbits_.length(), lane),
                                                       lane_of(orbits_.began(), lane))};
              if (found.time < segment.gate.after || segment.crossings.size() == segment.gate.count)
                continue;
              for (std::size_t i = 0; i < 4; ++i)
                found.state[i] = i == arm ? segment.gate.at
                                          : lane_of(plain(orbit.before[i]), lane) +
                                                orbit.change(i, lane).at(place).value;
              segment.crossings.push_back(found);
            }
            if (segment.crossings.size() == segment.gate.count) full |= std::uint64_t{1} << lane;
          });
    }
    return full;
  }

  [[gnu::noinline]] void record_approaches(std::uint64_t has_minimum, const Real& first_slope) {
    Real elapsed = 0.0;
    std::uint64_t near = 0;
    for_each_lane(has_minimum, [&](std::size_t lane) {
      const std::optional<double> fraction = nearest_in_step(lane, lane_of(first_slope, lane));
      if (!fraction) return;
      set_lane(elapsed, lane, *fraction * lane_of(orbits_.length(), lane));
      near |= std::uint64_t{1} << lane;
    });
    if (near == 0) return;
    const StateOf<Number> state = orbits_[0].state_at(elapsed);
    const Displacement<Real> rate = flow(orbits_[0].pendulum, rounded(state), tau_);
    for_each_lane(near, [&](std::size_t lane) {
      Assignment& assignment = assignments_[lane];
      std::vector<OrbitPoint>& approaches = assignment.segment->approaches;
      if (approaches.size() == assignment.approaches++) approaches.emplace_back();
      read(lane, lane_of(orbits_.began(), lane) + lane_of(elapsed, lane), state, rate,
           approaches[assignment.approaches - 1]);
    });
  }

  /// The fraction of the last step at which the lane was closest, if within the target's radius.
  std::optional<double> nearest_in_step(std::size_t lane, double first_slope) {
    BlockOrbit<Number>& orbit = orbits_[0];
    const Target& target = assignments_[lane].segment->target;
    const double tau = lane_of(tau_, lane);
    const double length = lane_of(orbits_.length(), lane);
    const PhaseVector first = displacement(
        target.state,
        each_component([lane](const Number& x) { return lane_of(plain(x), lane); }, orbit.before),
        tau);
    const std::array change{orbit.change(0, lane), orbit.change(1, lane), orbit.change(2, lane),
                            orbit.change(3, lane)};
    Bracket bracket({0, first_slope * length}, {1, lane_of(separation_.slope, lane) * length});
    double squared = 0;
    for (int tries = 0; tries < 40 && (tries == 0 || bracket.move() > 1e-13); ++tries) {
      const double fraction = bracket.next();
      PhaseVector gap;
      PhaseVector rate;
      for (std::size_t i = 0; i < 4; ++i) {
        const auto [value, slope] = change[i].at(fraction);
        gap[i] = first[i] + (i < 2 ? value : tau * value);
        rate[i] = i < 2 ? slope : tau * slope;
      }
      const Separation<double> there(gap, rate, lane_of(angle_weight_, lane));
      bracket.narrow({fraction, there.slope});
      squared = there.squared;
      const double uncertainty = larger(3 * bracket.move(), 0.05) * sqrt(dot(rate, rate));
      if (tries > 0 && sqrt(squared) > target.radius + uncertainty) break;
    }
    return squared < target.radius * target.radius ? std::optional(bracket.next()) : std::nullopt;
  }

  void read(std::size_t lane, double clock, const StateOf<Number>& state,
            const Displacement<Real>& rate, OrbitPoint& to) const {
    const auto& [owner, segment, first, approaches] = assignments_[lane];
    to.time = segment->time + clock;
    for (std::size_t i = 0; i < 4; ++i) {
      const double value = lane_of(plain(state[i]), lane);
      to.state[i] = i < 2 ? add_turns(value, lane_of(orbits_[0].turns[i], lane)) : value;
      to.rate[i] = lane_of(rate[i], lane);
      for (std::size_t k = 0; k < per_lane && first + k < segment->tangent_count; ++k)
        to.tangents[first + k][i] =
            lane_of(state[i].along(k), lane) * (i < 2 ? 1 : owner->context.tau);
    }
  }

  void finish(std::size_t lane) {
    const Assignment& assignment = assignments_[lane];
    read(lane, lane_of(orbits_.time(), lane), orbits_[0].state, rate_, assignment.segment->end);
    assignment.segment->health = orbits_.health(lane);
    if (--assignment.owner->assignments_left == 0) resume(assignment.owner);
  }

  StateOf<Real> target_{};
  Real tau_ = 1.0;
  Real angle_weight_{};
  Real radius_{};
  Real gate_angle_{};
  std::array<std::uint64_t, 2> gated_{};  ///< For each arm, the lanes whose gate it passes.
  std::vector<Pass> passes_;
  Displacement<Real> rate_{};  ///< This and the separation are at the end of the last step.
  Separation<Real> separation_{};
  KernelSpec spec_;
  Solver solver_;
  Orbits<Number> orbits_;
  std::list<RunningSolver> solvers_;
  std::deque<Assignment> queue_;
  std::array<Assignment, lanes> assignments_{};
  std::uint64_t running_ = 0;
};

inline std::unique_ptr<Kernel> shooting_kernel(const KernelSpec& spec, Solver solver) {
  if (spec.integrator.is_cartesian())
    return std::make_unique<ShootingKernel<Dual<Block, 2>>>(spec, solver);
  return std::make_unique<ShootingKernel<Dual<Block>>>(spec, solver);
}

}  // namespace dpchaos::detail
