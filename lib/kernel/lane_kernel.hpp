// What the kernels of all measures share: filling lanes, stepping them and closing their rows.
#pragma once

#include <algorithm>
#include <bit>

#include "kernel/checker.hpp"

namespace dpchaos::detail {

/// `Declared` is the measure's class of outputs.
template <class Declared, class Number>
class LaneKernel : public Kernel {
 public:
  using Real = Plain<Number>;
  static constexpr std::size_t lanes = Traits<Number>::lanes;

  [[nodiscard]] bool has_room() const final { return running_ != all_lanes; }
  [[nodiscard]] bool busy() const final { return running_ != 0; }

  void start(const Job& job) final {
    if (job.attempt == nullptr) out.mark_unchecked(job.row);
    if (answer_without_integrating(job)) {
      if (job.attempt == nullptr) return job.row.close({});
      job.attempt->found = {};
      return job.attempt->done->push_back(job.attempt);
    }
    const auto lane = static_cast<std::size_t>(std::countr_one(running_));
    rows[lane] = job.row;
    progress_[lane] = job.progress;
    const bool goes_on = job.progress != nullptr && job.progress->orbit.time > 0;
    const Snapshot* from = goes_on ? &job.progress->orbit : nullptr;
    orbits.restart_clock(lane, goes_on ? from->time : 0);
    load(0, lane, job, {time_sign < 0 ? with_time_reversed(job.setup) : job.setup});
    begin(lane, job);
    if constexpr (is_plain) {
      if (goes_on) orbits[0].restore(lane, *from);
      if (check.is_active()) check.begin(lane, *job.attempt, from);
    }
    running_ |= std::uint64_t{1} << lane;
  }

  void advance() final {
    std::uint64_t ended = 0;
    std::uint64_t steps = 0;
    orbits.use_lanes(running_);
    for (; steps < 256 && ended == 0; ++steps) {
      if ((running_ & ~may_coast) == 0) steps += orbits.coast(running_);
      step();
      ended = observe();
      ended = (ended | orbits.ended() | check.given_up()) & running_;
    }
    useful_steps += steps * static_cast<std::uint64_t>(std::popcount(running_));
    possible_steps += steps * lanes;
    for_each_lane(ended, [this](std::size_t lane) { close(lane); });
    running_ &= ~ended;
  }

  [[nodiscard]] double left_to_do() const final {
    double left = 0;
    for_each_lane(running_, [&](std::size_t lane) {
      left += 1 - lane_of(orbits.time(), lane) / last_time(lane);
    });
    return left;
  }

 protected:
  explicit LaneKernel(const KernelSpec& kernel_spec, std::size_t orbits_per_lane = 1)
      : orbits(kernel_spec.integrator, kernel_spec.forces,
               kernel_spec.request.duration > 0 ? kernel_spec.request.duration : infinity,
               orbits_per_lane),
        check(orbits, kernel_spec.bound, kernel_spec.forces, kernel_spec.verify.within),
        spec(kernel_spec),
        out(static_cast<const Declared&>(*spec.outputs)) {}

  /// Fills the row and returns true if the result is known from the start alone.
  virtual bool answer_without_integrating(const Job& /*job*/) { return false; }
  /// Prepares a lane whose first orbit has been loaded.
  virtual void begin(std::size_t lane, const Job& job) = 0;
  /// Looks at the step just taken. Returns a bit for each lane that needs no more.
  virtual std::uint64_t observe() = 0;
  /// When a lane ends at the latest, for the progress report.
  [[nodiscard]] virtual double last_time(std::size_t /*lane*/) const { return orbits.duration(); }
  /// A failure that the orbits' energies do not show.
  [[nodiscard]] virtual Failure own_failure(std::size_t /*lane*/) const { return Failure::none; }
  /// Completes the row of a lane that has not failed.
  virtual void finish(std::size_t /*lane*/) {}

  /// A bit for each lane that has a job. The others hold leftovers.
  [[nodiscard]] std::uint64_t running() const { return running_; }

  /// For `begin`, if an orbit does not begin at the job's own start.
  void load(std::size_t orbit, std::size_t lane, const Job& job, const Start& start) {
    orbits[orbit].load(lane, start.setup);
    if (job.attempt != nullptr) job.attempt->starts[orbit] = start;
  }

  Orbits<Number> orbits;
  Checker<Number> check;
  std::array<Row, lanes> rows{};
  KernelSpec spec;
  const Declared& out;
  /// If -1, the first orbit begins with its velocities reversed, and so runs into the past.
  double time_sign = spec.request.time_sign();
  /// A bit for each lane on which `observe` may miss the steps in which no angle reaches pi. That
  /// is for one orbit from time 0, with a fixed step and no drive.
  std::uint64_t may_coast = 0;

 private:
  static constexpr std::uint64_t all_lanes = ~std::uint64_t{0} >> (64 - lanes);
  /// Orbits with tangents give only typical values, so they have no bound.
  static constexpr bool is_plain = std::is_same_v<Number, Real>;

  void step() {
    if constexpr (is_plain) {
      if (check.is_active()) return check.step(running_);
    }
    orbits.step();
  }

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
    if constexpr (is_plain) {
      if (Progress* progress = progress_[lane]) {
        progress->orbit = orbits[0].snapshot(lane, lane_of(orbits.time(), lane));
        if (check.is_active()) progress->orbit.errors = check.errors(lane);
      }
    }
    if (!check.is_active()) return rows[lane].close(health);
    Attempt& attempt = check.end(lane, health);
    attempt.done->push_back(&attempt);
  }

  std::array<Progress*, lanes> progress_{};
  std::uint64_t running_ = 0;
};

}  // namespace dpchaos::detail
