#include "measures/manifold.hpp"
#include "shooting/shooting_kernel.hpp"

namespace dpchaos::detail {

std::unique_ptr<Kernel> Manifold::kernel(const KernelSpec& spec) {
  return shooting_kernel(spec, solve);
}

}  // namespace dpchaos::detail
