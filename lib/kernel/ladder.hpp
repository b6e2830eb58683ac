// Running a measure with as many digits as each start needs. docs/trust.md gives the method.
#pragma once

#include "kernel/isa.hpp"

namespace dpchaos::detail {

/// The measure's own kernel or, under `verify` or a higher precision, one that makes attempts with
/// it until the values are right.
std::unique_ptr<Kernel> make_kernel(const Isa& isa, const KernelSpec& spec);

}  // namespace dpchaos::detail
