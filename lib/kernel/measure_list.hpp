#pragma once

#include "kernel/kernel.hpp"

namespace dpchaos::detail {

/// Each measure is a class of Outputs with three members. `declaration()` gives its name and
/// options, the constructor declares its variables, and `kernel()` makes what computes them.
template <class... Kinds>
struct MeasureList {
  static std::vector<Measure> declarations() { return {declaration_of<Kinds>()...}; }

  /// Each instruction set has its own copy of this, and of the measures' `kernel()`.
  static std::unique_ptr<Kernel> kernel(std::size_t index, const KernelSpec& spec) {
    return std::array{&Kinds::kernel...}.at(index)(spec);
  }

 private:
  template <class Kind>
  static Measure declaration_of() {
    Measure measure = Kind::declaration();
    measure.outputs = [](const Request& request,
                         const Context& context) -> std::shared_ptr<const Outputs> {
      const auto outputs = std::make_shared<Kind>(request, context);
      if (request.measure->is_verifiable) outputs->declare_checks(request, context.verify);
      return outputs;
    };
    return measure;
  }
};

}  // namespace dpchaos::detail
