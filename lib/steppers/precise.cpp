#include "steppers/cartesian.hpp"
#include "steppers/taylor.hpp"

namespace dpchaos::detail {

template std::unique_ptr<Stepper<MultiDouble<Block, 2>>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<MultiDouble<Block, 3>>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<MultiDouble<Block, 4>>> make_cartesian(const Integrator&);
template std::unique_ptr<Stepper<MultiDouble<Block, 2>>> make_taylor(const Integrator&,
                                                                     const Forces&);
template std::unique_ptr<Stepper<MultiDouble<Block, 3>>> make_taylor(const Integrator&,
                                                                     const Forces&);
template std::unique_ptr<Stepper<MultiDouble<Block, 4>>> make_taylor(const Integrator&,
                                                                     const Forces&);

}  // namespace dpchaos::detail
