#include "dpchaos/rk4.hpp"

#include "numeric/block.hpp"
#include "numeric/dual.hpp"
#include "steppers/fixed_step.hpp"

namespace dpchaos::detail {
namespace {

struct OwnRk4 {
  template <class System, class Vector, class Real>
  static void step(const System& system, Vector& y, const Vector& rate, const Real& length) {
    Rk4Workspace<Vector> workspace;
    rk4_step(system, y, rate, length, workspace);
  }
};

}  // namespace

template <class Number>
std::unique_ptr<Stepper<Number>> make_rk4(const Integrator& integrator, const Forces& forces) {
  return make_fixed_stepper<OwnRk4, Number>(integrator, forces);
}

template std::unique_ptr<Stepper<Block>> make_rk4(const Integrator&, const Forces&);
template std::unique_ptr<Stepper<Dual<Block>>> make_rk4(const Integrator&, const Forces&);

}  // namespace dpchaos::detail
