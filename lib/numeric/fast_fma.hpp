#pragma once

namespace dpchaos::detail {

#ifdef __x86_64__
template <class Body>
[[gnu::target("fma"), gnu::flatten]] auto with_fma_instruction(const Body& body) {
  return body();
}
#endif

/// Calls `body`, with the same bits either way. Outside the kernels we compile for any x86-64
/// processor, where each fused multiply-add would be a call into the maths library.
template <class Body>
auto with_fast_fma(const Body& body) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return with_fma_instruction(body);
#endif
  return body();
}

}  // namespace dpchaos::detail
