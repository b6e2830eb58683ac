#include "shooting/loop.hpp"

#include <algorithm>

#include "model/small_angles.hpp"
#include "numeric/fast_fma.hpp"
#include "numeric/least_squares.hpp"

namespace dpchaos::detail {
namespace {

double length_of(const Shift& shift) { return sqrt(dot(shift, shift)); }

/// A shift at an arrival, as a shift across the start of the next leg and a change of the time.
std::array<double, 3> in_terms_of(const Flight& next, const Arrival& arrival, const Shift& shift) {
  const Arrival& start = next.start;
  const double sooner = dot(shift, start.rate) / dot(arrival.rate, start.rate);
  const auto across = [&](std::size_t i) {
    return dot(shift, start.tangents[i]) - sooner * dot(arrival.rate, start.tangents[i]);
  };
  return {across(0), across(1), -sooner};
}

/// The linear equations that join the legs of a flown loop. All but three unknowns are eliminated:
/// the two shifts of the first start, and the change of energy.
class Joints {
 public:
  /// Those three, and then the share of the gaps that is to be closed.
  using Unknowns = std::array<double, 4>;

  Joints(const Loop& loop, double tau) : loop_(loop), joints_(loop.legs.size()) {
    // The columns are the shifts of this leg's start and of the next, and then the Unknowns.
    LinearSystem<4, 7> rows{};
    for (std::size_t i = 0; i < 2; ++i) {
      rows[i][i] = -1;
      rows[i][4 + i] = 1;
    }
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      const Flight& leg = loop.legs[n];
      const Flight& next = loop.legs[(n + 1) % joints_.size()];
      Joint& joint = joints_[n];
      const Shift gap = displacement(next.start.state, leg.end.state, tau);
      for (std::size_t j = 0; j < leg.tangent_count; ++j)
        joint.effects[j] = in_terms_of(next, leg.end, leg.end.tangents[j]);
      const auto& [across1, across2, later] = joint.effects[3] = in_terms_of(next, leg.end, gap);
      const double speed = length_of(next.start.rate);
      largest_gap = larger(length_of({across1, across2, later * speed}), largest_gap);
      is_sound = is_sound && leg.health.failure == Failure::none &&
                 dot(leg.end.rate, next.start.rate) > 0.2 * speed * length_of(leg.end.rate);
      AcrossMap map;
      for (std::size_t i = 0; i < 2; ++i) {
        map.rows[i] = {joint.effects[0][i], joint.effects[1][i]};
        rows[2 + i] = {map.rows[i][0],      map.rows[i][1],     0, 0, 0, 0,
                       joint.effects[2][i], joint.effects[3][i]};
        rows[2 + i][2 + i] = -1;
      }
      whole = map.after(whole);
      triangularise(rows, 2);
      for (std::size_t i = 0; i < 2; ++i) {
        const auto& left = rows[2 + i];
        joint.rows[i] = rows[i];
        rows[i] = {left[2], left[3], 0, 0, left[4], left[5], left[6], left[7]};
      }
    }
    for (std::size_t i = 0; i < 2; ++i)
      closing_[i] = {rows[i][0] + rows[i][4], rows[i][1] + rows[i][5], rows[i][6], rows[i][7]};
  }

  /// Newton's move, whose product with `across` is 0. If `gaps` is 0, the move that opens no gap
  /// and whose product is 1.
  [[nodiscard]] Move solve(const Move* across, double gaps) const {
    LinearSystem<7, 3> rows{closing_[0], closing_[1], {0, 0, 1, gaps - 1}};
    for (std::size_t i = 0; i < 2; ++i) {
      rows[i][3] *= gaps;
      // Orbits need not be isolated, as without gravity. The damping then picks the nearest.
      rows[3 + i][i] = 1e-9 + 0.05 * gaps * largest_gap / loop_.size();
      for (std::size_t j = 0; j < 3 && loop_.starts_at_rest; ++j)
        rows[5 + i][j] = loop_.legs[0].start.tangents[j][2 + i];
    }
    for (std::size_t j = 0; j < 4 && across != nullptr; ++j) {
      Unknowns unit{};
      unit[j] = j < 3 ? 1 : gaps;
      rows[2][j] = Shooter::inner(loop_, *across, move_for(unit)) + (j < 3 ? 0 : gaps - 1);
    }
    Unknowns found = least_squares(rows);
    found[3] = gaps;
    return move_for(found);
  }

  AcrossMap whole;
  double largest_gap = 0;
  bool is_sound = true;

 private:
  struct Joint {
    /// What the tangents and the gap do to the next start and to the time.
    std::array<std::array<double, 3>, 4> effects{};
    LinearSystem<2, 7> rows{};
  };

