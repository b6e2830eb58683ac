#pragma once

#include <cfenv>

namespace dpchaos::detail {

/// While this lives, the thread rounds to nearest, keeps subnormal numbers and traps nothing. The
/// program that calls us, or any library built with -ffast-math, may have set other modes.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    fegetmode(&before_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { fesetmode(&before_); }

 private:
  femode_t before_{};
};

}  // namespace dpchaos::detail
