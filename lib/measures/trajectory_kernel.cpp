#include "kernel/schedule.hpp"
#include "measures/trajectory.hpp"
#include "numeric/block.hpp"
#include "steppers/error_bound.hpp"

namespace dpchaos::detail {
namespace {

template <class Number>
class TrajectoryKernel final : public LaneKernel<Trajectory, Number> {
 public:
  explicit TrajectoryKernel(const KernelSpec& spec)
      : LaneKernel<Trajectory, Number>(spec),
        samples_(this->spec.request),
        bound_(spec.integrator) {}

 private:
  using Real = Plain<Number>;
  struct Sample {
    StateOf<Real> state;
    Positions<Real> ends;
    Real energy;
    Pair<Real> tensions;
  };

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
        [this](const Sample& values, std::size_t lane, std::size_t index) {
          store(values, lane, index);
        });
    return bounded ? lane_bits(this->orbits.began() > needed_until_) : 0;
  }

  [[gnu::noinline]] Sample sample(const Real& elapsed) {
    BlockOrbit<Number>& orbit = this->orbits[0];
    const StateOf<Real> state = rounded(orbit.state_at(elapsed));
    const Coefficients<Real> pendulum = rounded(orbit.pendulum);
    const SinCos<Real> arm1 = sin_cos(state.theta1);
    const SinCos<Real> arm2 = sin_cos(state.theta2);
    return {orbit.unwrapped(state), positions(l1_, l2_, arm1, arm2), energy(pendulum, state),
            tensions(pendulum, l1_, l2_, arm1, arm2, state.omega1, state.omega2)};
  }

  void store(const Sample& values, std::size_t lane, std::size_t index) const {
    const Trajectory& out = this->out;
    const auto put = [&, &row = this->rows[lane]](Output output, const Real& value) {
      if (output) row[output][index] = lane_of(value, lane);
    };
    for (std::size_t i = 0; i < values.state.size; ++i) put(out.state[i], values.state[i]);
    put(out.x1, values.ends.x1);
    put(out.y1, values.ends.y1);
    put(out.x2, values.ends.x2);
    put(out.y2, values.ends.y2);
    put(out.energy, values.energy);
    put(out.tension1, values.tensions.first);
    put(out.tension2, values.tensions.second);
    if (this->spec.bounded) put(out.error_bound, bound_.distance());
  }

  Schedule<Real> samples_;
  Real l1_{};
  Real l2_{};
  ErrorBound<Real> bound_;
  Real needed_until_{};
};

}  // namespace

std::unique_ptr<Kernel> Trajectory::kernel(const KernelSpec& spec) {
  if (spec.integrator.double_double)
    return std::make_unique<TrajectoryKernel<DoubleDouble<Block>>>(spec);
  return std::make_unique<TrajectoryKernel<Block>>(spec);
}

}  // namespace dpchaos::detail