  [[nodiscard]] Move move_for(const Unknowns& given) const {
    const auto [first, second, energy, gaps] = given;
    Move move{std::vector<Shift>(joints_.size()), std::vector<double>(joints_.size()), energy};
    std::array<double, 8> values{first, second, 0, 0, first, second, energy, gaps};
    for (std::size_t n = joints_.size(); n-- > 0;) {
      values[2] = values[0];
      values[3] = values[1];
      substitute_back(joints_[n].rows, 2, values);
      const Unknowns here{values[0], values[1], energy, gaps};
      for (std::size_t j = 0; j < 4; ++j) {
        move.times[n] += joints_[n].effects[j][2] * here[j];
        for (std::size_t i = 0; i < 4 && j < 3; ++i)
          move.starts[n][i] += loop_.legs[n].start.tangents[j][i] * here[j];
      }
    }
    return move;
  }

  const Loop& loop_;
  std::vector<Joint> joints_;
  LinearSystem<2, 3> closing_{};
};

/// The furthest that any start or end moves. It is NaN if any part is.
double reach_of(const Loop& loop, const Move& move) {
  double most = 0;
  for (std::size_t n = 0; n < loop.legs.size() && !std::isnan(most); ++n) {
    most = larger(most, length_of(move.starts[n]) +
                            0.25 * abs(move.times[n]) * length_of(loop.legs[n].end.rate));
  }
  return most;
}

}  // namespace

double Loop::period() const {
  double sum = 0;
  for (const Flight& leg : legs) sum += leg.time;
  return sum;
}

double Loop::size() const {
  double length = 0;
  for (const Flight& leg : legs) length += leg.time * length_of(leg.start.rate);
  return smaller(1.0, length / (2 * pi));
}

void Move::scale(double factor) {
  for (Shift& shift : starts) {
    for (double& part : shift) part *= factor;
  }
  for (double& time : times) time *= factor;
  energy *= factor;
}

AcrossMap AcrossMap::of(const Arrival& arrival, const Flight& next) {
  const auto first = in_terms_of(next, arrival, arrival.tangents[0]);
  const auto second = in_terms_of(next, arrival, arrival.tangents[1]);
  return {{{{first[0], second[0]}, {first[1], second[1]}}}};
}

AcrossMap AcrossMap::after(const AcrossMap& earlier) const {
  AcrossMap both;
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t j = 0; j < 2; ++j)
      both.rows[i][j] = rows[i][0] * earlier.rows[0][j] + rows[i][1] * earlier.rows[1][j];
  }
  return both;
}

double AcrossMap::largest() const {
  return length_of({rows[0][0], rows[0][1], rows[1][0], rows[1][1]});
}

Shooter::Shooter(Pilot& given, const Integrator& integrator, const State& start)
    : pilot(given), k(coefficients(given.pendulum)), noise(10 * integrator.tolerance + 1e-14) {
  pilot.tau = time_scale({pilot.pendulum, start});
}

Flight Shooter::leg(const StateOf<double>& from, double time, std::size_t tangents) const {
  return with_fast_fma([&] {
    Flight leg{{.state = from, .rate = flow(k, from, pilot.tau)}, time, tangents};
    Shift along = leg.start.rate;
    Shift up = energy_gradient(k, from, pilot.tau);
    normalise(along);
    const double slope = normalise(up);
    // Of the four axes, the two that lie least in the plane of those vectors.
    std::array<Shift, 4> frame{along, up};
    for (std::size_t j = 2; j < 4; ++j) {
      Shift covered{};
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t done = 0; done < j; ++done) covered[i] += frame[done][i] * frame[done][i];
      }
      frame[j][static_cast<std::size_t>(std::ranges::min_element(covered) - covered.begin())] = 1;
      orthonormalise(frame, j);
      leg.start.tangents[j - 2] = frame[j];
    }
    for (std::size_t i = 0; i < 4; ++i) leg.start.tangents[2][i] = up[i] / slope;
    return leg;
  });
}

double Shooter::leg_time(double energy) const { return 2.5 / pace(k, energy); }

double Shooter::distance(const StateOf<double>& a, const StateOf<double>& b) const {
  return detail::distance(a, b, pilot.tau);
}

StateOf<double> Shooter::shifted(const StateOf<double>& state, const Shift& by) const {
  return {state.theta1 + by[0], state.theta2 + by[1], state.omega1 + by[2] / pilot.tau,
          state.omega2 + by[3] / pilot.tau};
}

