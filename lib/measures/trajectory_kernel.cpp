#include "kernel/sampler.hpp"
#include "kernel/schedule.hpp"
#include "measures/trajectory.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class TrajectoryKernel final : public LaneKernel<Trajectory, Block> {
 public:
  explicit TrajectoryKernel(const KernelSpec& given)
      : LaneKernel(given), sampler_(wanted(), time_sign), samples_(spec.request) {}

 private:
  [[nodiscard]] MotionVariables wanted() const {
    MotionVariables all;
    for (const auto& [output, index] : out.stored) all.set(index);
    return all;
  }

  void begin(std::size_t lane, const Job& job) override {
    samples_.restart(lane);
    sampler_.load(lane, job.setup);
  }

  std::uint64_t observe() override {
    samples_.visit(
        orbits, running(),
        [this](const Real& elapsed) {
          return &sampler_.at(orbits[0], orbits[0].state_at(elapsed), elapsed);
        },
        [this](const Sampler<Real>::Values* values, std::size_t lane, std::size_t sample) {
          for (const auto& [output, index] : out.stored)
            rows[lane][output][sample] = lane_of((*values)[index], lane);
        });
    return 0;
  }

  Sampler<Real> sampler_;
  Schedule<Real> samples_;
};

}  // namespace

std::unique_ptr<Kernel> Trajectory::kernel(const KernelSpec& spec) {
  return std::make_unique<TrajectoryKernel>(spec);
}

}  // namespace dpchaos::detail
