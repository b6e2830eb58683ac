#include "kernel/schedule.hpp"
#include "measures/trajectory.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class TrajectoryKernel final : public LaneKernel<Trajectory, Block> {
 public:
  explicit TrajectoryKernel(const KernelSpec& given) : LaneKernel(given), samples_(spec.request) {}

 private:
  /// The values that are asked for.
  struct Sample {
    std::array<std::pair<Output, Real>, 20> values;
    std::size_t count = 0;

    void add(Output output, const Real& value) {
      if (output) values[count++] = {output, value};
    }
    void add(const Pair<Output>& outputs, const Pair<Real>& pair) {
      add(outputs.first, pair.first);
      add(outputs.second, pair.second);
    }
  };

  static bool wants(const Pair<Output>& outputs) { return outputs.first || outputs.second; }

  void begin(std::size_t lane, const Job& job) override {
    samples_.restart(lane);
    set_lane(l1_, lane, job.setup.pendulum.l1);
    set_lane(l2_, lane, job.setup.pendulum.l2);
    set_lane(shake_.first, lane, job.setup.drive.shake_x);
    set_lane(shake_.second, lane, job.setup.drive.shake_y);
    if (wants(out.arm_energies)) {
      const auto [first, second] = coefficients_by_arm(job.setup.pendulum);
      set_lane(by_arm_.first, lane, first);
      set_lane(by_arm_.second, lane, second);
    }
  }

  std::uint64_t observe() override {
    samples_.visit(
        orbits, running(), [this](const Real& elapsed) { return sample(elapsed); },
        [this](const Sample* found, std::size_t lane, std::size_t index) {
          for (const auto& [output, value] : std::span(found->values).first(found->count))
            rows[lane][output][index] = lane_of(value, lane);
        });
    return 0;
  }

  [[gnu::noinline]] const Sample* sample(const Real& elapsed) {
    BlockOrbit<Block>& orbit = orbits[0];
    const StateOf<Real> state = orbit.state_at(elapsed);
    const Coefficients<Real>& k = orbit.pendulum;
    const StateOf<Real> unwrapped = orbit.unwrapped(state);
    sample_.count = 0;
    for (std::size_t i = 0; i < state.size; ++i) sample_.add(out.state[i], unwrapped[i]);
    const SinCos<Real> wave =
        orbit.forces.is_driven() ? orbit.wave_at(elapsed) : SinCos<Real>{0.0, 0.0};
    const Pair<Real> pivot{shake_.first * wave.cos, shake_.second * wave.cos};
    sample_.add(out.pivot, pivot);
    if (out.ends.x1 || out.ends.y1 || out.ends.x2 || out.ends.y2) {
      const SinCos<Real> arm1 = sin_cos(state.theta1);
      const SinCos<Real> arm2 = sin_cos(state.theta2);
      const Positions<Real> ends = positions(l1_, l2_, arm1, arm2).from(pivot.first, pivot.second);
      sample_.add({out.ends.x1, out.ends.y1}, {ends.x1, ends.y1});
      sample_.add({out.ends.x2, out.ends.y2}, {ends.x2, ends.y2});
    }
    if (wants(out.tensions))
      sample_.add(out.tensions, tensions(k, orbit.drive, orbit.rough, wave, l1_, l2_, state));
    if (out.energy || out.kinetic_energy || out.potential_energy || wants(out.arm_energies)) {
      const Energies energies(k, state);
      sample_.add(out.energy, energies.total(k));
      sample_.add({out.kinetic_energy, out.potential_energy},
                  {energies.kinetic(k), energies.potential(k)});
      if (wants(out.arm_energies))
        sample_.add(out.arm_energies,
                    {energies.total(by_arm_.first), energies.total(by_arm_.second)});
    }
    if (wants(out.momenta)) sample_.add(out.momenta, momenta(k, state));
    return &sample_;
  }

  Sample sample_;
  Pair<Coefficients<Real>> by_arm_{};
  Schedule<Real> samples_;
  Real l1_{};
  Real l2_{};
  Pair<Real> shake_{};
};

}  // namespace

std::unique_ptr<Kernel> Trajectory::kernel(const KernelSpec& spec) {
  return std::make_unique<TrajectoryKernel>(spec);
}

}  // namespace dpchaos::detail
