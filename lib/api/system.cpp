#include "dpchaos/system.hpp"

#include <algorithm>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>

#include "config/limits.hpp"
#include "dpchaos/rk4.hpp"
#include "numeric/default_arithmetic.hpp"
#include "numeric/exponential.hpp"
#include "numeric/vectors.hpp"

namespace dpchaos {
namespace {

using Vector = std::vector<double>;

/// Calls `body` with the length of each piece of the duration.
template <class Body>
void in_pieces(double duration, double piece, const Body& body) {
  if (!(piece > 0 && duration >= 0 && duration / piece <= detail::limits::steps)) {
    throw InputError(
        "a step or an interval must be above 0, and a duration from 0 to 1e10 of them");
  }
  double time = 0;
  for (std::int64_t done = 1; time < duration; ++done) {
    const double end = std::min(static_cast<double>(done) * piece, duration);
    body(end - time);
    time = end;
  }
}

/// Benettin's method with twins at a finite gap. A twin can be too near, and then shows rounding,
/// or too far, and then shows curvature. A second twin at another gap disagrees in both cases.
class Twins {
 public:
  Twins(const System& system, Vector state, const Stepping& stepping)
      : system_(system),
        stepping_(stepping),
        state_(std::move(state)),
        vectors_(state_.size(), Vector(state_.size())),
        exponents_(state_.size()) {
    for (std::size_t k = 0; k < state_.size(); ++k) vectors_[k][k] = 1;
  }

  /// Tries other gaps and then shorter pieces, and keeps what works for the time to come.
  void advance(double length) {
    if (length <= std::max(longest_, stepping_.dt)) {
      for (std::size_t tries = 0; tries < gap_count;
           ++tries, gap_choice_ = (gap_choice_ + 1) % gap_count) {
        if (try_to_advance(length)) return;
      }
      if (length <= stepping_.dt) {
        throw std::runtime_error(
            "no twin follows the linearised motion, even for one step; use a smaller dt, and scale "
            "the state so that its numbers are of like size");
      }
      longest_ = 0.75 * length;
    }
    const double first = std::ceil(length / stepping_.dt / 2 - 0.25) * stepping_.dt;
    advance(first);
    if (first < length) advance(length - first);
  }

  [[nodiscard]] const Vector& exponents() const { return exponents_; }

 private:
  static constexpr std::size_t gap_count = 3;

  bool try_to_advance(double length) {
    const double size = std::sqrt(detail::dot(state_, state_));
    const std::array<double, gap_count> gaps{0x1p-26 * std::max(1.0, size), 0x1p-26 * size,
                                             0x1p-36 * size};
    const double gap = gaps[gap_choice_];
    const Stepping piece{stepping_.dt, length, stepping_.scheme};
    const Vector next = integrate(system_, state_, piece);
    if (!std::isfinite(detail::dot(next, next)))
      throw std::runtime_error("the integration blew up");
    const auto followed = [&](Vector vector, double distance) {
      for (std::size_t i = 0; i < vector.size(); ++i) vector[i] = state_[i] + distance * vector[i];
      vector = integrate(system_, vector, piece);
      for (std::size_t i = 0; i < vector.size(); ++i) vector[i] = (vector[i] - next[i]) / distance;
      return vector;
    };
    std::vector<Vector> vectors = vectors_;
    Vector exponents = exponents_;
    for (std::size_t k = 0; k < vectors.size(); ++k) {
      vectors[k] = followed(vectors_[k], -1.7 * gap);
      const double second_opinion = detail::orthonormalise(vectors, k);
      vectors[k] = followed(vectors_[k], gap);
      const double growth = detail::orthonormalise(vectors, k);
      // Twins that have both collapsed onto the orbit agree, and show nothing.
      if (!(growth > 1e-140 && std::abs(second_opinion - growth) < 1e-3 * growth)) return false;
      exponents[k] += detail::logarithm(growth) / stepping_.duration;
    }
    state_ = next;
    vectors_ = std::move(vectors);
    exponents_ = std::move(exponents);
    return true;
  }

  const System& system_;
  Stepping stepping_;
  Vector state_;
  std::vector<Vector> vectors_;
  Vector exponents_;
  std::size_t gap_choice_ = 0;
  double longest_ = detail::infinity;  ///< Of the pieces that are worth trying.
};

}  // namespace

Vector integrate(const System& system, Vector state, const Stepping& stepping) {
  const detail::DefaultArithmetic arithmetic;
  boost::numeric::odeint::runge_kutta4_classic<Vector> odeint;
  const auto timed = [&](const Vector& x, Vector& rate, double /*time*/) { system(x, rate); };
  Rk4<Vector> own;
  in_pieces(stepping.duration, stepping.dt, [&](double h) {
    stepping.scheme == Scheme::rk4 ? own.do_step(timed, state, 0.0, h)
                                   : odeint.do_step(timed, state, 0.0, h);
  });
  return state;
}

Vector lyapunov_spectrum(const System& system, Vector state, const Stepping& stepping,
                         double interval) {
  if (state.empty() || stepping.duration == 0)
    throw InputError("exponents need a state and a duration");
  const detail::DefaultArithmetic arithmetic;
  Twins twins(system, std::move(state), stepping);
  in_pieces(stepping.duration, interval, [&](double length) { twins.advance(length); });
  Vector exponents = twins.exponents();
  std::ranges::sort(exponents, std::greater());
  return exponents;
}

}  // namespace dpchaos
