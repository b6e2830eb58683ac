// The section theta1 = 0 mod 2 pi, crossed with omega1 > 0.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Poincare : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Poincare(const Request& request, const Context& context);

  Output angle, momentum, time, count;
};

}  // namespace dpchaos::detail
