#include "numeric/block.hpp"
#include "numeric/dual.hpp"
#include "steppers/taylor.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<Block>> make_rough_taylor(const Integrator&);
template std::unique_ptr<Stepper<Dual<Block>>> make_rough_taylor(const Integrator&);
#ifndef DPCHAOS_ONLY_ORBITS
template std::unique_ptr<Stepper<Dual<Block, 1, true>>> make_rough_taylor(const Integrator&);
template std::unique_ptr<Stepper<MultiDouble<Block, 2>>> make_rough_taylor(const Integrator&);
template std::unique_ptr<Stepper<MultiDouble<Block, 3>>> make_rough_taylor(const Integrator&);
template std::unique_ptr<Stepper<MultiDouble<Block, 4>>> make_rough_taylor(const Integrator&);
#endif

}  // namespace dpchaos::detail
