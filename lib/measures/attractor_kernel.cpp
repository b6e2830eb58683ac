#include "kernel/cycles.hpp"
#include "kernel/floquet.hpp"
#include "kernel/repetition.hpp"
#include "measures/attractor.hpp"
#include "model/small_angles.hpp"
#include "numeric/block.hpp"
#include "numeric/bracket.hpp"

namespace dpchaos::detail {
namespace {

/// A driven lane has settled when its state repeats, near a motion that is stable. Any other has as
/// soon as its energy is too low for another turn, because nothing can then change where it rests.
/// Under dry friction that is not so, and it must stop.
class AttractorKernel final : public LaneKernel<Attractor, Block> {
 public:
  explicit AttractorKernel(const KernelSpec& given)
      : LaneKernel(given),
        cycles_(orbits, 0, SIZE_MAX),
        floquet_(given.forces),
        noise_(given.integrator.is_adaptive() ? 100 * given.integrator.tolerance : 1e-13),
        within_(larger(given.request.option<double>("within"), noise_)) {}

 private:
  /// Below 0 if the energy decides nothing.
  static double deciding_energy(const Setup& setup) {
    const Forces forces = forces_of(setup);
    if (forces.is_driven() || forces.has_dry || !forces.has_friction) return -1;
    return larger((1 - 1e-9) * trapping_energy(setup),
                  1e-14 * energy_of(setup.pendulum, setup.start));
  }

  /// No other start can stay on an unstable motion, because its digits end somewhere.
  bool is_unstable_rest(const Setup& setup) {
    if (!is_equilibrium(setup)) return false;
    if (!forces_of(setup).is_driven()) return is_balanced(setup);
    return !floquet_.way_to_go(setup, time_scale(setup), 1, {});
  }

  bool answer_without_integrating(const Job& job) override {
    job.row.set(out.outcome, Attractor::not_settled);
    if (is_unstable_rest(job.setup)) {
      job.row.set(out.outcome, Attractor::unstable);
      return true;
    }
    if (!(energy_of(job.setup.pendulum, job.setup.start) <= deciding_energy(job.setup)))
      return false;
    report_rest(job.row, job.setup, job.setup.start, 0);
    return true;
  }

  void begin(std::size_t lane, const Job& job) override {
    const Setup& setup = setups_[lane] = job.setup;
    set_lane(deciding_energy_, lane, deciding_energy(setup));
    const bool is_driven = forces_of(setup).is_driven();
    set_lane(stopping_rate_, lane,
             !is_driven && forces_of(setup).has_dry ? within_ / time_scale(setup) : -1);
    has_moved_ |= std::uint64_t{1} << lane;
    cycles_.restart(lane, is_driven ? setup.drive.frequency : 0, setup.drive.phase);
    if (!is_driven) return;
    const double cycles = smaller(periods_in_a_swing(setup), 1e4);
    repetitions_[lane].restart(within_, time_scale(setup), static_cast<std::size_t>(cycles));
  }

  std::uint64_t observe() override {
    const BlockOrbit<Block>& orbit = orbits[0];
    std::uint64_t settled = 0;
    if (const std::uint64_t undriven = lane_bits(deciding_energy_ >= 0.0) & running()) {
      settled = lane_bits(energy(orbit.pendulum, orbit.state) <= deciding_energy_) & undriven;
      for_each_lane(settled, [this](std::size_t lane) { locate_trapping(lane); });
    }
    const Real speed = abs(orbit.state.omega1) + abs(orbit.state.omega2);
    for_each_lane(lane_bits(speed <= stopping_rate_) & running(), [&](std::size_t lane) {
      if (has_stopped(lane)) settled |= std::uint64_t{1} << lane;
    });
    has_moved_ |= spec.forces.has_dry ? lane_bits(speed > 0.0) : running();
    cycles_.visit(running(), [&](StateOf<double> state, std::size_t lane, std::size_t /*index*/) {
      if ((settled >> lane & 1U) != 0) return;
      const bool has_moved = (has_moved_ >> lane & 1U) != 0;
      has_moved_ &= ~(std::uint64_t{1} << lane);
      for (std::size_t arm = 0; arm < 2; ++arm)
        state[arm] = add_turns(state[arm], lane_of(orbit.turns[arm], lane));
      const auto found = repetitions_[lane].add(state, lane_of(check.error(), lane));
      if (repetitions_[lane].is_in_doubt()) check.doubt(lane);
      if (!found) return;
      if (const auto limit = limit_of(lane, found->period)) {
        check.time_event(lane, 0);
        report_repetition(lane, *found, *limit, has_moved);
        settled |= std::uint64_t{1} << lane;
      } else {
        repetitions_[lane].tighten(noise_);
      }
    });
    return settled;
  }

