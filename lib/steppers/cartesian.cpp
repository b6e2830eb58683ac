#include "steppers/cartesian.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<Block>> make_cartesian(const Integrator&);

}  // namespace dpchaos::detail
