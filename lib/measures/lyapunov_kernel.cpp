#include "kernel/neighbours.hpp"
#include "kernel/schedule.hpp"
#include "measures/exponent_limit.hpp"
#include "measures/lyapunov.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

/// Benettin's method: displacements are orthonormalised after every step, and the logarithms of
/// their growth add up.
template <class Number, std::size_t Count>
class LyapunovKernel final : public LaneKernel<Lyapunov, Number> {
 public:
  explicit LyapunovKernel(const KernelSpec& spec)
      : LaneKernel<Lyapunov, Number>(spec, Neighbours<Number, Count>::orbit_count),
        neighbours_(this->orbits),
        borders_(blocks + 1,
                 [this](std::size_t i) {
                   return i < blocks ? fma(span_, static_cast<double>(i) / blocks, transient_)
                                     : this->orbits.duration();
                 }),
        history_(this->spec.request),
        transient_(spec.request.option<double>("transient")),
        span_(spec.request.duration - transient_) {}

 private:
  using Real = Plain<Number>;
  using Growth = std::array<Real, Count>;
  static constexpr std::size_t blocks = growth_marks - 1;

  void begin(std::size_t lane, const Job& job) override {
    setups_[lane] = job.setup;
    neighbours_.begin(lane, job.setup);
    borders_.restart(lane);
    history_.restart(lane);
    for (Real& sum : growth_) set_lane(sum, lane, 0.0);
    if (!checks_volume()) return;
    const double cos_delta = sin_cos(job.setup.start.theta1 - job.setup.start.theta2).cos;
    const Coefficients<double> k = coefficients(job.setup.pendulum);
    set_lane(log_volume_, lane, logarithm(mass_determinant(k, cos_delta)));
    set_lane(contraction_, lane, contraction_rate(k, cos_delta));
  }

  /// The logarithm of each vector's growth since the start. It leaves them orthonormal.
  Growth grown(typename Neighbours<Number, Count>::Vectors& vectors) const {
    Growth total;
    for (std::size_t k = 0; k < Count; ++k) {
      total[k] = growth_[k] + logarithm(orthonormalise(vectors, k));
    }
    return total;
  }

  [[gnu::noinline]] Growth growth_at(const Real& elapsed) const {
    auto vectors = neighbours_.at(elapsed);
    return grown(vectors);
  }

  std::uint64_t observe() override {
    const auto evaluate = [this](const Real& elapsed) { return growth_at(elapsed); };
    borders_.visit(this->orbits, this->running(), evaluate,
                   [this](const Growth& total, std::size_t lane, std::size_t i) {
                     for (std::size_t k = 0; k < Count; ++k) {
                       marks_[lane][k][i] = lane_of(total[k], lane);
                     }
                   });
    history_.visit(this->orbits, this->running(), evaluate,
                   [this](const Growth& total, std::size_t lane, std::size_t i) {
                     const double since = this->spec.request.sample_time(i) - transient_;
                     if (since <= 1e-12 * transient_) return;
                     this->rows[lane][this->out.history][i] =
                         (lane_of(total[0], lane) - marks_[lane][0][0]) / since;
                   });
    renormalise();
    if (checks_volume()) follow_volume();
    return 0;
  }

  /// A step can be stable and still damp a fast mode that the orbit hardly has, and then the lesser
  /// exponents are wrong. By Liouville's theorem their sum is known, and that shows it.
  [[nodiscard]] bool checks_volume() const {
    return Count == 4 && !this->spec.integrator.is_adaptive() && !this->spec.forces.is_rough();
  }

  void follow_volume() {
    if (!this->spec.forces.has_friction) return;
    const BlockOrbit<Number>& orbit = this->orbits[0];
    const Real cos_delta = sin_cos(plain(orbit.state.theta1) - plain(orbit.state.theta2)).cos;
    const Real rate = contraction_rate(orbit.pendulum, cos_delta);
    log_volume_ = fnma(0.5 * this->orbits.length(), contraction_ + rate, log_volume_);
    contraction_ = rate;
  }

