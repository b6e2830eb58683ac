#include "kernel/schedule.hpp"
#include "measures/divergence.hpp"
#include "model/small_angles.hpp"
#include "numeric/block.hpp"
#include "steppers/crossings.hpp"

namespace dpchaos::detail {
namespace {

class DivergenceKernel final : public LaneKernel<Divergence, Block> {
 public:
  explicit DivergenceKernel(const KernelSpec& given)
      : LaneKernel(given, 2),
        history_(spec.request),
        threshold_(spec.request.option<double>("threshold")) {}

 private:
  using Fit = Divergence::Fit;
  static constexpr double fit_ceiling = Divergence::fit_ceiling, fit_floor = Divergence::fit_floor;
  static constexpr double tiny_gap = 1e-12;

  void begin(std::size_t lane, const Job& job) override {
    const Request& request = spec.request;
    Start twin{job.setup};
    Setup& other = twin.setup;
    double mismatch = 0;
    if (Divergence::is_against_start(request)) {
      other = *job.center;
    } else {
      for (const Offset& offset : request.option<Offsets>("perturb")) {
        const double own = other[offset.key];
        const DoubleDouble<double> sum = DoubleDouble<double>(own) + offset.beside(own);
        other[offset.key] = plain(sum);
        // Otherwise the twin is an ordinary start, which can be run by itself.
        const bool is_spoilt = abs(offset.beside(own)) < 1e-10 * abs(own);
        for (std::size_t i = 0; i < start_keys.size(); ++i) {
          if (start_keys[i] == offset.key && is_spoilt) twin.rest[i] = sum.limbs[1];
        }
        if (offset.key == Key::phase) {
          mismatch = larger(mismatch, abs(offset.beside(own)));
        } else if (quantity(offset.key).group != Group::start && own != 0) {
          mismatch = larger(mismatch, abs(offset.beside(own) / own));
        }
      }
    }
    // Two pendulums from one state part as a power of time, until their separation reaches the size
    // of their mismatch. Only what follows can be a rate.
    const double swing = forces_of(job.setup).is_driven()
                             ? 1
                             : distance(state_of(job.setup.start), {}, time_scale(job.setup));
    set_lane(fit_from_, lane, mismatch * smaller(swing, 1.0));
    load(1, lane, job, twin);
    history_.restart(lane);
    const bool with_velocities = request.option<std::string>("metric") == "state";
    const double tau = with_velocities ? time_scale(job.setup) : 0;
    StateOf<double>& apart = apart_[lane];
    for (std::size_t i = 0; i < apart.size; ++i) {
      const double change = state_of(other.start)[i] - state_of(job.setup.start)[i];
      apart[i] = (i < 2 ? wrapped(change) : change) + twin.rest[i];
    }
    const double gap = distance({}, apart, tau);
    crossings_[lane] = {};
    set_lane(tau_, lane, tau);
    set_lane(gap_, lane, gap);
    set_lane(log_gap_, lane, logarithm(larger(gap, fit_floor)));
    set_lane(fit_first_, lane, infinity);
    for (Real* each : {&fit_last_, &fit_sum_, &fit_moment_}) set_lane(*each, lane, 0.0);
    set_lane(peak_, lane, gap);
    set_lane(fit_first_gap_, lane, gap);
    frequency_[lane] = slowest_frequency(job.setup);
    const std::uint64_t bit = std::uint64_t{1} << lane;
    waiting_ = gap < threshold_ ? waiting_ | bit : waiting_ & ~bit;
    if (gap >= threshold_) crossings_[lane] = {0, 0, 0};
    settled_ &= ~bit;
  }

  /// A start has no separation from itself, whatever its orbit is.
  bool answer_without_integrating(const Job& job) override {
    const auto is_same = [&](const Quantity& each) {
      return job.setup[each.key] == (*job.center)[each.key];
    };
    if (!Divergence::is_against_start(spec.request) || !std::ranges::all_of(quantities, is_same))
      return false;
    job.row.set(out.final_separation, 0);
    job.row.set(out.outcome, Divergence::none_in_time);
    job.row.set(out.fit, Fit::no_separation);
    if (out.separation) std::ranges::fill(job.row[out.separation], 0);
    return true;
  }

