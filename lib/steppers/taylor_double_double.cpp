#include "numeric/block.hpp"
#include "steppers/taylor.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<DoubleDouble<Block>>> make_taylor(const Integrator&,
                                                                   const Forces&);

}  // namespace dpchaos::detail
