#include "steppers/cartesian.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<Block>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<DoubleDouble<Block>>> make_cartesian(const Integrator&);

}  // namespace dpchaos::detail