  std::uint64_t observe() override {
    Real gap = distance(orbits[0].state, orbits[1].state, tau_);
    Real gap_error = check.error();
    for_each_lane(check.on_waypoints(), [&](std::size_t lane) {
      set_lane(gap, lane, distance({}, check.waypoint(lane)->apart, lane_of(tau_, lane)));
      set_lane(gap_error, lane, check.waypoint(lane)->error);
    });
    sample_history(larger(gap, gap_));
    if (check.is_active()) check_gap(gap, gap_error);
    extend_fit(gap);
    // Inside one step the separation stays below twice the larger of its ends.
    const std::uint64_t near = lane_bits(larger(gap, gap_) + check.error() >= threshold_ / 2);
    gap_ = gap;
    for_each_lane(check.on_waypoints(),
                  [this](std::size_t lane) { apart_[lane] = check.waypoint(lane)->apart; });
    for_each_lane(near & waiting_ & running(),
                  [this](std::size_t lane) { locate_threshold(lane); });
    const std::uint64_t complete = lane_bits(peak_ >= fit_ceiling) & ~waiting_ & running();
    for_each_lane(complete & ~settled_, [this](std::size_t lane) { settle(lane); });
    settled_ |= complete;
    return 0;
  }

  void sample_history(const Real& size) {
    history_.visit(
        orbits, running(),
        [&](const Real& elapsed) {
          Real gap = distance(orbits[0].state_at(elapsed), orbits[1].state_at(elapsed), tau_);
          for_each_lane(check.on_waypoints() & lane_bits(size < tiny_gap), [&](std::size_t lane) {
            set_lane(gap, lane, tiny_gap_at(lane, lane_of(elapsed, lane)));
          });
          return select(elapsed > 0.0, gap, gap_);
        },
        [this](const Real& gap, std::size_t lane, std::size_t i) {
          rows[lane][out.separation][i] = lane_of(gap, lane);
        });
  }

  /// Rounding hides so small a separation, but a guide has it at both ends of the step. A cubic
  /// between those is right to about 1%.
  [[nodiscard]] double tiny_gap_at(std::size_t lane, double elapsed) const {
    const double length = lane_of(orbits.length(), lane);
    const StateOf<double>& first = apart_[lane];
    const StateOf<double>& last = check.waypoint(lane)->apart;
    StateOf<double> apart{};
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const double rise = last[arm] - first[arm];
      const double third = length * (first[arm + 2] + last[arm + 2]) - 2 * rise;
      const double slope = length * first[arm + 2];
      const auto point =
          Polynomial{3, {first[arm], slope, rise - slope - third, third}}.at(elapsed / length);
      apart[arm] = point.value;
      apart[arm + 2] = point.slope / length;
    }
    return distance({}, apart, lane_of(tau_, lane));
  }

  /// A separation is read on a log scale, so its error must be small beside it. Most of the two
  /// orbits' errors are the same, and cancel, so it is enough that their bound is below it.
  void check_gap(const Real& gap, const Real& error) {
    const auto is_noise = error > gap && gap > fit_floor;
    if (!any(is_noise)) return;
    // Orbits that have merged stay merged, and their separation is then right enough as it is.
    const auto has_merged = gap < 0.01 * fit_first_gap_;
    const std::uint64_t unclear = lane_bits(is_noise && !has_merged) & running();
    check.pass_horizon(unclear);
    for_each_lane(unclear & lane_bits(peak_ < fit_ceiling && gap >= fit_from_),
                  [this](std::size_t lane) { check.doubt(lane); });
    peak_ = select(is_noise && has_merged, infinity, peak_);
  }

  void settle(std::size_t lane) {
    const Crossing& crossing = crossings_[lane];
    if (crossing.time < infinity) check.time_event(lane, crossing.time_error());
    if (crossing.time == infinity && crossing.earliest < infinity) check.doubt(lane);
    check.settle(lane);
  }

  /// Adds the last step to the integrals of y and t y, with y the logarithm of the separation.
  void extend_fit(const Real& gap) {
    const Real& began = orbits.began();
    const Real& ended = orbits.time();
    const Real& length = orbits.length();
    const auto counts = peak_ < fit_ceiling && peak_ >= fit_from_ && smaller(gap, gap_) > fit_floor;
    const Real log_gap = logarithm(larger(gap, Real(fit_floor)));
    const Real area = 0.5 * length * (log_gap_ + log_gap);
    const Real moment =
        0.5 * (began + ended) * area + length * length * (log_gap - log_gap_) / 12.0;
    fit_sum_ = select(counts, fit_sum_ + area, fit_sum_);
    fit_moment_ = select(counts, fit_moment_ + moment, fit_moment_);
    fit_first_gap_ = select(fit_last_ <= 0.0 && fit_first_gap_ <= fit_floor, gap, fit_first_gap_);
    fit_first_ = select(counts, smaller(fit_first_, began), fit_first_);
    fit_last_ = select(counts, ended, fit_last_);
    // Orbits that have merged end the fit as saturation does.
    peak_ = select(counts || fit_last_ <= 0.0, larger(peak_, gap), infinity);
    log_gap_ = log_gap;
  }

