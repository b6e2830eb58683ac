// The orbits of a block of SIMD lanes. Each lane has its own pendulum, time and step size.
#pragma once

#include <utility>
#include <vector>

#include "model/observables.hpp"
#include "model/quantities.hpp"
#include "steppers/health.hpp"
#include "steppers/snapshot.hpp"
#include "steppers/stepper.hpp"

namespace dpchaos::detail {

/// One orbit on each lane, and the stepper that moves them.
template <class Number>
class BlockOrbit : public Motion<Number> {
 public:
  using Real = Plain<Number>;
  using Phase = typename Motion<Number>::Phase;

  BlockOrbit(const Integrator& integrator, const Forces& acting)
      : stepper_(make_stepper<Number>(integrator, acting)) {
    this->forces = acting;
  }

  void load(std::size_t lane, const Setup& setup) {
    const auto k = coefficients<Scalar<Constant<Number>>>(setup.pendulum);
    set_lane(this->pendulum, lane, k);
    set_lane(this->scaled, lane, per_inertia(k));
    const auto start = state_of<Scalar<Number>>(setup.start);
    for (std::size_t i = 0; i < start.size; ++i) set_lane(this->state[i], lane, start[i]);
    for (Real& turns : this->turns) set_lane(turns, lane, 0.0);
    set_lane(this->work, lane, 0.0);
    set_lane(this->leeway, lane, 1.0);
    if (this->forces.is_driven()) load_drive(lane, setup);
    if (this->forces.is_rough()) load_roughness(lane, setup);
    is_wrapped_ = false;
    has_end_energy_ = false;
    set_lane(is_new_, lane, 1.0);
    const std::uint64_t bit = std::uint64_t{1} << lane;
    held_ = is_equilibrium(setup) ? held_ | bit : held_ & ~bit;
  }

  /// Moves a lane that has been loaded to where an orbit from that start was left.
  void restore(std::size_t lane, const Snapshot& snapshot) {
    for (std::size_t i = 0; i < 4; ++i)
      set_lane(this->state[i], lane, rounded_to<Scalar<Number>>(snapshot.state[i]));
    for (std::size_t arm = 0; arm < 2; ++arm) set_lane(this->turns[arm], lane, snapshot.turns[arm]);
    set_lane(this->phase, lane, Scalar<Phase>(snapshot.phase));
  }
  /// Without its errors.
  [[nodiscard]] Snapshot snapshot(std::size_t lane, double time) const {
    const auto pick = [lane](const auto& x) { return Snapshot::Number(lane_of(x, lane)); };
    return {time,
            each_component(pick, this->state),
            {lane_of(this->turns[0], lane), lane_of(this->turns[1], lane)},
            pick(this->phase)};
  }

  /// Replaces the end of the last step by a better value of it, which may differ by whole turns.
  void correct(std::size_t lane, const StateOf<double>& better) {
    for (std::size_t i = 0; i < 4; ++i) {
      const double turns =
          i < 2 ? nearest_integer(lane_of(plain(this->state[i]), lane) - better[i], 0.5 / pi) : 0;
      set_lane(this->state[i], lane, add_turns(better[i], turns));
    }
    is_wrapped_ = false;
  }

  /// Readies a step: notes the energy of new starts, and takes whole turns out of the angles that
  /// have left [-pi, pi].
  void prepare() {
    if (is_wrapped_) [[likely]] {
      return;
    }
    if (const auto is_new = is_new_ > 0.0; any(is_new)) {
      start_energy_ = select(is_new, energy_now(), start_energy_);
      is_new_ = 0.0;
    }
    auto& state = this->state;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const Real turns = excess_turns(plain(state[arm]));
      state[arm] = subtract_turns(state[arm], turns);
      this->turns[arm] = this->turns[arm] + turns;
    }
  }