void Shooter::apply(Loop& loop, const Move& move) const {
  loop.energy += move.energy;
  for (std::size_t n = 0; n < loop.legs.size(); ++n) {
    Flight& old = loop.legs[n];
    StateOf<double> state = shifted(old.start.state, move.starts[n]);
    if (n == 0 && loop.starts_at_rest) state.omega1 = state.omega2 = 0;
    double lack = with_fast_fma([&] {
      double share = infinity;
      for (int tries = 0; tries < 12 && abs(share) > 1e-10; ++tries) {
        Shift up = energy_gradient(k, state, pilot.tau);
        const double missing = loop.energy - energy(k, state);
        const double slope = normalise(up);
        for (double& part : up) part *= missing / slope;
        state = shifted(state, up);
        share = missing / loop.energy;
      }
      return share;
    });
    const Watch watch = old.watch;
    old =
        leg(state, abs(lack) <= 1e-10 ? old.time + move.times[n] : not_a_number, old.tangent_count);
    old.watch = watch;
  }
}

Move Shooter::between(const Loop& from, const Loop& to) const {
  Move move{.energy = to.energy - from.energy};
  for (std::size_t n = 0; n < from.legs.size(); ++n) {
    move.starts.push_back(
        displacement(from.legs[n].start.state, to.legs[n].start.state, pilot.tau));
    move.times.push_back(to.legs[n].time - from.legs[n].time);
  }
  return move;
}

double Shooter::inner(const Loop& loop, const Move& a, const Move& b) {
  double sum = 0;
  for (std::size_t n = 0; n < a.starts.size(); ++n) sum += dot(a.starts[n], b.starts[n]);
  const double per_second = loop.size() / loop.period();
  return sum / static_cast<double>(a.starts.size()) +
         a.period() * per_second * (b.period() * per_second);
}

Task<std::optional<Move>> Shooter::close(Loop& loop, Closing how) const {
  const double longest_leg = 12 * leg_time(loop.energy);
  const auto can_fly = [longest_leg](const Flight& leg) {
    return leg.time > 0 && leg.time < longest_leg;
  };
  double least_gap = infinity;
  double last_reach = infinity;
  for (int tries = 0, setbacks = 0; tries < 30 && setbacks < 6; ++tries) {
    if (!std::ranges::all_of(loop.legs, can_fly)) break;
    for (Flight& leg : loop.legs) {
      if (how.notes_returns) leg.watch = {loop.state(), 0.3 * loop.size()};
    }
    if (tries > 0 || !how.is_flown) co_await pilot.fly(loop.legs);
    const Joints joints = with_fast_fma([&] { return Joints(loop, pilot.tau); });
    Move move = joints.solve(how.across, 1);
    const double reach = reach_of(loop, move);
    if (!joints.is_sound || !std::isfinite(reach)) break;
    const double size = loop.size();
    const double gap = joints.largest_gap / size;
    const bool is_stuck = gap > 0.7 * least_gap;
    loop.stability = joints.whole.stability();
    if (reach < how.precision * size && gap < 1e3 * how.precision) co_return move;
    // Near an equilibrium, the rounding of the energy alone moves a start a long way.
    double floor = noise;
    for (const Flight& leg : loop.legs)
      floor = larger(floor, 1e-16 * loop.energy * length_of(leg.start.tangents[2]) / size);
    if (gap < noise || (is_stuck && gap < smaller(1e3 * floor, 1e-6 + 1e3 * noise))) {
      // Near a bifurcation, noise asks for a long move.
      if (reach > 1e4 * floor * size) move.scale(0);
      co_return move;
    }
    // The gaps may widen at first, because a guess is often one orbit with a single gap.
    setbacks += reach > 0.9 * std::exchange(last_reach, reach) ? 1 : 0;
    least_gap = smaller(gap, least_gap);
    if (reach > 30 * how.longest_move) break;
    move.scale(smaller(how.longest_move / reach, 1.0));
    apply(loop, move);
  }
  co_return std::nullopt;
}

Move Shooter::along_family(const Loop& loop, const Move& like) const {
  Move move = Joints(loop, pilot.tau).solve(&like, 0);
  move.scale(1 / sqrt(inner(loop, move, move)));
  return move;
}

Task<Loop> Shooter::recut(const Loop& loop, double leg_time) const {
  const double count = std::ceil(loop.period() / leg_time);
  const double each = loop.period() / count;
  Loop even = loop;
  even.legs.clear();
  std::size_t old = 0;
  double began = 0;
  for (int n = 0; n < count; ++n) {
    while (began + loop.legs[old].time < n * each) began += loop.legs[old++].time;
    even.legs.push_back({loop.legs[old].start, n * each - began});
  }
  co_await pilot.fly(even.legs);
  for (Flight& flight : even.legs)
    flight = leg(flight.time == 0 ? flight.start.state : flight.end.state, each, 3);
  co_return even;
}

}  // namespace dpchaos::detail
