#pragma once

#include <utility>

#include "kernel/lane_kernel.hpp"

namespace dpchaos::detail {

/// A list of times at which a measure looks at its orbits, and each lane's place in that list.
template <class Real>
class Schedule {
 public:
  /// Each lane has its own times: `time_of(index, lane)`.
  Schedule(std::size_t count, std::function<double(std::size_t, std::size_t)> time_of)
      : count_(count), time_of_(std::move(time_of)) {}

  /// All lanes have the same: `time_of(index)`.
  Schedule(std::size_t count, const std::invocable<std::size_t> auto& time_of)
      : Schedule(count, [time_of](std::size_t i, std::size_t /*lane*/) { return time_of(i); }) {}

  /// The samples of the request's history, if it has one.
  explicit Schedule(const Request& request)
      : Schedule(request.sample_count(),
                 [times = request.sample_times()](std::size_t i) { return times[i]; }) {}

  void restart(std::size_t lane) { move_to(lane, 0); }
  /// A bit for each lane that has no time left to visit.
  [[nodiscard]] std::uint64_t finished() const { return lane_bits(next_ >= infinity); }

  /// Visits the times that fall in the last step. `evaluate(elapsed)` works on the whole block, at
  /// each lane's own time into the step; `store(values, lane, index)` gets the lanes that were due.
  template <class Number, class Evaluate, class Store>
  void visit(const Orbits<Number>& orbits, std::uint64_t running, const Evaluate& evaluate,
             const Store& store) {
    if (count_ == 0) return;
    while (const std::uint64_t due = lane_bits(next_ <= orbits.time()) & running) {
      const auto values = evaluate(smaller(next_, orbits.time()) - orbits.began());
      for_each_lane(due, [&](std::size_t lane) {
        store(values, lane, index_[lane]);
        move_to(lane, index_[lane] + 1);
      });
    }
  }

 private:
  void move_to(std::size_t lane, std::size_t index) {
    index_[lane] = index;
    set_lane(next_, lane, index < count_ ? time_of_(index, lane) : infinity);
  }

  Real next_ = infinity;
  std::array<std::size_t, Traits<Real>::lanes> index_{};
  std::size_t count_;
  std::function<double(std::size_t, std::size_t)> time_of_;
};

}  // namespace dpchaos::detail
