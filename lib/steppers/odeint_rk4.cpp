#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>

#include "numeric/block.hpp"
#include "numeric/dual.hpp"
#include "steppers/fixed_step.hpp"

namespace dpchaos::detail {
namespace {

namespace odeint = boost::numeric::odeint;

/// Odeint's type for time: a part of one step, which on each lane has its own length in seconds.
template <class Real>
struct PartOfStep {
  Real seconds;
  double fraction;

  friend PartOfStep operator+(const PartOfStep& a, const PartOfStep& b) {
    return {a.seconds + b.seconds, a.fraction + b.fraction};
  }
  friend PartOfStep operator/(const PartOfStep& a, double divisor) {
    return {a.seconds / divisor, a.fraction / divisor};
  }
  template <class Number>
  friend Number operator*(const PartOfStep& time, const Number& rate) {
    return time.seconds * rate;
  }
};

/// Odeint takes one step at a time, with a block of lanes as its number. Its integrate_const would
/// stop a step short for some durations, and counts steps in an int.
struct OdeintRk4 {
  template <class System, class Vector, class Real>
  static void step(const System& system, Vector& y, const Vector& rate, const Real& length) {
    using Time = PartOfStep<Real>;
    odeint::runge_kutta4_classic<Vector, double, Vector, Time, odeint::array_algebra,
                                 odeint::default_operations, odeint::never_resizer>
        stepper;
    const auto equations = [&system](const Vector& x, Vector& result, const Time& time) {
      system(x, result, time.fraction);
    };
    stepper.do_step(equations, y, rate, Time{0.0, 0}, Time{length, 1});
  }
};

}  // namespace

template <class Number>
std::unique_ptr<Stepper<Number>> make_odeint_rk4(const Integrator& integrator,
                                                 const Forces& forces) {
  return make_fixed_stepper<OdeintRk4, Number>(integrator, forces);
}

template std::unique_ptr<Stepper<Block>> make_odeint_rk4(const Integrator&, const Forces&);
template std::unique_ptr<Stepper<Dual<Block>>> make_odeint_rk4(const Integrator&, const Forces&);

}  // namespace dpchaos::detail
