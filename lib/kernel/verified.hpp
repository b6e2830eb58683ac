// Checking a measure against other runs of itself. docs/trust.md gives the method.
#pragma once

#include "kernel/isa.hpp"

namespace dpchaos::detail {

/// Two runs of one job.
struct Comparison {
  struct Attempt {
    Row row;
    StateOf<double> end;
  };
  Attempt stored;
  Attempt other;
  const Setup& setup;
  const Request& request;
  double within;
};

/// The outputs of a measure that can be verified. Its kernel must work on double-double numbers,
/// and must fill its scratch variables with error bounds when `KernelSpec::bounded` is set.
class VerifiableOutputs : public Outputs {
 public:
  /// Until when the stored run agrees with a coarser one. The duration means that all is well.
  [[nodiscard]] virtual double agreed_until(const Comparison& runs) const = 0;
  /// Until when the stored run is right, going by another run and its bounds.
  [[nodiscard]] virtual double proved_until(const Comparison& runs) const = 0;
  /// Writes the verdict, given the coarser run and the time until which both checks hold.
  virtual void report(const Comparison& runs, double until, const Row& row) const = 0;

  /// What the summary needs to say how much can be believed.
  struct Wording {
    Output value;  ///< Its `trusted_by` names the verdict.
    std::string noun;
    Output error{};              ///< An estimate of the value's.
    std::string none_in_time{};  ///< What starts with that outcome do, as in "do not flip in time".
  } wording;

  std::optional<Verify> verify;
  Output refined;

 protected:
  /// Call it under `verify`, after the verdict is declared. It judges all the measure's other
  /// variables.
  void complete_verification(const Request& request, const Verify& settings, Output verdict);
};

/// The measure's kernel or, under `verify`, one that runs each job several times and judges it.
std::unique_ptr<Kernel> make_kernel(const Isa& isa, const KernelSpec& spec);

}  // namespace dpchaos::detail
