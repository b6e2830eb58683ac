#include "steppers/cartesian.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<Dual<Block>>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<Dual<Block, 2>>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<Dual<Block, 4>>> make_cartesian(const Integrator&);

}  // namespace dpchaos::detail
