// MEGNO, SALI and a verdict. docs/measures.md gives the thresholds' reasons.
#pragma once

#include "measures/neighbours.hpp"
#include "measures/schedule.hpp"
#include "model/small_angles.hpp"

namespace dpchaos::detail {

template <class Real>
class Chaos final : public LaneKernel<Dual<Real>> {
 public:
  static Measure declaration() {
    const auto outputs = [](const Request& /*request*/, Shape /*shape*/) {
      const auto share = [](const char* name, const char* long_name) {
        return Variable{.name = name, .units = "1", .long_name = long_name, .role = Role::headline};
      };
      return Outputs{
          .variables =
              {{.name = "megno", .units = "1", .long_name = "mean MEGNO", .role = Role::detail},
               {.name = "sali",
                .units = "1",
                .long_name = "smaller alignment index",
                .role = Role::detail,
                .logarithmic = true},
               {.name = "verdict",
                .units = "1",
                .long_name = "verdict on the orbit",
                .codes = {"undecided", "regular", "chaotic", "failed"},
                .when_failed = failed,
                .role = Role::headline},
               {.name = "verdict_reason",
                .units = "1",
                .long_name = "reason for the verdict",
                .codes = {"indicators_agree", "too_short", "inconclusive", "calmed_by_friction",
                          "transient_chaos", "failed"},
                .when_failed = reason_failed,
                .role = Role::detail}},
          .symmetric = true,
          .statistics = {{{"verdict"},
                          {share("chaotic_fraction", "chaotic fraction"),
                           share("chaotic_fraction_low", "chaotic fraction's lower 95% bound"),
                           share("chaotic_fraction_high", "chaotic fraction's upper 95% bound"),
                           share("undecided_fraction", "undecided fraction")},
                          fractions}}};
    };
    return {.name = "chaos", .cost = 6, .outputs = outputs};
  }

  explicit Chaos(const KernelSpec& spec)
      : LaneKernel<Dual<Real>>(spec, 2),
        neighbours_(this->orbits),
        nodes_(node_count,
               [this](std::size_t i) { return share_at(i + 1) * this->orbits.duration(); }) {}

 private:
  enum Output : std::size_t { megno, sali, verdict, verdict_reason };
  enum Reason { agree, too_short, inconclusive, calmed, transient, reason_failed };
  static constexpr double undecided = 0, regular = 1, chaotic = 2, failed = 3;
  static constexpr std::size_t node_count = 512;

  /// Over the members that did not fail, with Wilson's interval.
  static std::vector<double> fractions(const Statistics::Members& members) {
    const auto count = [&](double code) {
      return static_cast<double>(std::ranges::count(members[0], code));
    };
    const double n = static_cast<double>(members[0].size()) - count(failed);
    constexpr double z = 1.959963984540054;
    const auto lower = [n](double hits) {
      return hits == 0 && n > 0
                 ? 0
                 : (hits + z * z / 2 - z * sqrt(hits * (n - hits) / n + z * z / 4)) / (n + z * z);
    };
    return {count(chaotic) / n, lower(count(chaotic)), 1 - lower(n - count(chaotic)),
            count(undecided) / n};
  }

  /// The nodes of MEGNO's integrals, as shares of the duration. They crowd at the start, where
  /// growth is logarithmic, and their uneven gaps cannot fall in step with an oscillation.
  static double share_at(std::size_t node) {
    return static_cast<double>(node * node) / (node_count * node_count);
  }

  /// With G the logarithm of a tangent's growth, MEGNO is Y = 2 (G - the mean of G so far).
  struct Megno {
    double growth = 0, growth_integral = 0, y = 0, mean = 0;
    double growth_at_half = 0, growth_at_three_quarters = 0;  ///< Of the duration.

    void add(std::size_t node, double next_growth) {
      const double half_gap = (share_at(node) - share_at(node - 1)) / 2;
      growth_integral += half_gap * (growth + next_growth);
      const double next_y = 2 * (next_growth - growth_integral / share_at(node));
      mean += half_gap * (y + next_y);
      growth = next_growth;
      y = next_y;
      if (share_at(node) <= 0.5) growth_at_half = growth;
      if (share_at(node) <= 0.75) growth_at_three_quarters = growth;
    }
  };

