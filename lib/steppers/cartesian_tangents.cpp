#include "steppers/cartesian.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<Dual<Block>>> make_cartesian(const Integrator&);
#ifndef DPCHAOS_ONLY_ORBITS
template std::unique_ptr<Stepper<Dual<Block, 2>>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<Dual<Block, 4>>> make_cartesian(const Integrator&);
#endif

}  // namespace dpchaos::detail
