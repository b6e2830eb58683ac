#include "steppers/error_bound.hpp"

#include "model/jacobian.hpp"
#include "numeric/coarse.hpp"
#include "steppers/tangent_step.hpp"

namespace dpchaos::detail {
namespace {

/// The covariance is carried in `Floats` or in `Doubles`. Time is in units of the start's time
/// scale, and errors are in units of its first ones, so that floats can hold them.
template <class Number, std::size_t Substeps, bool IsRough>
class CovarianceBound final : public ErrorBound<Block> {
 public:
  CovarianceBound(const Integrator& integrator, const Forces& forces)
      : ErrorBound(!in_floats),
        truncation_(truncation_error(integrator)),
        rounding_(rounding_of(integrator.limbs)) {
    for (Group& group : groups_) group.equations.forces = forces;
  }

  void restart(std::size_t lane, const Setup& setup, const Errors& errors) override {
    const Coefficients<double> k = coefficients(setup.pendulum);
    const double tau = time_scale(setup);
    const bool is_driven = forces_of(setup).is_driven();
    const auto [theta1, theta2, omega1, omega2] = setup.start;
    const double size =
        std::max({abs(theta1), abs(theta2), tau * abs(omega1), tau * abs(omega2), 1e-200});
    const double unit = (truncation_ + rounding_) * (is_driven ? 1 : smaller(size, 1.0));
    set_lane(tau_, lane, tau);
    set_lane(inverse_tau_, lane, 1 / tau);
    set_lane(unit_, lane, unit);
    set_lane(per_angle_, lane, rounding_ / unit);
    set_lane(per_velocity_, lane, rounding_ / (unit * conditioning(k)));
    set_lane(per_leeway_, lane, truncation_ / unit);
    set_lane(swing, lane, errors.swing);
    set_lane(damping_, lane, k.d1 / k.a + k.d2 / k.b);
    Group& group = groups_[lane / group_lanes];
    const std::size_t at = lane % group_lanes;
    group.equations.load(at, setup, k, tau);
    set_lane(group.frequency, at, is_driven ? tau * setup.drive.frequency : 0);
    // What never moves makes no errors.
    set_lane(moves_, lane, is_equilibrium(setup) ? 0.0 : 1.0);
    set_lane(group.moves_arm_2, at, has_idle_arm(setup) ? 0 : 1);
    group.fresh |= std::uint64_t{1} << at;
    set_errors(lane, errors);
  }

  void set_errors(std::size_t lane, const Errors& errors) override {
    const double ratio = errors.unit / lane_of(unit_, lane);
    Matrix& covariance = groups_[lane / group_lanes].covariance;
    for (std::size_t i = 0, next = 0; i < 4; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double entry = ratio * ratio * errors.covariance[next++];
        set_lane(covariance[i][j], lane % group_lanes, entry);
        set_lane(covariance[j][i], lane % group_lanes, entry);
      }
    }
    const double size = errors.unit * sqrt(errors.variance());
    set_lane(drift_, lane, errors.drift);
    set_lane(lag_, lane, errors.lag);
    set_lane(distance, lane, fma(bound_margin, size, errors.lag));
  }

  [[nodiscard]] Errors errors(std::size_t lane) const override {
    Errors errors{.unit = lane_of(unit_, lane),
                  .drift = lane_of(drift_, lane),
                  .lag = lane_of(lag_, lane),
                  .swing = lane_of(swing, lane)};
    const Matrix& covariance = groups_[lane / group_lanes].covariance;
    for (std::size_t i = 0, next = 0; i < 4; ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        errors.covariance[next++] = lane_of(covariance[i][j], lane % group_lanes);
    }
    return errors;
  }

