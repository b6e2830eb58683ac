// The rest or the periodic motion on which a damped pendulum settles.
#pragma once

#include "kernel/measure.hpp"
#include "model/equations.hpp"

namespace dpchaos::detail {

struct Attractor : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Attractor(const Request& request, const Context& context);

  enum Outcome { not_settled, at_rest, periodic, failed, withheld, unstable };
  Output outcome, period, settling_time;
  std::array<Output, 2> rotation;
  std::array<Output, 2> turns;  ///< Without a drive.
  StateOf<Output> state;        ///< With one.
};

}  // namespace dpchaos::detail
