// The state once in each period of the drive.
#pragma once

#include "kernel/measure.hpp"
#include "model/equations.hpp"

namespace dpchaos::detail {

struct Strobe : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Strobe(const Request& request, const Context& context);

  StateOf<Output> state;
};

}  // namespace dpchaos::detail
