// The border between the engine and the code that is compiled for each instruction set.
#pragma once

#include "kernel/attempt.hpp"
#include "kernel/measure.hpp"
#include "kernel/table.hpp"
#include "steppers/error_bound.hpp"

namespace dpchaos::detail {

/// An orbit with times of its own.
struct Piece {
  /// The start's four numbers, the coefficients after a, and those of `Roughness` before the pivot.
  static constexpr std::size_t directions = 15;

  std::span<const double> times;  ///< They never fall.
  /// Gets the state at each time or, if there is a direction, the derivatives of both angles by
  /// that.
  std::span<double> values;
  std::optional<std::size_t> direction;
};

/// One start for one measure.
struct Job {
  Setup setup;
  const Setup* center = nullptr;  ///< The start of the case, before any sweep or spread.
  std::shared_ptr<const Setup> own_center{};  ///< Holds that, if it differs from cell to cell.
  Row row;
  /// If not null, the orbit goes on from there, and is left there.
  Progress* progress = nullptr;
  Attempt* attempt = nullptr;  ///< For a kernel with an error bound.
  const Piece* piece = nullptr;
  bool is_off_section = false;  ///< If so, no kernel gets it.
};

/// With an integrator of several limbs, it asks for the kernel that computes guides, and without a
/// measure for the one that follows pieces.
struct KernelSpec {
  Request request;
  std::shared_ptr<const Outputs> outputs;
  Integrator integrator;
  Forces forces = gravity_alone;  ///< They cover those of every job.
  Verify verify{};
  Bound bound = Bound::none;
  bool has_directions = false;  ///< For pieces.
};

/// One measure on one block of lanes. A job's result does not depend on the other lanes.
class Kernel {
 public:
  virtual ~Kernel() = default;

  [[nodiscard]] virtual bool has_room() const = 0;
  [[nodiscard]] virtual bool busy() const = 0;
  /// Puts a job on a free lane, or closes its row at once when it needs no integration.
  virtual void start(const Job& job) = 0;
  /// Steps until a lane ends, and for a few milliseconds at most.
  virtual void advance() = 0;
  /// The fractions of their duration that the running jobs have left, added up.
  [[nodiscard]] virtual double left_to_do() const = 0;

  /// Steps taken for jobs, and steps that the lanes could have taken in the same time.
  std::uint64_t useful_steps = 0;
  std::uint64_t possible_steps = 0;
};

}  // namespace dpchaos::detail
