#include "kernel/neighbours.hpp"
#include "kernel/schedule.hpp"
#include "measures/chaos.hpp"
#include "model/small_angles.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

template <class Number>
class ChaosKernel final : public LaneKernel<Chaos, Number> {
  using Base = LaneKernel<Chaos, Number>;
  using Real = Plain<Number>;
  using Base::lanes, Base::orbits, Base::out, Base::rows, Base::running;

 public:
  explicit ChaosKernel(const KernelSpec& given)
      : Base(given, Neighbours<Number, 2>::orbit_count),
        neighbours_(orbits),
        nodes_(node_count, [this](std::size_t i, std::size_t lane) {
          return fraction_at(i + 1) * limits_[lane];
        }) {}

 private:
  using enum Chaos::Verdict;
  using enum Chaos::Reason;
  using Judgement = std::pair<Chaos::Verdict, Chaos::Reason>;
  static constexpr std::size_t node_count = 512;

  /// The nodes of MEGNO's integrals, as fractions of the limit. They crowd at the start, where
  /// growth is logarithmic, and their uneven gaps cannot fall in step with an oscillation.
  static double fraction_at(std::size_t node) {
    return static_cast<double>(node * node) / (node_count * node_count);
  }

  /// With G the logarithm of a tangent's growth, MEGNO is Y = 2 (G - the mean of G so far).
  struct Megno {
    double fraction = 0, growth = 0, growth_integral = 0, y = 0, y_integral = 0;
    double growth_at_half = 0, growth_at_three_quarters = 0;  ///< Of the limit.
    double peak = 0;                                          ///< The largest growth so far.

    [[nodiscard]] double mean() const { return y_integral / fraction; }
    void add(double next_fraction, double next_growth) {
      const double half_gap = (next_fraction - fraction) / 2;
      growth_integral += half_gap * (growth + next_growth);
      const double next_y = 2 * (next_growth - growth_integral / next_fraction);
      y_integral += half_gap * (y + next_y);
      fraction = next_fraction;
      growth = next_growth;
      y = next_y;
      peak = larger(peak, growth);
      if (fraction <= 0.5) growth_at_half = growth;
      if (fraction <= 0.75) growth_at_three_quarters = growth;
    }
  };

  /// The shorter of the sum and the difference of two unit vectors.
  static Real alignment_of(const std::array<Displacement<Real>, 2>& tangents) {
    Displacement<Real> sum;
    Displacement<Real> gap;
    for (std::size_t i = 0; i < 4; ++i) {
      sum[i] = tangents[0][i] + tangents[1][i];
      gap[i] = tangents[0][i] - tangents[1][i];
    }
    return sqrt(smaller(dot(sum, sum), dot(gap, gap)));
  }

  /// The longest that a start is followed, in s.
  [[nodiscard]] double limit_for(const Setup& setup) const {
    const Request& request = this->spec.request;
    if (request.duration > 0) return request.duration;
    // A slow mode that hardly moves must not keep a fast one running for ever.
    const double frequency =
        larger(slowest_frequency(setup),
               smaller(0.01 * pace(coefficients(setup.pendulum), 0),
                       setup.drive.frequency > 0 ? setup.drive.frequency : infinity));
    const auto periods = static_cast<double>(request.option<std::int64_t>("periods"));
    return frequency > 0 ? periods * 2 * pi / frequency : 1;
  }

  [[nodiscard]] double last_time(std::size_t lane) const override { return limits_[lane]; }

  void begin(std::size_t lane, const Job& job) override {
    limits_[lane] = limit_for(job.setup);
    early_[lane].reset();
    neighbours_.begin(lane, job.setup);
    nodes_.restart(lane);
    set_lane(growth_, lane, 0.0);
    megno_[lane] = {};
    history_.restart(lane);
    if (out.megno_history) at_nodes_[lane] = {Megno()};
    setups_[lane] = job.setup;
  }

