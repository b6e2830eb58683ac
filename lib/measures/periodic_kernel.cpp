#include "measures/periodic.hpp"
#include "shooting/flight_kernel.hpp"

namespace dpchaos::detail {

std::unique_ptr<Kernel> Periodic::kernel(const KernelSpec& spec) {
  return flight_kernel(spec, solve);
}

}  // namespace dpchaos::detail
