#include "kernel/lane_kernel.hpp"
#include "kernel/tracer.hpp"
#include "measures/poincare.hpp"
#include "numeric/block.hpp"
#include "steppers/crossings.hpp"

namespace dpchaos::detail {
namespace {

bool only_adds_angles(const Formula& formula) {
  return std::ranges::all_of(formula.steps, [](const Formula::Step& step) {
    using enum Operation;
    return step.operation == name ? step.name - Question::first_variable <= MotionVariable::theta2
                                  : step.operation == add || step.operation == subtract ||
                                        step.operation == negate || step.operation == constant;
  });
}

class PoincareKernel final : public LaneKernel<Poincare, Block> {
 public:
  explicit PoincareKernel(const KernelSpec& given)
      : LaneKernel(given),
        where_(spec.request.option<Questions>("where")),
        arm_(spec.request.option<std::string>("arm") == "1" ? 0 : 1),
        is_angle_(where_.empty() || only_adds_angles(where_[0].formula)),
        at_(spec.request.option<double>("at")) {
    if (is_angle_) at_ = wrapped(at_);
    if (!where_.empty()) tracer_.emplace(where_, orbits, 0, time_sign);
    const auto& direction = spec.request.option<std::string>("direction");
    if (direction != "backward") signs_.push_back(time_sign);
    if (direction != "forward") signs_.push_back(-time_sign);
  }

 private:
  bool answer_without_integrating(const Job& job) override {
    job.row.set(out.count, 0);
    return where_.empty() && stays_at_rest(job.setup);
  }

  void begin(std::size_t lane, const Job& job) override {
    if (tracer_) tracer_->restart(lane, job.setup);
    ended_ &= ~(std::uint64_t{1} << lane);
  }

  std::uint64_t observe() override {
    tracer_ ? follow_formula(*tracer_) : follow_arm();
    return ended_;
  }

  /// The step's own polynomial is that of the angle, so it needs no tracer.
  void follow_arm() {
    for_passes_of_arm(orbits[0], arm_, at_, running(), signs_, passes_, [this](std::size_t lane) {
      record(lane, {0, 1});
    });
  }

  [[gnu::noinline]] void follow_formula(Tracer<Real>& tracer) {
    const auto& curve = tracer.curves[0];
    const auto near = [&] {
      const Real off = curve.series.mean() - at_;
      return lane_bits(abs(is_angle_ ? fnma(2 * pi, nearest_integer(off, 0.5 / pi), off) : off) <=
                       curve.reach());
    };
    const auto take = [&](std::uint64_t some) {
      for_each_lane(near() & some & ~ended_, [&](std::size_t lane) {
        const auto pick = [lane](const Real& x) { return lane_of(x, lane); };
        const Polynomial past = tracer.polynomial(0, lane, at_);
        const double middle = pick(curve.series.mean()) - at_;
        const double step = pick(orbits.length());
        find_passes(past, pick(curve.values.back()) - at_,
                    {middle - pick(curve.reach()), middle + pick(curve.reach())}, is_angle_, signs_,
                    passes_);
        record(lane, {pick(tracer.began) / step, pick(tracer.ended) / step});
      });
    };
    ended_ |= tracer.trace(
        running(), 0.0, orbits.length(),
        [&](std::uint64_t /*some*/) { return near() & curve.coarse(); }, take);
  }

  [[nodiscard]] bool is_full(const Row& row) const {
    return row[out.count][0] == static_cast<double>(row[out.time].size());
  }

  [[nodiscard]] Failure own_failure(std::size_t lane) const override {
    return (ended_ >> lane & 1U) != 0 && !is_full(rows[lane]) ? Failure::formula_not_finite
                                                              : Failure::none;
  }

  /// A few crossings are read one by one, and many as a picture of the whole region.
  void finish(std::size_t lane) override {
    if (rows[lane].get(out.count) > 100) check.need_no_digits(lane);
  }

  /// For the passes on this stretch of the step.
  [[gnu::noinline]] void record(std::size_t lane, Pair<double> stretch) {
    for (const auto& [place, sign] : passes_) {
      if (!is_full(rows[lane]))
        store(lane, fma(place, stretch.second - stretch.first, stretch.first), sign);
    }
    if (is_full(rows[lane])) ended_ |= std::uint64_t{1} << lane;
  }

  void store(std::size_t lane, double fraction, double sign) {
    BlockOrbit<Real>& orbit = orbits[0];
    const Row& row = rows[lane];
    const auto pick = [lane](const Real& x) { return lane_of(x, lane); };
    StateOf<double> state{};
    for (std::size_t i = 0; i < state.size; ++i) {
      state[i] = !tracer_ && i == arm_
                     ? at_
                     : pick(orbit.before[i]) + orbit.change(i, lane).at(fraction).value;
    }
    if (!tracer_ && sign * state[arm_ + 2] <= 0) return;
    if (time_sign < 0) state = {state.theta1, state.theta2, -state.omega1, -state.omega2};
    const auto point = static_cast<std::size_t>(row[out.count][0]++);
    for (std::size_t i = 0; i < state.size; ++i) {
      if (out.state[i]) row[out.state[i]][point] = i < 2 ? wrapped(state[i]) : state[i];
    }
    const Pair<double> both = momenta(each_coefficient(pick, orbit.pendulum), state);
    if (out.momentum) row[out.momentum][point] = arm_ == 0 ? both.second : both.first;
    row[out.time][point] = time_sign * fma(fraction, pick(orbits.length()), pick(orbits.began()));
  }

  const Questions& where_;
  std::optional<Tracer<Real>> tracer_;
  std::vector<double> signs_;  ///< Of the slopes that count, as the orbit runs.
  std::vector<Pass> passes_;
  std::uint64_t ended_ = 0;  ///< The lanes whose row is full, or whose formula has failed.
  std::size_t arm_;
  bool is_angle_;  ///< If so, the section comes again with every turn.
  double at_;
};

}  // namespace

std::unique_ptr<Kernel> Poincare::kernel(const KernelSpec& spec) {
  return std::make_unique<PoincareKernel>(spec);
}

}  // namespace dpchaos::detail
