// MEGNO, SALI and a verdict. docs/measures.md gives the thresholds' reasons.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Chaos : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Chaos(const Request& request, const Context& context);

  enum Verdict { undecided, regular, chaotic, failed };
  enum Reason {
    agree,
    too_short,
    inconclusive,
    calmed,
    transient,
    reason_failed,
    on_attractor,
    balanced,
    integrable
  };
  Output megno, sali, verdict, reason, time, megno_history, sali_history;
};

}  // namespace dpchaos::detail
