#include "kernel/lane_kernel.hpp"
#include "measures/flip.hpp"
#include "numeric/block.hpp"
#include "steppers/crossings.hpp"
#include "steppers/error_bound.hpp"

namespace dpchaos::detail {
namespace {

template <class Number>
class FlipKernel final : public LaneKernel<Flip, Number> {
 public:
  explicit FlipKernel(const KernelSpec& spec)
      : LaneKernel<Flip, Number>(spec),
        bound_(spec.integrator),
        watched_(watched_arms(spec.request)) {}

 private:
  [[gnu::flatten]] bool answer_without_integrating(const Job& job) override {
    const bool hopeless = flip_margin(job.setup, watched_) < 0;
    job.row.set(this->out.arm, 0);
    job.row.set(this->out.outcome, hopeless ? Flip::impossible : Flip::none_in_time);
    return hopeless;
  }

  void begin(std::size_t lane, const Job& job) override {
    if (!this->spec.bounded) return;
    bound_.restart(lane, job.setup);
    lost_ &= ~(std::uint64_t{1} << lane);
    for (std::size_t arm = 0; arm < 2; ++arm) {
      job.row.set(this->out.earliest[arm], infinity);
      job.row.set(this->out.latest[arm], infinity);
    }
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
        if (locate_flip(arm, lane)) found |= std::uint64_t{1} << lane;
      });
    }
    return found;
  }

  /// No size that the arm's angle had in the last step was larger.
  [[nodiscard]] Plain<Number> reach(std::size_t arm) const {
    const BlockOrbit<Number>& orbit = this->orbits[0];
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
        const auto lower = [&](const std::array<Output, 2>& outputs, double time) {
          double& known = this->rows[lane][outputs[arm]][0];
          known = smaller(known, time);
        };
        const double error = lane_of(bound_.angle(), lane);
        if (error == infinity)
          return lower(this->out.earliest, lane_of(this->orbits.began(), lane));
        lower(this->out.earliest, shifted_flip_in_step(this->orbits, arm, lane, error));
        lower(this->out.latest, shifted_flip_in_step(this->orbits, arm, lane, -error));
      });
    }
  }

  /// Records a flip of this arm in the last step, unless an earlier one is on record.
  [[gnu::noinline]] bool locate_flip(std::size_t arm, std::size_t lane) {
    const Row& row = this->rows[lane];
    const double time = flip_in_step(this->orbits, arm, lane);
    if (time < infinity && !(row.get(this->out.time) <= time)) {
      row.set(this->out.time, time);
      row.set(this->out.arm, static_cast<double>(arm + 1));
      row.set(this->out.outcome, Flip::flipped);
    }
    return row.get(this->out.outcome) == double{Flip::flipped};
  }

  ErrorBound<Plain<Number>> bound_;
  std::uint64_t lost_ = 0;  ///< The lanes whose error has no bound any more.
  WatchedArms watched_;
};

}  // namespace

std::unique_ptr<Kernel> Flip::kernel(const KernelSpec& spec) {
  if (spec.integrator.double_double) return std::make_unique<FlipKernel<DoubleDouble<Block>>>(spec);
  return std::make_unique<FlipKernel<Block>>(spec);
}

}  // namespace dpchaos::detail