  void begin(std::size_t lane, const Job& job) override {
    neighbours_.begin(lane, job.setup);
    nodes_.restart(lane);
    set_lane(growth_, lane, 0.0);
    megno_[lane] = {};
    start_energy_[lane] = energy_of(job.setup.pendulum, job.setup.start);
  }

  [[nodiscard]] Failure own_failure(std::size_t lane) const override {
    return neighbours_.failure(lane);
  }

  std::uint64_t observe() override {
    nodes_.visit(
        this->orbits, this->running(),
        [this](const Real& elapsed) {
          Displacement<Real> first = neighbours_.at(elapsed)[0];
          return growth_ + logarithm(normalise(first));
        },
        [this](const Real& growth, std::size_t lane, std::size_t i) {
          megno_[lane].add(i + 1, lane_of(growth, lane));
        });
    tangents_ = neighbours_.now();
    growth_ = growth_ + logarithm(normalise(tangents_[0]));
    normalise(tangents_[1]);
    neighbours_.replace(tangents_);
    return 0;
  }

  void finish(std::size_t lane) override {
    Displacement<double> sum{};
    Displacement<double> gap{};
    for (std::size_t i = 0; i < 4; ++i) {
      sum[i] = lane_of(tangents_[0][i], lane) + lane_of(tangents_[1][i], lane);
      gap[i] = lane_of(tangents_[0][i], lane) - lane_of(tangents_[1][i], lane);
    }
    const double alignment = sqrt(smaller(dot(sum, sum), dot(gap, gap)));
    const Row& row = this->rows[lane];
    row.set(megno, megno_[lane].mean);
    row.set(sali, alignment);
    const auto [code, reason] = judge(lane, alignment);
    row.set(verdict, code);
    row.set(verdict_reason, reason);
  }

  /// Friction ends all chaos, so under it the verdict is on the motion at the end of the run.
  [[nodiscard]] std::pair<double, Reason> judge(std::size_t lane, double alignment) const {
    const Coefficients<double> k = this->orbits[0].pendulum_on(lane);
    const Megno& tangent = megno_[lane];
    const double start_energy = start_energy_[lane];
    const double phase = typical_frequency(k, start_energy) * this->orbits.duration();
    const bool long_enough = start_energy == 0 || phase >= 2 * pi * least_periods;
    const bool looks_chaotic = tangent.mean > 4 && alignment < 1e-8;
    const bool looks_regular = tangent.mean < 2.5 && alignment > 1e-4;
    if (k.d1 == 0 && k.d2 == 0) {
      if (looks_chaotic) return {chaotic, agree};
    } else {
      const double end_energy = energy(k, this->orbits[0].state_on(lane));
      const bool has_stopped = end_energy <= 1e-4 * start_energy;
      const bool is_small = end_energy <= small_angle_energy(k) || (k.p == 0 && has_stopped);
      if (is_small && (long_enough || has_stopped)) return {regular, calmed};
      const double in_last_quarter = tangent.growth - tangent.growth_at_three_quarters;
      const double in_last_half = tangent.growth - tangent.growth_at_half;
      // On a regular orbit a tangent's length swings by a factor of up to about e^2.
      if (looks_chaotic && in_last_quarter > larger(2.0, tangent.growth / 16))
        return {chaotic, transient};
      if (!looks_regular && larger(in_last_half, in_last_quarter) < 2 &&
          phase >= 4 * pi * least_periods)
        return {regular, calmed};
    }
    if (!long_enough) return {undecided, too_short};
    return looks_regular ? std::pair(regular, agree) : std::pair(undecided, inconclusive);
  }

  static constexpr double least_periods = 30;
  Neighbours<Dual<Real>, 2> neighbours_;
  std::array<Displacement<Real>, 2> tangents_{};
  Schedule<Real> nodes_;
  Real growth_{};
  std::array<Megno, Traits<Real>::lanes> megno_{};
  std::array<double, Traits<Real>::lanes> start_energy_{};
};

}  // namespace dpchaos::detail