  [[gnu::flatten]] void follow_step(const Step& step) override {
    const auto size = [&](std::size_t i) {
      return larger(larger(abs(step.before[i]), abs(step.before[i + 1])),
                    larger(abs(step.after[i]), abs(step.after[i + 1])));
    };
    const Block angle = size(0);
    const Block velocity = tau_ * size(2);
    swing = larger(swing, larger(angle, velocity));
    Block of_angle = fma(per_angle_, angle, least_error);
    if constexpr (IsRough) {  // What has stuck, or has yet to break loose, makes no errors.
      const auto is_still =
          (sticks(step.slip.ways.first) && sticks(step.slip.ways.second)) || swing < 1e-6 * unit_;
      of_angle = select(is_still, 0.0, of_angle);
    }
    const Block of_velocity = fma(per_leeway_, step.leeway, per_velocity_) * velocity;
    const Block error = of_angle + of_velocity;
    // The velocities' errors reach the angles only over the step's length.
    const Block in_angles =
        fma(smaller(inverse_tau_ * step.length, Block(1.0)), of_velocity, of_angle);
    const Block kept = larger(fnma(damping_, step.length, 1.0), Block(0.0));
    drift_ = fma(kept, drift_, unit_ * error);
    lag_ = fma(kept, lag_, (lag_per_drift * drift_) * (step.length * size(2)));
    for (std::size_t g = 0; g < std::size(groups_) && g * group_lanes < step.lanes_in_use; ++g) {
      Group& group = groups_[g];
      Matrix& covariance = group.covariance;
      // Rounding must not make a variance negative, where large errors cancel in a whip of an arm.
      for (std::size_t i = 0; i < 4; ++i)
        covariance[i][i] = (1 + 8 * own_rounding) * covariance[i][i];
      transform(covariance, transition(g, step));
      for (std::size_t i = 0; i < 4; i += 2) {
        const Number own = narrowed(i == 0 ? in_angles : error, g);
        covariance[i][i] = fma(own, own, covariance[i][i]);
        covariance[i + 1][i + 1] = fma(group.moves_arm_2 * own, own, covariance[i + 1][i + 1]);
      }
      const Doubles variance((covariance[0][0] + covariance[1][1]) +
                             (covariance[2][2] + covariance[3][3]));
      for (std::size_t slot = 0; slot < slots && g * slots + slot < parts; ++slot) {
        const std::size_t part = g * slots + slot;
        set_part(distance, part,
                 fma(bound_margin * part_of(unit_, part), sqrt(part_of(variance, slot)),
                     part_of(lag_, part)));
      }
    }
    distance = select(moves_ > 0.0, distance, 0.0);
  }

 private:
  using Vector = StateOf<Number>;
  using Matrix = std::array<Vector, 4>;
  using Linearised = typename ScaledEquations<Number>::Linearised;
  static constexpr std::size_t parts = Traits<Block>::parts;
  static constexpr std::size_t slots = Doubles::parts;
  static constexpr std::size_t group_lanes = Traits<Number>::lanes;
  static constexpr bool in_floats = std::is_same_v<Number, Floats>;
  static constexpr double own_rounding = in_floats ? 0x1p-24 : 0x1p-53;
  /// It keeps the covariance of a pendulum that has come to rest out of the slow subnormal numbers.
  static constexpr double least_error = in_floats ? 1e-12 : 1e-140;

  /// A regular orbit whose energy is off runs ahead or behind, by a share of the angle that it
  /// turns. The covariance shows that only for errors that are random, so it is added apart.
  static constexpr double lag_per_drift = 0.05;

  /// The lanes of one `Number`.
  struct Group {
    ScaledEquations<Number> equations;
    Number frequency{};
    Number moves_arm_2{};  ///< 1 or 0.
    Matrix covariance{};
    Linearised last{};  ///< At the end of the last step.
    std::uint64_t fresh =
        0;  ///< The lanes that have not taken a step, so that `last` is not theirs.
  };

  static Number narrowed(const Block& x, std::size_t group) {
    return Number(both(part_of(x, group * slots), part_of(x, group * slots + 1)));
  }

  /// Rounded to a grid, because the products of a tiny motion would be subnormal.
  static Number on_grid(const Block& x, std::size_t group) {
    constexpr double shift = in_floats ? 0x1.8p26 : 0x1.8p8;
    return narrowed((x + shift) - shift, group);
  }

