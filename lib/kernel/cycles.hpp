#pragma once

#include "kernel/schedule.hpp"

namespace dpchaos::detail {

/// How many periods of a drive have passed at the first of their ends from this time on.
inline double first_cycle_from(double time, double frequency) {
  return std::ceil(time * frequency / (2 * pi) * (1 - 1e-12));
}

/// Looks at each lane once in each period of its drive, at whole numbers of periods from t = 0.
template <class Number>
class Cycles {
 public:
  using Real = Plain<Number>;

  /// It makes `count` visits, from the time `from` on.
  Cycles(Orbits<Number>& orbits, double from, std::size_t count)
      : orbits_(orbits),
        from_(from),
        times_(count, [this](std::size_t i, std::size_t lane) { return time_of(i, lane); }) {}

  /// A lane with a frequency of 0 is never visited.
  void restart(std::size_t lane, double frequency, double phase) {
    frequency_[lane] = frequency;
    first_[lane] = first_cycle_from(from_, frequency);
    set_lane(phase_, lane, phase_after(DoubleDouble<double>(phase), 0.0, 0.0));
    times_.restart(lane);
  }

  [[nodiscard]] double time_of(std::size_t index, std::size_t lane) const {
    const double time = (first_[lane] + static_cast<double>(index)) * (2 * pi / frequency_[lane]);
    // Rounding must not put the end of a period just past a duration that was meant to be it.
    const bool is_last = abs(time - orbits_.duration()) < 1e-14 * time;
    return frequency_[lane] == 0 ? infinity : is_last ? orbits_.duration() : time;
  }

  [[nodiscard]] std::uint64_t finished() const { return times_.finished(); }

  /// Calls `store(state, lane, index)` for the periods that end in the last step. The angles are
  /// without the whole turns that the orbit has taken out.
  template <class Store>
  void visit(std::uint64_t running, const Store& store) {
    times_.visit(
        orbits_, running, [this](const Real& elapsed) { return state_near(elapsed); },
        [&](const StateOf<Real>& states, std::size_t lane, std::size_t index) {
          store(each_component([lane](const Real& x) { return lane_of(x, lane); }, states), lane,
                index);
        });
  }

 private:
  /// The clock loses digits in a long run, and the phase does not. So that has the last word.
  [[gnu::noinline]] StateOf<Real> state_near(const Real& elapsed) {
    BlockOrbit<Number>& orbit = orbits_[0];
    const Real& frequency = plain(orbit.drive.frequency);
    const Real late = plain(phase_after(orbit.phase_before - phase_, frequency, elapsed));
    const auto is_mended = frequency > 0.0 && orbits_.began() > 0.0;
    return rounded(orbit.state_at(select(is_mended, elapsed - late / frequency, elapsed)));
  }

  Orbits<Number>& orbits_;
  double from_;
  std::array<double, Traits<Number>::lanes> frequency_{}, first_{};
  DoubleDouble<Real> phase_{};  ///< At t = 0.
  Schedule<Real> times_;
};

}  // namespace dpchaos::detail
