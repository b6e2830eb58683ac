// How far the true motion leaves the small-angle solution from the same start.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Linear : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Linear(const Request& request, const Context& context);

  Output error, mode_frequency;
  std::array<Output, 2> angles;
};

}  // namespace dpchaos::detail
