// Closing a chain of flights into a periodic orbit: multiple shooting, by Newton's method.
//
// Each leg starts on the energy shell. Its first two tangents span the directions that are across
// the motion and keep the energy, so a leg has two unknowns for its start and one for its time.
// The third tangent, if there is one, raises the energy.
#pragma once

#include "shooting/flight.hpp"

namespace dpchaos::detail {

/// Legs that each end near the start of the next, but for whole turns.
struct Loop {
  double energy = 0;
  std::vector<Flight> legs{};
  bool starts_at_rest = false;
  double stability = not_a_number;  ///< Once it has been closed.

  [[nodiscard]] const StateOf<double>& state() const { return legs[0].start.state; }
  [[nodiscard]] double period() const;
  /// The radius of a circle that is as long, roughly, but at most 1 rad.
  [[nodiscard]] double size() const;
};

/// A small change to a loop.
struct Move {
  std::vector<Shift> starts{};
  std::vector<double> times{};
  double energy = 0;

  [[nodiscard]] double period() const { return std::accumulate(times.begin(), times.end(), 0.0); }
  void scale(double factor);
};

/// How a leg maps the two directions across the motion. The products of these are too.
struct AcrossMap {
  std::array<std::array<double, 2>, 2> rows{{{1, 0}, {0, 1}}};

  /// For an arrival near the start of the leg `next`.
  static AcrossMap of(const Arrival& arrival, const Flight& next);
  /// The map that `earlier` and then this one give.
  [[nodiscard]] AcrossMap after(const AcrossMap& earlier) const;
  /// Half the trace. Areas are kept, so for a whole loop it is the mean of the multipliers.
  [[nodiscard]] double stability() const { return (rows[0][0] + rows[1][1]) / 2; }
  [[nodiscard]] double largest() const;
};

/// The loops of one pendulum.
class Shooter {
 public:
  /// Sets the pilot's distance to that of `start`.
  Shooter(Pilot& pilot, const Integrator& integrator, const State& start);

  /// A leg from this very state.
  [[nodiscard]] Flight leg(const StateOf<double>& from, double time, std::size_t tangents) const;
  /// Short enough that chaos stretches it only some tenfold, in s.
  [[nodiscard]] double leg_time(double energy) const;
  [[nodiscard]] double distance(const StateOf<double>& a, const StateOf<double>& b) const;
  [[nodiscard]] StateOf<double> shifted(const StateOf<double>& state, const Shift& by) const;

  /// Also brings each start back to the loop's energy.
  void apply(Loop& loop, const Move& move) const;
  /// From one loop to another with as many legs.
  [[nodiscard]] Move between(const Loop& from, const Loop& to) const;
  /// The product of two moves of a loop, which also defines their length.
  [[nodiscard]] static double inner(const Loop& loop, const Move& a, const Move& b);

  struct Closing {
    /// The loop may change its energy, and moves only across this direction. Null keeps the energy.
    const Move* across = nullptr;
    bool is_flown = false;       ///< Whether the legs have their ends already.
    bool notes_returns = false;  ///< Whether the legs watch the first start.
    double longest_move = 1;     ///< Of any start, in one iteration.
    /// It ends once the next move is this short, relative to the loop's size.
    double precision = 1e-11;
  };
  /// Gives the move that is still to be made, or nothing if the loop does not close.
  Task<std::optional<Move>> close(Loop& loop, Closing how) const;
  /// The direction in which a closed loop's family goes on, on the side of `like`, with length 1.
  [[nodiscard]] Move along_family(const Loop& loop, const Move& like) const;
  /// The same orbit from the same start, in even legs of at most that time. It is not yet closed.
  Task<Loop> recut(const Loop& loop, double leg_time) const;

  Pilot& pilot;
  const Coefficients<double> k;
  /// The relative error to which a leg is known.
  const double noise;
  /// The most by which a stability near 1 or -1 may be wrong.
  const double stability_error = 1e-8 + 1e3 * noise;
};

}  // namespace dpchaos::detail