  std::size_t coast(std::size_t most, std::uint64_t lanes) {
    prepare();
    return held_ == 0 ? stepper_->coast(*this, most, lanes) : 0;
  }
  Real plan(const Real& time, const Real& steps) { return stepper_->plan(*this, time, steps); }
  void advance(const Real& length) {
    if (this->forces.is_driven()) [[unlikely]] {
      advance_with_drive(length);
    } else {
      stepper_->advance(*this, length);
    }
    if (held_ != 0) [[unlikely]] {
      hold(this->state);
    }
    has_end_energy_ = false;
    is_wrapped_ =
        !any(!(abs(plain(this->state.theta1)) <= pi && abs(plain(this->state.theta2)) <= pi));
  }
  StateOf<Number> state_at(const Real& elapsed) {
    StateOf<Number> found = stepper_->state_at(*this, elapsed);
    if (held_ != 0) [[unlikely]] {
      hold(found);
    }
    return found;
  }
  const Pose<Real>& pose_at(const Real& elapsed) {
    stepper_->find_pose(*this, elapsed, pose_);
    if (held_ != 0) [[unlikely]] {
      pose_ = select(mask_of<Real>(held_), pose_of(this->before), pose_);
    }
    return pose_;
  }
  Polynomial change(std::size_t component, std::size_t lane) {
    return stepper_->change(*this, component, lane);
  }

  /// The lanes whose angles are not finite, or so large that they have lost their digits.
  [[nodiscard]] std::uint64_t blown_up() const {
    if (is_wrapped_) [[likely]] {
      return 0;
    }
    return lane_bits(!(abs(plain(this->state.theta1)) + abs(plain(this->state.theta2)) < 1e15));
  }

  /// The lanes that have been at rest since the last step began, and will stay so.
  [[nodiscard]] std::uint64_t stuck() const {
    if (!this->forces.has_dry) return 0;
    return lane_bits(has_stuck(rounded(this->pendulum), rounded(this->drive), this->slip.ways,
                               plain(this->before.omega2)));
  }

  /// A state of the last step, with the whole turns put back into its angles.
  [[nodiscard]] StateOf<Real> unwrapped(const StateOf<Real>& state) const {
    return {add_turns(state.theta1, this->turns[0]), add_turns(state.theta2, this->turns[1]),
            state.omega1, state.omega2};
  }

  /// Where the last step ended.
  [[nodiscard]] StateOf<double> state_on(std::size_t lane) const {
    return each_component([lane](const Number& x) { return lane_of(plain(x), lane); }, this->state);
  }

  [[nodiscard]] Coefficients<double> pendulum_on(std::size_t lane) const {
    return each_coefficient([lane](const auto& x) { return lane_of(plain(x), lane); },
                            this->pendulum);
  }

  /// That of the start, with the work that has been done since.
  [[nodiscard]] Real expected_energy() const { return start_energy_ + this->work; }

  /// |E - W - E0|, where W is the work of friction and the drive, relative to E0 plus the energy
  /// that a drive has put in. It is infinite when the state is not finite.
  [[nodiscard]] double energy_error(std::size_t lane) const {
    if (lane_of(is_new_, lane) > 0) return 0;
    // Several lanes often end in one step.
    if (!std::exchange(has_end_energy_, true)) end_energy_ = energy_now();
    const double start = lane_of(start_energy_, lane);
    const double scale = start + lane_of(most_work_, lane) + lane_of(dissipated_, lane);
    // Below the floor the energy has underflowed and its digits are noise.
    const double error =
        abs(lane_of(end_energy_, lane) - lane_of(this->work, lane) - start) / larger(scale, 1e-290);
    return std::isnan(error) ? infinity : error;
  }

  /// Sets the state between two steps, as renormalising a twin does. That ends the energy check.
  void steer(const StateOf<Number>& to) {
    this->state = to;
    is_wrapped_ = false;
    is_steered = true;
  }
  bool is_steered = false;

 private:
  /// The double pi is not quite upright, and that alone would make a balanced arm fall.
  [[gnu::noinline]] void hold(StateOf<Number>& moved) const {
    for_each_lane(held_, [&](std::size_t lane) {
      for (std::size_t i = 0; i < 4; ++i) {
        if constexpr (tangent_count < Number >> 0) {
          set_lane(moved[i].value, lane, lane_of(this->before[i].value, lane));
        } else {
          set_lane(moved[i], lane, lane_of(this->before[i], lane));
        }
      }
    });
  }

