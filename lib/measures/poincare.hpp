// The other arm's state whenever one arm passes an angle in one direction.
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
