// Finite-time Lyapunov exponents.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Lyapunov : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Lyapunov(const Request& request, const Context& context);

  Output exponent, standard_error, low, high, outcome, spectrum, history;
};

}  // namespace dpchaos::detail
