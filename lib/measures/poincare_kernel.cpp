#include "kernel/lane_kernel.hpp"
#include "measures/poincare.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class PoincareKernel final : public LaneKernel<Poincare, Block> {
 public:
  explicit PoincareKernel(const KernelSpec& given)
      : LaneKernel(given),
        arm_(given.request.option<std::string>("arm") == "1" ? 0 : 1),
        at_(wrapped(given.request.option<double>("at"))),
        sign_(given.request.option<std::string>("direction") == "forward" ? 1 : -1) {}

 private:
  bool answer_without_integrating(const Job& job) override {
    job.row.set(out.count, 0);
    return stays_at_rest(job.setup);
  }

  void begin(std::size_t /*lane*/, const Job& /*job*/) override {}

  std::uint64_t observe() override {
    const BlockOrbit<Real>& orbit = orbits[0];
    const Real first = past_section(orbit.before[arm_]);
    const Real last = past_section(orbit.state[arm_]);
    const Real low = smaller(first, last) - orbit.overshoot[arm_];
    const Real high = larger(first, last) + orbit.overshoot[arm_];
    const auto near = (low <= 0.0 && high > 0.0) || low <= -2 * pi || high >= 2 * pi;
    std::uint64_t full = 0;
    for_each_lane(lane_bits(near) & running(), [&](std::size_t lane) {
      // A step that turns the arm further than this has blown up, or is about to.
      const double least = std::ceil(larger(lane_of(low, lane) / (2 * pi), -1000.0));
      const double most = smaller(lane_of(high, lane) / (2 * pi), 1000.0);
      for (auto turn = static_cast<int>(least); turn <= most; ++turn) record(lane, turn);
      if (is_full(rows[lane])) full |= std::uint64_t{1} << lane;
    });
    return full;
  }

  /// A few crossings are read one by one, and many as a picture of the whole region.
  void finish(std::size_t lane) override {
    if (rows[lane].get(out.count) > 100) check.need_no_digits(lane);
  }

  /// It rises through a whole number of turns at each crossing.
  template <class Angle>
  [[nodiscard]] Angle past_section(const Angle& angle) const {
    return sign_ * (angle - at_);
  }

  [[nodiscard]] bool is_full(const Row& row) const {
    return row[out.count][0] == static_cast<double>(row[out.time].size());
  }

  [[gnu::noinline]] void record(std::size_t lane, double turn) {
    BlockOrbit<Real>& orbit = orbits[0];
    const Row& row = rows[lane];
    const auto pick = [lane](const Real& x) { return lane_of(x, lane); };
    Polynomial angle = orbit.change(arm_, lane);
    angle.scale(sign_);
    angle.terms[0] = subtract_turns(past_section(pick(orbit.before[arm_])), turn);
    RiseFinder rises(angle, subtract_turns(past_section(pick(orbit.state[arm_])), turn));
    for (std::optional<double> fraction; !is_full(row) && (fraction = rises.next());) {
      StateOf<double> state{};
      for (std::size_t i = 0; i < state.size; ++i) {
        state[i] =
            i == arm_ ? at_ : pick(orbit.before[i]) + orbit.change(i, lane).at(*fraction).value;
      }
      if (sign_ * state[arm_ + 2] <= 0) continue;
      const auto point = static_cast<std::size_t>(row[out.count][0]++);
      const Pair<double> both = momenta(each_coefficient(pick, orbit.pendulum), state);
      row[out.angle][point] = wrapped(state[1 - arm_]);
      row[out.momentum][point] = arm_ == 0 ? both.second : both.first;
      row[out.time][point] = fma(*fraction, pick(orbits.length()), pick(orbits.began()));
    }
  }

  std::size_t arm_;
  double at_;
  double sign_;
};

}  // namespace

std::unique_ptr<Kernel> Poincare::kernel(const KernelSpec& spec) {
  return std::make_unique<PoincareKernel>(spec);
}

}  // namespace dpchaos::detail