  [[nodiscard]] Failure own_failure(std::size_t lane) const override {
    return neighbours_.failure(lane);
  }

  std::uint64_t observe() override {
    std::uint64_t at_node = 0;
    nodes_.visit(
        orbits, running(),
        [this](const Real& elapsed) {
          Displacement<Real> first = neighbours_.at(elapsed)[0];
          return growth_ + logarithm(normalise(first));
        },
        [&](const Real& growth, std::size_t lane, std::size_t i) {
          at_node |= std::uint64_t{1} << lane;
          megno_[lane].add(fraction_at(i + 1), lane_of(growth, lane));
          if (out.megno_history) at_nodes_[lane].push_back(megno_[lane]);
        });
    history_.visit(
        orbits, running(),
        [this](const Real& elapsed) {
          auto tangents = neighbours_.at(elapsed);
          const Real growth = growth_ + logarithm(normalise(tangents[0]));
          normalise(tangents[1]);
          return std::pair(growth, alignment_of(tangents));
        },
        [this](const std::pair<Real, Real>& found, std::size_t lane, std::size_t i) {
          store_sample(lane, i, lane_of(found.first, lane), lane_of(found.second, lane));
        });
    tangents_ = neighbours_.now();
    growth_ = growth_ + logarithm(normalise(tangents_[0]));
    normalise(tangents_[1]);
    neighbours_.replace(tangents_);
    if (!out.time || at_node == 0) return 0;
    std::uint64_t decided = nodes_.finished();
    const Real alignment = alignment_of(tangents_);
    for_each_lane(at_node, [&](std::size_t lane) {
      early_[lane] = judge_early(lane, lane_of(alignment, lane));
      if (early_[lane]) decided |= std::uint64_t{1} << lane;
    });
    return decided;
  }

  /// A sample extends the integrals from the last node before it, and leaves them as they are.
  void store_sample(std::size_t lane, std::size_t i, double growth, double alignment) {
    rows[lane][out.sali_history][i] = alignment;
    const double fraction = this->spec.request.sample_time(i) / orbits.duration();
    if (fraction == 0) return;
    Megno so_far = *(std::ranges::lower_bound(at_nodes_[lane], fraction, {}, &Megno::fraction) - 1);
    so_far.add(fraction, growth);
    rows[lane][out.megno_history][i] = so_far.mean();
  }

  void finish(std::size_t lane) override {
    const double alignment = lane_of(alignment_of(tangents_), lane);
    const Row& row = rows[lane];
    row.set(out.megno, megno_[lane].mean());
    row.set(out.sali, alignment);
    if (out.time) row.set(out.time, megno_[lane].fraction * limits_[lane]);
    const auto [code, reason] = early_[lane] ? *early_[lane] : judge(lane, alignment);
    row.set(out.verdict, code);
    row.set(out.reason, reason);
  }

  [[nodiscard]] bool shows_chaos(std::size_t lane, double alignment) const {
    const Setup& setup = setups_[lane];
    const Megno& tangent = megno_[lane];
    return tangent.mean() > 4 && alignment < 1e-8 &&
           tangent.peak >
               growth_of_escape(setup) + regular_growth(setup, tangent.fraction * limits_[lane]);
  }

  [[nodiscard]] bool has_stuck(std::size_t lane) const {
    return (orbits[0].stuck() >> lane & 1U) != 0;
  }

