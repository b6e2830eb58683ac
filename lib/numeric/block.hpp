// The number type that the kernels run on. The build compiles each kernel source once for each
// instruction set, with DPCHAOS_REGISTER_LANES and DPCHAOS_REGISTERS set (cmake/Kernels.cmake).
#pragma once

#include "numeric/scalar.hpp"

#if DPCHAOS_REGISTER_LANES > 1
#include "numeric/lanes.hpp"
#endif

namespace dpchaos::detail {

#if DPCHAOS_REGISTER_LANES > 1
static_assert(register_lanes == DPCHAOS_REGISTER_LANES, "Highway chose another instruction set");
static_assert(HWY_NATIVE_FMA || HWY_ARCH_WASM, "an unfused multiply-add would change the results");
using Block = Lanes<DPCHAOS_REGISTERS>;
#else
using Block = double;
#endif

}  // namespace dpchaos::detail
