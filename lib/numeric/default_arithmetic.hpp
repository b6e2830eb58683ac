#pragma once

#include <cfenv>

namespace dpchaos::detail {

/// While this lives, the thread rounds to nearest, keeps subnormal numbers and traps nothing. The
/// program that calls us, or any library built with -ffast-math, may have set other modes.
class DefaultArithmetic {
 public:
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

#ifdef FE_DFL_MODE  // C23 has a faster way than the whole environment.
  DefaultArithmetic() {
    fegetmode(&before_);
    fesetmode(FE_DFL_MODE);
  }
  ~DefaultArithmetic() { fesetmode(&before_); }

 private:
  femode_t before_{};
#else
  DefaultArithmetic() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
#endif
};

}  // namespace dpchaos::detail