  /// A verdict that no longer run could change.
  [[nodiscard]] std::optional<Judgement> judge_early(std::size_t lane, double alignment) const {
    const Setup& setup = setups_[lane];
    const Megno& tangent = megno_[lane];
    const Forces forces = forces_of(setup);
    const Coefficients<double> k = orbits[0].pendulum_on(lane);
    if (is_balanced(setup)) return Judgement(undecided, balanced);
    if (has_stuck(lane)) return Judgement(regular, calmed);
    const bool has_swung =
        slowest_frequency(setup) * tangent.fraction * limits_[lane] >= 2 * pi * least_periods;
    if (is_integrable(setup)) {
      if (has_swung) return Judgement(regular, integrable);
    } else if (!forces.has_friction) {
      if (shows_chaos(lane, alignment) && !is_equilibrium(setup)) return Judgement(chaotic, agree);
    } else if (forces.is_driven()) {
      if (has_swung && tangent.growth < tangent.peak - 30) return Judgement(regular, on_attractor);
    } else if (energy(k, orbits[0].state_on(lane)) <= small_angle_energy(k)) {
      return Judgement(regular, calmed);
    }
    return std::nullopt;
  }

  /// Under friction the verdict is on the motion at the end of the run, because chaos may pass.
  [[nodiscard]] Judgement judge(std::size_t lane, double alignment) const {
    const Setup& setup = setups_[lane];
    if (is_balanced(setup)) return {undecided, balanced};
    if (has_stuck(lane)) return {regular, calmed};
    const Forces forces = forces_of(setup);
    const Coefficients<double> k = orbits[0].pendulum_on(lane);
    const Megno& tangent = megno_[lane];
    const double start_energy = energy_of(setup.pendulum, setup.start);
    const double end_energy = energy(k, orbits[0].state_on(lane));
    const double phase = slowest_frequency(setup) * limits_[lane];
    const bool long_enough =
        (start_energy == 0 && !forces.is_driven()) || phase >= 2 * pi * least_periods;
    const bool looks_chaotic = shows_chaos(lane, alignment);
    // With one arm there is only a plane, in which the tangents of a regular orbit align too.
    const bool looks_regular =
        tangent.mean() < 2.5 && (alignment > 1e-4 || has_free_arm(setup.pendulum));
    if (is_integrable(setup) && !(looks_regular && long_enough)) return {regular, integrable};
    // Tangents also grow beside a rest that a shake makes unstable, and that is no chaos.
    if (forces.is_driven() && tangent.growth > 2 && end_energy <= 1e-6 * upright_energy(k))
      return {undecided, inconclusive};
    if (forces.is_driven() && forces.has_friction) return judge_attractor(tangent, long_enough);
    if (!forces.has_friction) {
      if (looks_chaotic) return {chaotic, agree};
    } else {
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

  /// Tangents align on any attractor, so only their growth tells its kind.
  static Judgement judge_attractor(const Megno& tangent, bool long_enough) {
    if (!long_enough) return {undecided, too_short};
    const double in_last_quarter = tangent.growth - tangent.growth_at_three_quarters;
    const double in_last_half = tangent.growth - tangent.growth_at_half;
    if (in_last_half > 9 && in_last_quarter > larger(2.0, in_last_half / 4))
      return {chaotic, on_attractor};
    // After chaos, a tangent that merely stops growing may be in a lull.
    const bool was_calm = tangent.growth_at_half < 9;
    if (in_last_half < 2 && in_last_quarter < (was_calm ? 2 : -2)) return {regular, on_attractor};
    return {undecided, inconclusive};
  }

  static constexpr double least_periods = 30;
  Neighbours<Number, 2> neighbours_;
  std::array<Displacement<Real>, 2> tangents_{};
  Schedule<Real> nodes_;
  Schedule<Real> history_{this->spec.request};
  std::array<std::vector<Megno>, lanes> at_nodes_;
  Real growth_{};
  std::array<Megno, lanes> megno_{};
  std::array<Setup, lanes> setups_{};
  std::array<double, lanes> limits_{};
  std::array<std::optional<Judgement>, lanes> early_{};
};

}  // namespace

std::unique_ptr<Kernel> Chaos::kernel(const KernelSpec& spec) {
  if (spec.integrator.is_cartesian()) return std::make_unique<ChaosKernel<Dual<Block, 2>>>(spec);
  return std::make_unique<ChaosKernel<Dual<Block>>>(spec);
}

}  // namespace dpchaos::detail
