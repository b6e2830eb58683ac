#include "kernel/isa.hpp"

#include "dpchaos/errors.hpp"

namespace dpchaos::detail {

extern "C" {
Kernel* dpchaos_kernel_avx512(const KernelSpec&);
Kernel* dpchaos_kernel_avx2(const KernelSpec&);
Kernel* dpchaos_kernel_neon(const KernelSpec&);
Kernel* dpchaos_kernel_wasm(const KernelSpec&);
Kernel* dpchaos_kernel_scalar(const KernelSpec&);
}

const std::vector<Isa>& available_isas() {
  static const std::vector<Isa> available = [] {
    std::vector<Isa> isas;
#ifdef DPCHAOS_HAS_AVX512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512cd")) {
      isas.push_back({"avx512", dpchaos_kernel_avx512});
    }
#endif
#ifdef DPCHAOS_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
      isas.push_back({"avx2", dpchaos_kernel_avx2});
    }
#endif
#ifdef DPCHAOS_HAS_NEON
    isas.push_back({"neon", dpchaos_kernel_neon});
#endif
#ifdef DPCHAOS_HAS_WASM
    isas.push_back({"wasm", dpchaos_kernel_wasm});
#endif
#ifdef DPCHAOS_HAS_SCALAR
    isas.push_back({"scalar", dpchaos_kernel_scalar});
#endif
    return isas;
  }();
  return available;
}

const Isa& find_isa(const std::string& name) {
  if (available_isas().empty())
    throw InputError(
        "this dpchaos was built for another processor; build it again on this machine");
  std::string names = "auto";
  for (const Isa& isa : available_isas()) {
    if (name == "auto" || name == isa.name) return isa;
    names += ", " + isa.name;
  }
  throw InputError("the instruction set " + name + " is not available here; choose from " + names);
}

}  // namespace dpchaos::detail
