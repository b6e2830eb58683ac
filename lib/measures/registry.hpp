// The list of measures. A measure is a class template over the block of lanes, with a static
// declaration() and a constructor that takes a KernelSpec. If its options choose between kernels,
// it has a static make() in place of that constructor. If it can be verified, it has a static
// proved_until().
#pragma once

#include <memory>

#include "measures/chaos.hpp"
#include "measures/divergence.hpp"
#include "measures/flip.hpp"
#include "measures/linear.hpp"
#include "measures/lyapunov.hpp"
#include "measures/poincare.hpp"
#include "measures/trajectory.hpp"

namespace dpchaos::detail {

template <template <class> class... Kinds>
struct MeasureList {
  static std::vector<Measure> declarations() { return {Kinds<double>::declaration()...}; }

  template <class Real>
  static std::unique_ptr<Kernel> make_kernel(std::size_t index, const KernelSpec& spec) {
    return std::array{&make_in_precision<Kinds, Real>...}.at(index)(spec);
  }

 private:
  template <template <class> class Kind, class Real>
  static std::unique_ptr<Kernel> make_in_precision(const KernelSpec& spec) {
    if constexpr (requires { &Kind<Real>::proved_until; }) {
      if (spec.integrator.double_double) return make<Kind<DoubleDouble<Real>>>(spec);
    }
    return make<Kind<Real>>(spec);
  }

  template <class Kind>
  static std::unique_ptr<Kernel> make(const KernelSpec& spec) {
    if constexpr (requires { Kind::make(spec); }) {
      return Kind::make(spec);
    } else {
      return std::make_unique<Kind>(spec);
    }
  }
};

using AllMeasures = MeasureList<Trajectory, Flip, Divergence, Lyapunov, Chaos, Poincare, Linear>;

}  // namespace dpchaos::detail