  [[gnu::noinline]] void load_drive(std::size_t lane, const Setup& setup) {
    set_lane(this->drive, lane, drive_coefficients<Scalar<Constant<Number>>>(setup));
    set_lane(this->phase, lane, phase_after(Scalar<Phase>(setup.drive.phase), 0.0, 0.0));
    set_lane(is_driven_, lane, forces_of(setup).is_driven() ? 1.0 : 0.0);
    set_lane(most_work_, lane, 0.0);
    set_lane(dissipated_, lane, 0.0);
  }

  [[gnu::noinline]] void load_roughness(std::size_t lane, const Setup& setup) {
    set_lane(this->rough, lane, roughness<Scalar<Constant<Number>>>(setup));
  }

  [[gnu::noinline, gnu::flatten]] void advance_with_drive(const Real& length) {
    this->phase_before = this->phase;
    this->phase = phase_after(this->phase, plain(this->drive.frequency), length);
    stepper_->advance(*this, length);
    most_work_ = larger(is_driven_ * this->work, most_work_);
    if (!this->forces.has_friction) return;
    const Real power = power_of_friction<Real>(rounded(this->pendulum), plain(this->state.omega1),
                                               plain(this->state.omega2));
    dissipated_ = fnma(is_driven_ * length, power, dissipated_);
    if (!this->forces.is_rough()) return;
    const Real loss =
        rough_loss(each_coefficient([](const auto& x) { return plain(x); }, this->rough),
                   rounded(this->state));
    dissipated_ = fma(is_driven_ * length, loss, dissipated_);
  }

  [[nodiscard, gnu::noinline, gnu::flatten]] Real energy_now() const {
    return energy(rounded(this->pendulum), rounded(this->state));
  }

  std::unique_ptr<Stepper<Number>> stepper_;
  Pose<Real> pose_{};
  Real is_new_{};  ///< 1 on the lanes that have not taken a step.
  Real start_energy_{};
  Real is_driven_{};        ///< 1 or 0. The next two stay 0 on lanes without a drive.
  Real most_work_{};        ///< The largest net work so far.
  Real dissipated_{};       ///< The energy lost to friction, by the rectangle rule.
  std::uint64_t held_ = 0;  ///< A bit for each lane that starts in equilibrium.
  mutable Real end_energy_{};
  mutable bool has_end_energy_ = false;
  bool is_wrapped_ = false;  ///< Whether all angles are known to be in [-pi, pi].
};

/// One or more orbits on each lane, such as a start and its twin, that take their steps together.
template <class Number>
class Orbits {
 public:
  using Real = Plain<Number>;

