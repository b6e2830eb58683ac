#include "steppers/taylor.hpp"

#include "numeric/block.hpp"
#include "numeric/dual.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<Block>> make_taylor(const Integrator&, const Forces&);
template std::unique_ptr<Stepper<Dual<Block>>> make_taylor(const Integrator&, const Forces&);

}  // namespace dpchaos::detail
