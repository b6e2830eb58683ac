#include "kernel/lane_kernel.hpp"
#include "measures/poincare.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class PoincareKernel final : public LaneKernel<Poincare, Block> {
 public:
  explicit PoincareKernel(const KernelSpec& given) : LaneKernel(given) {}

 private:
  bool answer_without_integrating(const Job& job) override {
    job.row.set(out.count, 0);
    return stays_at_rest(job.setup);
  }

  void begin(std::size_t /*lane*/, const Job& /*job*/) override {}

  std::uint64_t observe() override {
    const BlockOrbit<Real>& orbit = orbits[0];
    const Real low = smaller(orbit.before.theta1, orbit.state.theta1) - orbit.overshoot[0];
    const Real high = larger(orbit.before.theta1, orbit.state.theta1) + orbit.overshoot[0];
    const auto near = (low <= 0.0 && high > 0.0) || high - low > pi;
    std::uint64_t full = 0;
    for_each_lane(lane_bits(near) & running(), [&](std::size_t lane) {
      // A step that turns the arm further than this has blown up, or is about to.
      const double first = std::ceil(larger(lane_of(low, lane) / (2 * pi), -1000.0));
      const double last = smaller(lane_of(high, lane) / (2 * pi), 1000.0);
      for (auto turn = static_cast<int>(first); turn <= last; ++turn) record(lane, turn);
      if (is_full(rows[lane])) full |= std::uint64_t{1} << lane;
    });
    return full;
  }

  [[nodiscard]] bool is_full(const Row& row) const {
    return row[out.count][0] == static_cast<double>(row[out.time].size());
  }

  [[gnu::noinline]] void record(std::size_t lane, double turn) {
    BlockOrbit<Real>& orbit = orbits[0];
    const Row& row = rows[lane];
    const auto pick = [lane](const Real& x) { return lane_of(x, lane); };
    Polynomial angle = orbit.change(0, lane);
    angle.terms[0] = subtract_turns(pick(orbit.before.theta1), turn);
    RiseFinder rises(angle, subtract_turns(pick(orbit.state.theta1), turn));
    for (std::optional<double> fraction; !is_full(row) && (fraction = rises.next());) {
      StateOf<double> state{};
      for (std::size_t i = 1; i < state.size; ++i) {
        state[i] = pick(orbit.before[i]) + orbit.change(i, lane).at(*fraction).value;
      }
      if (state.omega1 <= 0) continue;
      const auto point = static_cast<std::size_t>(row[out.count][0]++);
      row[out.angle][point] = wrapped(state.theta2);
      row[out.momentum][point] = momentum2(each_coefficient(pick, orbit.pendulum), state);
      row[out.time][point] = fma(*fraction, pick(orbits.length()), pick(orbits.began()));
    }
  }
};

}  // namespace

std::unique_ptr<Kernel> Poincare::kernel(const KernelSpec& spec) {
  return std::make_unique<PoincareKernel>(spec);
}

}  // namespace dpchaos::detail