  Orbits(const Integrator& integrator, const Forces& forces, double duration, std::size_t count)
      : integrator_(integrator), duration_(duration) {
    orbits_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) orbits_.emplace_back(integrator, forces);
  }

  BlockOrbit<Number>& operator[](std::size_t i) { return orbits_[i]; }
  const BlockOrbit<Number>& operator[](std::size_t i) const { return orbits_[i]; }
  [[nodiscard]] std::size_t size() const { return orbits_.size(); }
  [[nodiscard]] const Integrator& integrator() const { return integrator_; }
  [[nodiscard]] double duration() const { return duration_; }
  /// When the last step began, how long it was and when it ended.
  [[nodiscard]] const Real& began() const { return began_; }
  [[nodiscard]] const Real& length() const { return length_; }
  [[nodiscard]] const Real& time() const { return time_; }

  /// How many steps each lane has taken since its clock was set.
  [[nodiscard]] const Real& steps() const { return steps_; }

  void restart_clock(std::size_t lane, double time = 0) {
    set_lane(time_, lane, time);
    // A fixed step ends at a multiple of dt.
    const bool counts = time > 0 && !integrator_.is_adaptive();
    set_lane(steps_, lane, counts ? std::floor(time / integrator_.dt * (1 + 1e-12)) : 0.0);
  }

  /// Lanes above the highest set bit need not be stepped.
  void use_lanes(std::uint64_t bits) {
    for (BlockOrbit<Number>& orbit : orbits_) orbit.lanes_in_use = std::bit_width(bits | 1U);
  }

  /// For orbits that are already off by so many times the error of a step. Further digits would be
  /// wrong anyway, so the next steps are longer, as far as that adds next to nothing to the error.
  void allow_for(const Real& growth) {
    const Real leeway = smaller(larger(1e-3 * growth, Real(1.0)), Real(most_leeway_));
    for (BlockOrbit<Number>& orbit : orbits_) orbit.leeway = leeway;
  }

  /// Takes fixed steps that nobody needs to see, for as long as none of these lanes ends or has an
  /// angle that may reach pi, and returns their number. An ordinary step must follow.
  std::size_t coast(std::uint64_t lanes) {
    double latest = 0;
    for_each_lane(lanes, [&](std::size_t lane) { latest = larger(lane_of(steps_, lane), latest); });
    const double most = std::clamp(duration_ / integrator_.dt - latest - 2, 0.0, 256.0);
    const std::size_t taken = orbits_[0].coast(static_cast<std::size_t>(most), lanes);
    if (taken == 0) return 0;
    steps_ = steps_ + static_cast<double>(taken);
    time_ = steps_ * integrator_.dt;
    return taken;
  }

  /// One step on every lane, which is shortened to end exactly at the duration or at `limit`.
  void step(const Real& limit = infinity) {
    Real end = smaller(limit, Real(duration_));
    for (BlockOrbit<Number>& orbit : orbits_) {
      orbit.prepare();
      end = smaller(orbit.plan(time_, steps_), end);
    }
    began_ = time_;
    length_ = end - time_;
    time_ = end;
    steps_ = steps_ + 1.0;
    for (BlockOrbit<Number>& orbit : orbits_) orbit.advance(length_);
  }

  /// A bit for each lane that cannot go on.
  [[nodiscard]] std::uint64_t ended() const {
    std::uint64_t bits = lane_bits(time_ >= duration_) | out_of_steps();
    for (const BlockOrbit<Number>& orbit : orbits_) bits |= orbit.blown_up();
    return bits;
  }

  /// The lanes that are on course to need ten times `max_steps`.
  [[nodiscard]] std::uint64_t too_slow() const {
    const double goal = duration_ < infinity ? duration_ : 0;
    return lane_bits(time_ < duration_ && steps_ * goal > 10 * integrator_.max_steps * time_);
  }

  [[nodiscard]] Health health(std::size_t lane) const {
    Health health;
    for (const BlockOrbit<Number>& orbit : orbits_) {
      const bool blown_up = (orbit.blown_up() >> lane & 1U) != 0;
      health.energy_error =
          larger(health.energy_error, blown_up           ? infinity
                                      : orbit.is_steered ? 0
                                                         : orbit.energy_error(lane));
    }
    if (health.energy_error > integrator_.max_energy_error) health.failure = Failure::energy_error;
    if ((out_of_steps() >> lane & 1U) != 0) health.failure = Failure::too_many_steps;
    if (health.energy_error == infinity) health.failure = Failure::not_finite;
    return health;
  }

 private:
  /// The lanes that have taken `max_steps`, or that are still too slow after a million steps.
  [[nodiscard]] std::uint64_t out_of_steps() const {
    const double most = integrator_.max_steps;
    if (!integrator_.is_adaptive() || !any(steps_ >= smaller(most, 1e6))) return 0;
    return lane_bits(time_ < duration_ && steps_ >= most) | (too_slow() & lane_bits(steps_ >= 1e6));
  }

  Real began_{};
  Real length_{};
  Real time_{};
  Real steps_{};  // A double counts exactly up to 2^53.
  std::vector<BlockOrbit<Number>> orbits_;
  Integrator integrator_;
  double duration_;
  double most_leeway_ = integrator_.most_leeway();
};

}  // namespace dpchaos::detail
