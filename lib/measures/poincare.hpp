// The state whenever an arm passes an angle, or a formula passes a value.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Poincare : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Poincare(const Request& request, const Context& context);

  static bool has_formula(const Request& request) {
    return !request.option<Questions>("where").empty();
  }

  StateOf<Output> state;  ///< Without a formula, only the other arm's angle.
  Output momentum, time, count;
};

}  // namespace dpchaos::detail
