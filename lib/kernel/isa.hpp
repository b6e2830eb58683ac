// Choosing an instruction set at run time.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernel/kernel.hpp"

namespace dpchaos::detail {

struct Isa {
  std::string name;
  Kernel* (*entry)(const KernelSpec&);

  [[nodiscard]] std::unique_ptr<Kernel> make_kernel(const KernelSpec& spec) const {
    return std::unique_ptr<Kernel>(entry(spec));
  }
};

/// Those that this build has and this processor runs, fastest first.
const std::vector<Isa>& available_isas();

/// By name, or the fastest for "auto". Throws InputError for one that is not available.
const Isa& find_isa(const std::string& name);

}  // namespace dpchaos::detail