  /// Turns the covariance P into M P M^T, for a matrix M that is given by its columns.
  static void transform(Matrix& covariance, const Matrix& columns) {
    const auto times = [&](const auto& vector, std::size_t row) {
      Number sum = columns[0][row] * vector[0];
      for (std::size_t k = 1; k < 4; ++k) sum = fma(columns[k][row], vector[k], sum);
      return sum;
    };
    Matrix rows;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < 4; ++j) rows[i][j] = times(covariance[j], i);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j <= i; ++j) covariance[i][j] = covariance[j][i] = times(rows[i], j);
    }
  }

  [[gnu::noinline, gnu::flatten]] static void linearise_fresh_lanes(Group& group,
                                                                    const Vector& state,
                                                                    const SinCos<Number>& wave) {
    const Linearised found = group.equations.at(state, wave);
    for_each_lane(std::exchange(group.fresh, 0), [&](std::size_t lane) {
      const auto copy = [lane](Pair<Number>& to, const Pair<Number>& from) {
        set_lane(to.first, lane, lane_of(from.first, lane));
        set_lane(to.second, lane, lane_of(from.second, lane));
      };
      copy(group.last.alpha, found.alpha);
      for (std::size_t i = 0; i < 4; ++i) copy(group.last.jacobian[i], found.jacobian[i]);
    });
  }

  [[gnu::noinline, gnu::flatten]] static Linearised linearise_rough(const Group& group,
                                                                    const Vector& state,
                                                                    const SinCos<Number>& wave) {
    return group.equations.template at<true>(state, wave);
  }

  /// The columns of the matrix that takes a displacement through the step.
  Matrix transition(std::size_t g, const Step& step) {
    Group& group = groups_[g];
    const auto scaled = [&](const StateOf<Block>& state) {
      return Vector{on_grid(state.theta1, g), on_grid(state.theta2, g),
                    on_grid(tau_ * state.omega1, g), on_grid(tau_ * state.omega2, g)};
    };
    const Number length = narrowed(inverse_tau_ * step.length, g);
    const auto wave_at = [&](double fraction) -> SinCos<Number> {
      if (!group.equations.forces.is_driven()) return {0.0, 0.0};
      return sin_cos(fma(group.frequency, fraction * length, narrowed(step.phase, g)));
    };
    const Vector before = scaled(step.before);
    const Vector after = scaled(step.after);
    const auto linearised = [&](const Vector& state, double fraction) {
      if constexpr (IsRough) return linearise_rough(group, state, wave_at(fraction));
      return group.equations.at(state, wave_at(fraction));
    };
    if constexpr (IsRough) {  // The last step may have been in other ways.
      group.equations.ways = {narrowed(step.slip.ways.first, g),
                              narrowed(step.slip.ways.second, g)};
      group.last = linearised(before, 0);
    } else if (group.fresh != 0) {
      linearise_fresh_lanes(group, before, wave_at(0));
    }
    const Linearised end = linearised(after, 1);
    const QuinticPath<Number> path{before,
                                   after,
                                   group.last.alpha,
                                   end.alpha,
                                   {on_grid(step.after.theta1 - step.before.theta1, g) / length,
                                    on_grid(step.after.theta2 - step.before.theta2, g) / length},
                                   length};
    const auto jacobian_at = [&](std::size_t node) {
      const double fraction = static_cast<double>(node) / (2 * Substeps);
      return linearised(path.at(fraction), fraction).jacobian;
    };
    Matrix columns{
        {{1.0, 0.0, 0.0, 0.0}, {0.0, 1.0, 0.0, 0.0}, {0.0, 0.0, 1.0, 0.0}, {0.0, 0.0, 0.0, 1.0}}};
    if constexpr (IsRough) {  // A joint that sticks swallows any error in its slip.
      const auto& [pivot, joint] = group.equations.ways;
      columns[2] = {0.0, 0.0, abs(pivot), abs(pivot) * (1.0 - abs(joint))};
      columns[3].omega2 = abs(joint);
    }
    Jacobian<Number> first = group.last.jacobian;
#pragma GCC unroll 1
    for (std::size_t i = 1; i <= Substeps; ++i) {
      const Jacobian<Number> last = i == Substeps ? end.jacobian : jacobian_at(2 * i);
      step_tangents(first, jacobian_at(2 * i - 1), last, (1.0 / Substeps) * length, columns);
      first = last;
    }
    group.last = end;
    if constexpr (IsRough) {
      const Number joint = narrowed(step.slip.joint, g);
      for (Vector& column : columns) {
        const Number slip = fma(joint, fnma(2.0, column.omega1, column.omega2), column.omega1);
        for (std::size_t arm = 0; arm < 2; ++arm)
          column[arm + 2] = fma(narrowed(step.slip.kick[arm], g), slip, column[arm + 2]);
      }
    }
    return columns;
  }

  Group groups_[(parts + slots - 1) / slots];
  Block tau_ = 1.0, inverse_tau_ = 1.0;
  Block moves_{};  ///< 1, or 0 in equilibrium.
  Block unit_ = 1.0;
  Block drift_{}, lag_{};  ///< As in `Errors`.
  Block damping_{};        ///< The rate at which those fade.
  /// A step's error in that unit, over the motion's size: from rounding, and from truncation.
  Block per_angle_{}, per_velocity_{}, per_leeway_{};
  double truncation_, rounding_;
};

}  // namespace

template <class Real>
std::unique_ptr<ErrorBound<Real>> make_error_bound(Bound kind, const Integrator& integrator,
                                                   const Forces& forces) {
  const auto make = [&]<bool IsRough>() -> std::unique_ptr<ErrorBound<Real>> {
    if (kind == Bound::careful)
      return std::make_unique<CovarianceBound<Doubles, 2, IsRough>>(integrator, forces);
    return std::make_unique<CovarianceBound<Floats, 1, IsRough>>(integrator, forces);
  };
  return forces.is_rough() ? make.template operator()<true>() : make.template operator()<false>();
}

template std::unique_ptr<ErrorBound<Block>> make_error_bound(Bound, const Integrator&,
                                                             const Forces&);

}  // namespace dpchaos::detail
