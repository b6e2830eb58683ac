// Finds the least period with which a sequence of states repeats.
#pragma once

#include <algorithm>
#include <optional>

#include "model/observables.hpp"

namespace dpchaos::detail {

class Repetition {
 public:
  static constexpr std::size_t longest = 64;

  struct Found {
    std::size_t period;
    std::size_t since;  ///< The index of the first state that has repeated ever since.
  };

  /// States repeat when they are `within` a distance. `swing` of them span a swing of the pendulum,
  /// in which their distance may come and go.
  void restart(double within, double tau, std::size_t swing) {
    within_ = within;
    tau_ = tau;
    swing_ = swing;
    count_ = 0;
    is_in_doubt_ = false;
    for (Streak& streak : streaks_) streak.length = 0;
  }

  /// Goes on after a find that was too early, and asks for closer repeats, down to `least`.
  void tighten(double least) {
    within_ = larger(within_ / 16, least);
    for (Streak& streak : streaks_) streak.length = 0;
  }

  /// Its angles count whole turns, and it may be off by `error`.
  std::optional<Found> add(const StateOf<double>& state, double error) {
    states_[count_++ % states_.size()] = state;
    for (std::size_t period = 1; period <= std::min(longest, count_ - 1); ++period) {
      Streak& streak = streaks_[period - 1];
      // Most states differ, and one number shows that.
      const bool is_near = tau_ * abs(ago(period).omega1 - state.omega1) <= within_;
      const double apart = is_near ? distance(ago(period), state, tau_) : infinity;
      if (abs(apart - within_) < error) is_in_doubt_ = true;
      if (!(apart <= within_)) {
        streak.length = 0;
      } else if (streak.extend(apart, std::max(period, swing_)) &&
                 is_least(period, streak.peaks[2])) {
        return Found{period, count_ - streak.length - period};
      }
    }
    return std::nullopt;
  }

  /// Whether the true states may have begun to repeat at another time.
  [[nodiscard]] bool is_in_doubt() const { return is_in_doubt_; }

  /// The state that was added so many before the last.
  [[nodiscard]] const StateOf<double>& ago(std::size_t count) const {
    return states_[(count_ - 1 - count) % states_.size()];
  }

 private:
  /// An unbroken run of states that repeat with one period.
  struct Streak {
    std::size_t length = 0;
    std::array<double, 3> peaks{};  ///< The largest distance in each of the last three windows.

    /// Whether a third window ends here in which the distance has not grown. An orbit that only
    /// passes an unstable motion also comes near to repeating, but its distance soon grows.
    bool extend(double apart, std::size_t window) {
      if (length++ % window == 0) peaks = {peaks[1], peaks[2], 0};
      peaks[2] = larger(peaks[2], apart);
      return length % window == 0 && length >= 3 * window && peaks[2] <= peaks[1] &&
             peaks[1] <= peaks[0];
    }
  };

  /// Just before a doubling, an alternation dies so slowly that it repeats long before it is gone.
  /// `apart` over its size is the share of it that is lost in a period. It counts as lasting only
  /// if it would outlive a hundred times the wait so far.
  [[nodiscard]] bool is_least(std::size_t period, double apart) const {
    const double most_lost = smaller(1e-4, 0.01 / static_cast<double>(count_));
    for (std::size_t part = 1; part < period; ++part) {
      if (period % part != 0) continue;
      double size = 0;
      for (std::size_t i = 0; i + part <= period; ++i)
        size = larger(size, distance(ago(i + part), ago(i), tau_));
      if (size <= within_ || apart > most_lost * size) return false;
    }
    return true;
  }

  std::array<StateOf<double>, 2 * longest> states_{};
  std::array<Streak, longest> streaks_{};
  std::size_t count_ = 0;
  std::size_t swing_ = 1;
  double within_ = 0;
  double tau_ = 1;
  bool is_in_doubt_ = false;
};

}  // namespace dpchaos::detail
