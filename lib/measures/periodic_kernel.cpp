#include "measures/periodic.hpp"
#include "shooting/shooting_kernel.hpp"

namespace dpchaos::detail {

std::unique_ptr<Kernel> Periodic::kernel(const KernelSpec& spec) {
  return shooting_kernel(spec, solve);
}

}  // namespace dpchaos::detail
