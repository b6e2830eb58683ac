#include "kernel/schedule.hpp"
#include "measures/linear.hpp"
#include "model/small_angles.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class LinearKernel final : public LaneKernel<Linear, Block> {
 public:
  explicit LinearKernel(const KernelSpec& given)
      : LaneKernel(given),
        history_(spec.request),
        samples_per_step_(spec.integrator.is_adaptive() ? 8 : 1) {}

 private:
  void begin(std::size_t lane, const Job& job) override {
    const auto [k, start, turns] = NearRest(job.setup);
    for (std::size_t arm = 0; arm < 2; ++arm) set_lane(start_turns_[arm], lane, turns[arm]);
    theory_.load(lane, k, start);
    history_.restart(lane);
    set_lane(worst_, lane, 0.0);
    set_lane(amplitude_, lane, larger(abs(start.theta1), abs(start.theta2)));
    const auto [slow, fast] = squared_mode_frequencies(k);
    job.row[out.mode_frequency][0] = sqrt(slow);
    job.row[out.mode_frequency][1] = sqrt(fast);
  }

  std::uint64_t observe() override {
    BlockOrbit<Real>& orbit = orbits[0];
    for (int sample = 1; sample <= samples_per_step_; ++sample) {
      const Real elapsed = orbits.length() * (1.0 * sample / samples_per_step_);
      const StateOf<Real> state =
          sample < samples_per_step_ ? orbit.state_at(elapsed) : orbit.state;
      const Pair<Real> small = theory_.angles_at(orbits.began() + elapsed);
      for (std::size_t arm = 0; arm < 2; ++arm) {
        const Real& predicted = arm == 0 ? small.first : small.second;
        const Real angle = add_turns(state[arm], orbit.turns[arm] - start_turns_[arm]);
        worst_ = larger(worst_, abs(angle - predicted));
        amplitude_ = larger(amplitude_, abs(predicted));
      }
    }
    history_.visit(
        orbits, running(),
        [&](const Real& elapsed) {
          const Pair<Real> small = theory_.angles_at(orbits.began() + elapsed);
          return Pair<Real>{add_turns(small.first, start_turns_[0]),
                            add_turns(small.second, start_turns_[1])};
        },
        [this](const Pair<Real>& small, std::size_t lane, std::size_t i) {
          rows[lane][out.angles[0]][i] = lane_of(small.first, lane);
          rows[lane][out.angles[1]][i] = lane_of(small.second, lane);
        });
    return 0;
  }

  void finish(std::size_t lane) override {
    const double worst = lane_of(worst_, lane);
    rows[lane].set(out.error, worst == 0 ? 0 : worst / lane_of(amplitude_, lane));
  }

  SmallAngleMotion<Real> theory_;
  Schedule<Real> history_;
  std::array<Real, 2> start_turns_{};
  Real worst_{};
  Real amplitude_{};
  /// How often the two are compared in each step. A Taylor step can span a third of a period.
  int samples_per_step_;
};

}  // namespace

std::unique_ptr<Kernel> Linear::kernel(const KernelSpec& spec) {
  return std::make_unique<LinearKernel>(spec);
}

}  // namespace dpchaos::detail