  [[gnu::noinline]] void locate_threshold(std::size_t lane) {
    std::array<Polynomial, 4> between;
    std::array<std::array<double, 2>, 2> turns{};
    for (std::size_t i = 0; i < 4; ++i) {
      const Polynomial own = orbits[0].change(i, lane);
      between[i] = orbits[1].change(i, lane);
      for (std::size_t n = 1; n <= own.degree; ++n) between[i].terms[n] -= own.terms[n];
      between[i].terms[0] = lane_of(orbits[1].before[i], lane) - lane_of(orbits[0].before[i], lane);
      if (i >= 2) between[i].scale(lane_of(tau_, lane));
      if (i < 2)
        turns[i] = {excess_turns(between[i].terms[0]), excess_turns(between[i].at(1).value)};
    }
    Crossing& crossing = crossings_[lane];
    // A difference of angles that passes pi in the step is on another branch at its end.
    for (const double turns1 : turns[0]) {
      for (const double turns2 : turns[1]) {
        crossing.add(rise_on_branch(lane, between, {turns1, turns2}));
        if (turns[1][0] == turns[1][1]) break;
      }
      if (turns[0][0] == turns[0][1]) break;
    }
    if (crossing.time == infinity && lane_of(gap_, lane) >= threshold_)
      crossing.time = lane_of(orbits.time(), lane);
    if (crossing.time < infinity) waiting_ &= ~(std::uint64_t{1} << lane);
  }

  /// Where the separation first passes the threshold, with these whole turns taken out of it.
  [[nodiscard]] Crossing rise_on_branch(std::size_t lane, std::array<Polynomial, 4> between,
                                        const std::array<double, 2>& turns) const {
    Polynomial excess{0, {-threshold_ * threshold_}};
    for (std::size_t i = 0; i < 4; ++i) {
      if (i < 2) between[i].terms[0] = subtract_turns(between[i].terms[0], turns[i]);
      excess.add_square(between[i]);
    }
    const double error = lane_of(check.error(), lane);
    return first_rise(orbits, lane, excess, excess.at(1).value, error * (2 * threshold_ + error),
                      [&](double fraction) {
                        return larger(abs(between[0].at(fraction).value),
                                      abs(between[1].at(fraction).value)) <= pi;
                      });
  }

  void finish(std::size_t lane) override {
    const Row& row = rows[lane];
    if ((settled_ >> lane & 1U) == 0) settle(lane);
    if (crossings_[lane].time < infinity) row.set(out.time, crossings_[lane].time);
    row.set(out.final_separation, lane_of(gap_, lane));
    row.set(out.outcome,
            std::isnan(row.get(out.time)) ? Divergence::none_in_time : Divergence::diverged);
    const double span = lane_of(fit_last_, lane) - lane_of(fit_first_, lane);
    const double middle = lane_of(fit_last_, lane) - span / 2;
    const double moment = lane_of(fit_moment_, lane) - middle * lane_of(fit_sum_, lane);
    const double slope = 12 * moment / (span * span * span);
    const Fit quality = judge_fit(lane, span, slope);
    row.set(out.fit, quality);
    if (quality == Fit::fitted) row.set(out.rate, slope);
  }

  /// Within one swing even a regular orbit's separation changes severalfold. So a slope is a rate
  /// only if it covers a tenfold change or a whole period.
  [[nodiscard]] Fit judge_fit(std::size_t lane, double span, double slope) const {
    const double first_gap = larger(lane_of(fit_first_gap_, lane), lane_of(fit_from_, lane));
    if (first_gap <= fit_floor) return Fit::no_separation;
    if (first_gap > fit_ceiling / 10 * (1 + 1e-9)) return Fit::too_far_apart;
    const bool changed =
        lane_of(peak_, lane) >= fit_ceiling || abs(slope) * span >= std::numbers::ln10;
    const bool whole_period = frequency_[lane] == 0 || frequency_[lane] * span >= 2 * pi;
    return span > 0 && (changed || whole_period) ? Fit::fitted : Fit::too_short;
  }

  Schedule<Real> history_;
  Real tau_{};
  Real gap_{};  ///< The separation after the last step.
  Real log_gap_{};
  Real peak_{};
  Real fit_first_{}, fit_last_{}, fit_sum_{}, fit_moment_{};
  Real fit_first_gap_{};
  Real fit_from_{};  ///< The separation at which the fit may begin.
  std::array<double, lanes> frequency_{};
  std::array<StateOf<double>, lanes> apart_{};  ///< At the start, or at the last waypoint.
  std::array<Crossing, lanes> crossings_{};     ///< Of the threshold.
  double threshold_;
  std::uint64_t waiting_ = 0;  ///< The lanes that have not reached the threshold.
  std::uint64_t settled_ = 0;  ///< Those that have, and whose fit is complete.
};

}  // namespace

std::unique_ptr<Kernel> Divergence::kernel(const KernelSpec& spec) {
  return std::make_unique<DivergenceKernel>(spec);
}

}  // namespace dpchaos::detail
