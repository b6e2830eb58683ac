// What the kernels of all measures share: filling lanes, stepping them and closing their rows.
#pragma once

#include <algorithm>
#include <bit>

#include "kernel/kernel.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

template <class Function>
void for_each_lane(std::uint64_t bits, const Function& function) {
  for (; bits != 0; bits &= bits - 1) function(static_cast<std::size_t>(std::countr_zero(bits)));
}

/// `Declared` is the measure's class of outputs.
template <class Declared, class Number>
class LaneKernel : public Kernel {
 public:
  using Real = Plain<Number>;
  static constexpr std::size_t lanes = Traits<Number>::lanes;

  [[nodiscard]] bool has_room() const final { return running_ != all_lanes; }
  [[nodiscard]] bool busy() const final { return running_ != 0; }

  void start(const Job& job) final {
    if (answer_without_integrating(job)) return job.row.close({});
    const auto lane = static_cast<std::size_t>(std::countr_one(running_));
    rows[lane] = job.row;
    ends_[lane] = job.end;
    orbits.restart_clock(lane);
    orbits[0].load(lane, job.setup);
    begin(lane, job);
    running_ |= std::uint64_t{1} << lane;
  }

  void advance() final {
    std::uint64_t ended = 0;
    std::uint64_t steps = 0;
    orbits.use_lanes(running_);
    for (; steps < 256 && ended == 0; ++steps) {
      orbits.step();
      ended = (observe() | orbits.ended()) & running_;
    }
    useful_steps += steps * static_cast<std::uint64_t>(std::popcount(running_));
    possible_steps += steps * lanes;
    for_each_lane(ended, [this](std::size_t lane) { close(lane); });
    running_ &= ~ended;
  }

  [[nodiscard]] double left_to_do() const final {
    double time = 0;
    for_each_lane(running_, [&](std::size_t lane) { time += lane_of(orbits.time(), lane); });
    return std::popcount(running_) - time / orbits.duration();
  }

 protected:
  explicit LaneKernel(const KernelSpec& kernel_spec, std::size_t orbits_per_lane = 1)
      : orbits(kernel_spec.integrator, kernel_spec.forces, kernel_spec.request.duration,
               orbits_per_lane),
        spec(kernel_spec),
        out(static_cast<const Declared&>(*spec.outputs)) {}

  /// Fills the row and returns true if the result is known from the start alone.
  virtual bool answer_without_integrating(const Job& /*job*/) { return false; }
  /// Prepares a lane whose first orbit has been loaded.
  virtual void begin(std::size_t lane, const Job& job) = 0;
  /// Looks at the step just taken. Returns a bit for each lane that needs no more.
  virtual std::uint64_t observe() = 0;
  /// A failure that the orbits' energies do not show.
  [[nodiscard]] virtual Failure own_failure(std::size_t /*lane*/) const { return Failure::none; }
  /// Completes the row of a lane that has not failed.
  virtual void finish(std::size_t /*lane*/) {}

  /// A bit for each lane that has a job. The others hold leftovers.
  [[nodiscard]] std::uint64_t running() const { return running_; }

  Orbits<Number> orbits;
  std::array<Row, lanes> rows{};
  KernelSpec spec;
  const Declared& out;

 private:
  static constexpr std::uint64_t all_lanes = ~std::uint64_t{0} >> (64 - lanes);

  void close(std::size_t lane) {
    Health health = orbits.health(lane);
    if (health.failure == Failure::none) health.failure = own_failure(lane);
    if (health.failure == Failure::none) {
      finish(lane);
    } else {
      for (std::size_t i = 0; i < out.variables.size(); ++i) {
        std::ranges::fill(rows[lane][Output{i}], out.variables[i].when_failed);
      }
    }
    if (ends_[lane] != nullptr) *ends_[lane] = orbits[0].state_on(lane);
    rows[lane].close(health);
  }

  std::array<StateOf<double>*, lanes> ends_{};
  std::uint64_t running_ = 0;
};

}  // namespace dpchaos::detail
