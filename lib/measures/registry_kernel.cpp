// The one symbol that the code for an instruction set exports.
#include "measures/registry.hpp"

using dpchaos::detail::Kernel;
using dpchaos::detail::KernelSpec;

extern "C" Kernel* DPCHAOS_KERNEL_ENTRY(const KernelSpec& spec) {
  using namespace dpchaos::detail;
  const auto index = static_cast<std::size_t>(spec.request.measure - measures().data());
  return AllMeasures::kernel(index, spec).release();
}
