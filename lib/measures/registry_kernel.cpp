// The one symbol that the code for an instruction set exports.
#include "kernel/guide_kernel.hpp"
#include "kernel/piece_kernel.hpp"
#include "measures/registry.hpp"
#include "numeric/block.hpp"

using dpchaos::detail::Kernel;
using dpchaos::detail::KernelSpec;

extern "C" Kernel* DPCHAOS_KERNEL_ENTRY(const KernelSpec& spec) {
  using namespace dpchaos::detail;
  if (spec.has_directions) return new PieceKernel<Dual<Block, 1, true>>(spec);
  if (spec.request.measure == nullptr) return new PieceKernel<Block>(spec);
  switch (spec.integrator.limbs) {
    case 2:
      return new GuideKernel<MultiDouble<Block, 2>>(spec);
    case 3:
      return new GuideKernel<MultiDouble<Block, 3>>(spec);
    case 4:
      return new GuideKernel<MultiDouble<Block, 4>>(spec);
  }
  const auto index = static_cast<std::size_t>(spec.request.measure - measures().data());
  return AllMeasures::kernel(index, spec).release();
}