  /// An orbit that does not settle says nothing about any basin, so nothing in it can be wrong.
  void finish(std::size_t lane) override {
    if (rows[lane].get(out.outcome) == double{Attractor::not_settled}) check.need_no_digits(lane);
    check.settle(lane);
  }

  [[gnu::noinline]] void locate_trapping(std::size_t lane) {
    BlockOrbit<Block>& orbit = orbits[0];
    StateOf<Polynomial> motion;
    for (std::size_t i = 0; i < motion.size; ++i) {
      motion[i] = orbit.change(i, lane);
      motion[i].terms[0] = lane_of(orbit.before[i], lane);
    }
    const Coefficients<double> k = orbit.pendulum_on(lane);
    const auto state_at = [&](double fraction) {
      return each_component([&](const Polynomial& x) { return x.at(fraction).value; }, motion);
    };
    const auto excess = [&](double fraction) {
      return Bracket::Point{fraction,
                            energy(k, state_at(fraction)) - lane_of(deciding_energy_, lane)};
    };
    Bracket bracket(excess(0), excess(1));
    for (int i = 0; i < 30 && bracket.move() > 1e-10; ++i) bracket.narrow(excess(bracket.next()));
    const StateOf<double> trapped = state_at(bracket.next());
    const Displacement<double> gradient = energy_gradient(k, trapped, time_scale(setups_[lane]));
    check.time_event(lane, lane_of(check.error(), lane) * sqrt(dot(gradient, gradient)) /
                               -rates_at(setups_[lane], trapped).power);
    report_rest(rows[lane], setups_[lane], end_on(lane),
                fma(bracket.next(), lane_of(orbits.length(), lane), lane_of(orbits.began(), lane)));
  }

  /// For a lane without a drive that hardly moves. If no torque is left either, it is at rest. It
  /// has a settling time only if it has stuck.
  [[gnu::noinline]] bool has_stopped(std::size_t lane) {
    const BlockOrbit<Block>& orbit = orbits[0];
    const Setup& setup = setups_[lane];
    const StateOf<double> state = orbit.state_on(lane);
    const StateOf<double> still{state.theta1, state.theta2, 0, 0};
    const auto size = [](const Pair<double>& x) { return abs(x.first) + abs(x.second); };
    const double tau = time_scale(setup);
    const auto at_rest = rates_at(setup, still);
    if (tau * tau * size(at_rest.alpha) > within_) return false;
    double time = not_a_number;
    if (size(at_rest.alpha) + size({state.omega1, state.omega2}) == 0) {
      const Pair<double> ways{lane_of(orbit.slip.ways.first, lane),
                              lane_of(orbit.slip.ways.second, lane)};
      const double slowing = size(rates_at(setup, still, ways).alpha);
      const double error = lane_of(check.error(), lane);
      time = slowing > 0 ? lane_of(orbits.time(), lane) : 0;
      check.time_event(lane, slowing > 0 ? 2 * error / (tau * slowing) + 1e-12 * time : 0);
      // A joint that only just holds may swing once more on the true orbit.
      const Coefficients<double> k = orbit.pendulum_on(lane);
      const Pair<double> limits = roughness(setup).friction;
      for (std::size_t i = 0; i < 2; ++i) {
        if (limits[i] > 0 && abs(at_rest.held[i]) + error * (abs(k.p) + abs(k.q)) > limits[i])
          check.doubt(lane);
      }
    }
    report_rest(rows[lane], setup, end_on(lane), time);
    return true;
  }

  [[nodiscard]] State end_on(std::size_t lane) const {
    return std::bit_cast<State>(each_component([lane](const Real& x) { return lane_of(x, lane); },
                                               orbits[0].unwrapped(orbits[0].state)));
  }

