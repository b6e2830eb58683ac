#include "kernel/lane_kernel.hpp"
#include "measures/flip.hpp"
#include "numeric/block.hpp"
#include "steppers/crossings.hpp"

namespace dpchaos::detail {
namespace {

class FlipKernel final : public LaneKernel<Flip, Block> {
 public:
  explicit FlipKernel(const KernelSpec& given)
      : LaneKernel(given), watched_(watched_arms(given.request)) {
    // A start that this leaves short of digits gets more.
    if (given.bound == Bound::quick &&
        given.verify.mode_for(given.integrator) >= Verify::Mode::refine)
      per_step_error_ = 1 / step_error(given.integrator);
  }

 private:
  [[gnu::flatten]] bool answer_without_integrating(const Job& job) override {
    const Flip::Outcome known = flip_margin(job.setup, watched_) < 0 ? Flip::impossible
                                : is_balanced(job.setup)             ? Flip::balanced
                                                                     : Flip::none_in_time;
    job.row.set(out.arm, 0);
    job.row.set(out.outcome, known);
    return known != Flip::none_in_time;
  }

  void begin(std::size_t lane, const Job& job) override {
    flips_[lane] = {};
    const std::uint64_t bit = std::uint64_t{1} << lane;
    came_close_ &= ~bit;
    const Coefficients<double> k = orbits[0].pendulum_on(lane);
    counterweighted_ =
        hangs_upward(k, 0) || hangs_upward(k, 1) ? counterweighted_ | bit : counterweighted_ & ~bit;
    if (coasts_) may_coast = ~counterweighted_;
    if (!watches_energy_) return;
    taus_[lane] = time_scale(job.setup);
    set_lane(barrier_, lane, 0.99 * flip_barrier(job.setup, watched_));
  }

  std::uint64_t observe() override {
    if (per_step_error_ > 0) orbits.allow_for(per_step_error_ * check.error());
    std::uint64_t looked_at = came_close_ & running();
#pragma GCC unroll 2
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (!watched_[arm]) continue;
      const std::uint64_t near = (lane_bits(reach(arm) >= pi) | counterweighted_) & running();
      for_each_lane(near, [&](std::size_t lane) { look_for_flip(arm, lane); });
      looked_at |= near;
    }
    std::uint64_t flipped = 0;
    for_each_lane(looked_at, [&](std::size_t lane) {
      if (conclude(lane)) flipped |= std::uint64_t{1} << lane;
    });
    if (!watches_energy_) return flipped;
    for_each_lane(lane_bits(orbits[0].expected_energy() < barrier_) & running(),
                  [&](std::size_t lane) {
                    if (is_trapped(lane)) flipped |= std::uint64_t{1} << lane;
                  });
    return flipped;
  }

  /// Whether friction has left the true orbit too little energy for a flip.
  [[nodiscard, gnu::noinline]] bool is_trapped(std::size_t lane) const {
    const Coefficients<double> k = orbits[0].pendulum_on(lane);
    const StateOf<double> state = orbits[0].state_on(lane);
    const Displacement<double> gradient = energy_gradient(k, state, taus_[lane]);
    return energy(k, state) + 2 * lane_of(check.error(), lane) * sqrt(dot(gradient, gradient)) <
           lane_of(barrier_, lane);
  }

  /// No size that the arm's true angle had in the last step was larger.
  [[nodiscard]] Real reach(std::size_t arm) const {
    const BlockOrbit<Block>& orbit = orbits[0];
    return larger(abs(orbit.before[arm]), abs(orbit.state[arm])) +
           (orbit.overshoot[arm] + check.error());
  }

  [[gnu::noinline]] void look_for_flip(std::size_t arm, std::size_t lane) {
    flips_[lane][arm].add(flip_in_step(orbits, arm, lane, lane_of(check.error(), lane)));
  }

  /// Returns whether an arm has flipped.
  [[gnu::noinline]] bool conclude(std::size_t lane) {
    const std::size_t arm = flips_[lane][1].time < flips_[lane][0].time ? 1 : 0;
    const Crossing& other = flips_[lane][1 - arm];
    Crossing flip = flips_[lane][arm];
    flip.add(other);
    if (flip.earliest == infinity) return false;
    if (flip.time == infinity) {
      // An arm that only grazes the top may have gone over, however small the error is.
      came_close_ |= std::uint64_t{1} << lane;
      if (lane_of(orbits.time(), lane) > flip.earliest + check.time_within(lane)) check.doubt(lane);
      return false;
    }
    rows[lane].set(out.time, time_sign * flip.time);
    rows[lane].set(out.arm, static_cast<double>(arm + 1));
    rows[lane].set(out.outcome, Flip::flipped);
    check.time_event(lane, flip.time_error());
    // Of two arms that flip together, either may be named.
    if (other.earliest < flip.latest && flip.time_error() > 1e-4 * check.time_within(lane))
      check.doubt(lane);
    came_close_ &= ~(std::uint64_t{1} << lane);
    return true;
  }

  void finish(std::size_t lane) override {
    if ((came_close_ >> lane & 1U) != 0) check.doubt(lane);
    check.settle(lane);
  }

  std::array<std::array<Crossing, 2>, lanes> flips_{};  ///< Of each arm, over all steps so far.
  std::uint64_t came_close_ = 0;       ///< The lanes that may have flipped, but were not seen to.
  std::uint64_t counterweighted_ = 0;  ///< Those with an arm whose top is at an angle of 0.
  Real barrier_{};                     ///< A little below the least energy for a flip.
  std::array<double, lanes> taus_{};
  WatchedArms watched_;
  bool coasts_ =
      !spec.integrator.is_adaptive() && !spec.forces.is_driven() && !spec.forces.is_rough();
  bool watches_energy_ = spec.forces.has_friction && !coasts_;
  double per_step_error_ = 0;  ///< 0 if the steps are to keep their tolerance.
};

}  // namespace

std::unique_ptr<Kernel> Flip::kernel(const KernelSpec& spec) {
  return std::make_unique<FlipKernel>(spec);
}

}  // namespace dpchaos::detail