  [[nodiscard]] Failure own_failure(std::size_t lane) const override {
    if (!checks_volume()) return neighbours_.failure(lane);
    const StateOf<double> end = this->orbits[0].state_on(lane);
    const double determinant =
        mass_determinant(this->orbits[0].pendulum_on(lane), sin_cos(end.theta1 - end.theta2).cos);
    double error = logarithm(determinant) - lane_of(log_volume_, lane);
    double size = 0;
    for (const Real& growth : growth_) {
      error += lane_of(growth, lane);
      size += abs(lane_of(growth, lane));
    }
    // A finite-time exponent is uncertain by about 1 / duration anyway.
    const bool kept = abs(error) <= 1 + this->spec.integrator.max_energy_error * size;
    return kept ? neighbours_.failure(lane) : Failure::step_too_long;
  }

  [[gnu::flatten]] void renormalise() {
    auto vectors = neighbours_.now();
    const Growth total = grown(vectors);
    const auto stays = neighbours_.are_switching();
    for (std::size_t k = 0; k < Count; ++k) growth_[k] = select(stays, growth_[k], total[k]);
    neighbours_.replace(vectors);
    // The orbit's errors grow as the tangent does. On a regular orbit that is no faster than time.
    if constexpr (Neighbours<Number, Count>::by_tangent) {
      const Real log_growth = smaller(larger(growth_[0] * (1 / ln2), Real(0.0)), Real(99.0));
      this->orbits.allow_for(coarse_exp2(log_growth) / this->orbits.steps());
    }
  }

  void finish(std::size_t lane) override {
    const Row& row = this->rows[lane];
    std::array<double, Count> rates{};
    for (std::size_t k = 0; k < Count; ++k) {
      rates[k] = (marks_[lane][k][blocks] - marks_[lane][k][0]) / span_;
    }
    const ExponentLimit limit = exponent_limit(setups_[lane], marks_[lane][0], span_);
    row.set(this->out.exponent, rates[0]);
    row.set(this->out.standard_error, mean_growth(marks_[lane][0], span_).standard_error);
    row.set(this->out.low, limit.low);
    row.set(this->out.high, limit.high);
    row.set(this->out.outcome, limit.outcome);
    if constexpr (Count > 1) {
      const std::size_t count = has_free_arm(setups_[lane].pendulum) ? 2 : Count;
      std::ranges::partial_sort_copy(std::span(rates).first(count), row[this->out.spectrum],
                                     std::greater());
    }
  }

  Neighbours<Number, Count> neighbours_;
  Schedule<Real> borders_;  ///< Of the blocks after the transient.
  Schedule<Real> history_;
  std::array<Setup, Traits<Number>::lanes> setups_{};
  Growth growth_{};
  Real log_volume_{};   ///< Of the displacements, in angles and momenta, as it should be.
  Real contraction_{};  ///< Its rate of decay at the end of the last step.
  /// The growth at each border.
  double marks_[Traits<Number>::lanes][Count][blocks + 1]{};
  double transient_;
  double span_;
};

template <class Number>
std::unique_ptr<Kernel> lyapunov_kernel(const KernelSpec& spec) {
  if (spec.request.option<bool>("spectrum"))
    return std::make_unique<LyapunovKernel<Number, 4>>(spec);
  return std::make_unique<LyapunovKernel<Number, 1>>(spec);
}

}  // namespace

std::unique_ptr<Kernel> Lyapunov::kernel(const KernelSpec& spec) {
  if (spec.request.option<std::string>("method") != "tangent") return lyapunov_kernel<Block>(spec);
  if (spec.request.option<bool>("spectrum") && spec.integrator.is_cartesian())
    return std::make_unique<LyapunovKernel<Dual<Block, 4>, 4>>(spec);
  return lyapunov_kernel<Dual<Block>>(spec);
}

}  // namespace dpchaos::detail
