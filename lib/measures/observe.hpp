// Extremes, means and events of the user's own formulas.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Observe : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Observe(const Request& request, const Context& context);

  /// For each question. An extreme also has its time, a mean its standard error, and `first` its
  /// outcome.
  struct Answer {
    Output value, more;
  };
  enum Outcome { none_in_time, met, failed };
  std::vector<Answer> answers;
  bool has_events = false;
};

}  // namespace dpchaos::detail
