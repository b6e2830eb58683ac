// The section theta1 = 0 mod 2 pi, crossed with omega1 > 0.
#pragma once

#include "measures/lane_kernel.hpp"

namespace dpchaos::detail {

template <class Real>
class Poincare final : public LaneKernel<Real> {
 public:
  static Measure declaration() {
    const auto outputs = [](const Request& request, Shape /*shape*/) {
      const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
      return Outputs{
          .variables = {{"section_theta2", "rad", "angle of arm 2 on the section", "crossing"},
                        {"section_p2", "J s", "momentum of arm 2 on the section", "crossing"},
                        {"section_time", "s", "time of the crossing", "crossing"},
                        {.name = "section_count",
                         .units = "1",
                         .long_name = "crossings of the section",
                         .whole_numbers = true,
                         .when_failed = 0,
                         .role = Role::headline}},
          .axes = {counting_axis("crossing", "crossing", points)}};
    };
    return {.name = "poincare", .options = {{"points", std::int64_t{1000}}}, .outputs = outputs};
  }

  explicit Poincare(const KernelSpec& spec) : LaneKernel<Real>(spec) {}

 private:
  enum Output : std::size_t { section_theta2, section_p2, section_time, section_count };

  bool answer_without_integrating(const Job& job) override {
    job.row.set(section_count, 0);
    return energy_of(job.setup.pendulum, job.setup.start) == 0 && job.setup.pendulum.g > 0;
  }

  void begin(std::size_t /*lane*/, const Job& /*job*/) override {}

  std::uint64_t observe() override {
    const Orbit<Real>& orbit = this->orbits[0];
    const Real low = smaller(orbit.before.theta1, orbit.state.theta1) - orbit.overshoot[0];
    const Real high = larger(orbit.before.theta1, orbit.state.theta1) + orbit.overshoot[0];
    const auto near = (low <= 0.0 && high > 0.0) || high - low > pi;
    std::uint64_t full = 0;
    for_each_lane(lane_bits(near) & this->running(), [&](std::size_t lane) {
      // A step that turns the arm further than this has blown up, or is about to.
      const double first = std::ceil(larger(lane_of(low, lane) / (2 * pi), -1000.0));
      const double last = smaller(lane_of(high, lane) / (2 * pi), 1000.0);
      for (auto turn = static_cast<int>(first); turn <= last; ++turn) record(lane, turn);
      if (is_full(this->rows[lane])) full |= std::uint64_t{1} << lane;
    });
    return full;
  }

  static bool is_full(const Row& row) {
    return row[section_count][0] == static_cast<double>(row[section_time].size());
  }

  [[gnu::noinline]] void record(std::size_t lane, double turn) {
    Orbit<Real>& orbit = this->orbits[0];
    const Row& row = this->rows[lane];
    const auto pick = [lane](const Real& x) { return lane_of(x, lane); };
    Polynomial angle = orbit.change(0, lane);
    angle.terms[0] = subtract_turns(pick(orbit.before.theta1), turn);
    RiseFinder rises(angle, subtract_turns(pick(orbit.state.theta1), turn));
    for (std::optional<double> share; !is_full(row) && (share = rises.next());) {
      StateOf<double> state{};
      for (std::size_t i = 1; i < state.size; ++i) {
        state[i] = pick(orbit.before[i]) + orbit.change(i, lane).at(*share).value;
      }
      if (state.omega1 <= 0) continue;
      const auto point = static_cast<std::size_t>(row[section_count][0]++);
      row[section_theta2][point] = wrapped(state.theta2);
      row[section_p2][point] = momentum2(each_coefficient(pick, orbit.pendulum), state);
      row[section_time][point] =
          fma(*share, pick(this->orbits.length()), pick(this->orbits.began()));
    }
  }
};

}  // namespace dpchaos::detail