  /// Of a start without a drive, which is trapped in this state.
  void report_rest(const Row& row, const Setup& setup, const State& trapped, double time) const {
    const NearRest first(setup);
    const NearRest last({setup.pendulum, trapped});
    row.set(out.outcome, Attractor::at_rest);
    row.set(out.settling_time, time);
    for (std::size_t arm = 0; arm < 2; ++arm) {
      row.set(out.rotation[arm], 0);
      if (out.turns[arm]) row.set(out.turns[arm], last.turns[arm] - first.turns[arm]);
      if (out.state[arm + 2]) row.set(out.state[arm + 2], 0);
      const Coefficients<double> k = coefficients(setup.pendulum);
      const bool hangs = lifting_energy(k, arm) > 0 && !forces_of(setup).has_dry;
      if (out.state[arm])
        row.set(out.state[arm], hangs ? hanging_rest(k)[arm] : wrapped(state_of(trapped)[arm]));
    }
  }

  /// The attractor's state, unless the orbit only passes an unstable motion or still creeps.
  [[gnu::noinline]] std::optional<StateOf<double>> limit_of(std::size_t lane, std::size_t period) {
    const Repetition& states = repetitions_[lane];
    // Every start in a basin must name the same one of the attractor's states.
    const auto rank = [&](std::size_t i) {
      return states.ago(i).omega1 + 0.3 * states.ago(i).omega2;
    };
    std::size_t named = 0;
    for (std::size_t i = 1; i < period; ++i) named = rank(i) > rank(named) ? i : named;
    StateOf<double> state = states.ago(named);
    const double tau = time_scale(setups_[lane]);
    Setup there = setups_[lane];
    there.start = {wrapped(state.theta1), wrapped(state.theta2), state.omega1, state.omega2};
    const auto way = floquet_.way_to_go(there, tau, period,
                                        displacement(states.ago(named + period), state, tau));
    // Going the rest of the way leaves an error of about its square.
    if (!way || !(dot(*way, *way) < within_ / 100)) return std::nullopt;
    for (std::size_t i = 0; i < 4; ++i) state[i] += (*way)[i] / (i < 2 ? 1 : tau);
    return state;
  }

  [[gnu::noinline]] void report_repetition(std::size_t lane, const Repetition::Found& found,
                                           const StateOf<double>& state, bool has_moved) {
    const Row& row = rows[lane];
    const Repetition& states = repetitions_[lane];
    const bool rests = found.period == 1 && (!has_moved || is_rest(setups_[lane], state));
    row.set(out.outcome, rests ? Attractor::at_rest : Attractor::periodic);
    if (!rests) row.set(out.period, static_cast<double>(found.period));
    row.set(out.settling_time, cycles_.time_of(found.since, lane));
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const double turns =
          nearest_integer(states.ago(0)[arm] - states.ago(found.period)[arm], 0.5 / pi);
      row.set(out.rotation[arm], turns / static_cast<double>(found.period));
      // The upright rest is reached from both sides, and must have one name.
      const double angle = wrapped(state[arm]);
      row.set(out.state[arm], angle < 1e-3 - pi ? angle + 2 * pi : angle);
      row.set(out.state[arm + 2], rests ? 0 : state[arm + 2]);
    }
  }

  /// A pendulum can rest only where the drive has no hold on it, as straight above a vertical
  /// shake.
  static bool is_rest(const Setup& setup, const StateOf<double>& state) {
    if (!forces_of(setup).is_odd && setup.pendulum.g > 0) return false;
    const DriveCoefficients<double> drive = drive_coefficients(setup);
    const auto arm_rests = [&](const Push<double>& push, std::size_t arm) {
      return abs(push.across(sin_cos(state[arm]))) <= 1e-3 * push.size() &&
             time_scale(setup) * abs(state[arm + 2]) <= 1e-3;
    };
    return arm_rests(drive.arm1, 0) && arm_rests(drive.arm2, 1);
  }

  Cycles<Block> cycles_;
  Floquet<Block> floquet_;
  Real deciding_energy_ = -1.0;
  Real stopping_rate_ = -1.0;  ///< Under dry friction alone, a lane that is slower may be at rest.
  std::uint64_t has_moved_ =
      0;  ///< A bit for each lane that has not stuck since the last period began.
  std::array<Setup, lanes> setups_{};
  std::array<Repetition, lanes> repetitions_{};
  double noise_;  ///< States can repeat no closer than this.
  double within_;
};

}  // namespace

std::unique_ptr<Kernel> Attractor::kernel(const KernelSpec& spec) {
  return std::make_unique<AttractorKernel>(spec);
}

}  // namespace dpchaos::detail
