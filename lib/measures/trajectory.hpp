// The motion itself, sampled in time.
#pragma once

#include "kernel/measure.hpp"
#include "model/motion_variables.hpp"

namespace dpchaos::detail {

struct Trajectory : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Trajectory(const Request& request, const Context& context);

  /// Those that are asked for, each with its place in `motion_variables`.
  std::vector<std::pair<Output, std::size_t>> stored;
};

}  // namespace dpchaos::detail
