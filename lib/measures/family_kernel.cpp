#include "measures/family.hpp"
#include "shooting/shooting_kernel.hpp"

namespace dpchaos::detail {

std::unique_ptr<Kernel> Family::kernel(const KernelSpec& spec) {
  return shooting_kernel(spec, solve);
}

}  // namespace dpchaos::detail
