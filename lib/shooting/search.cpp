#include "shooting/search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/small_angles.hpp"

namespace dpchaos::detail {
namespace {

/// How far an orbit may be from the start, and a return, relative to the size of the motion.
constexpr double reach_of_search = 0.5;
constexpr std::size_t most_attempts = 4;

/// An orbit that is twice as long must be four times as near to be preferred. So the orbit at the
/// centre of an island wins over the longer ones that wind around it.
double rank_of(double distance, double period) { return distance * period * period; }

/// An equilibrium closes after any time, and a motion of this size is all that moves there.
bool is_only_rounding(double size, const StateOf<double>& at) {
  return size < 1e-7 * larger(abs(wrapped(at.theta1)), abs(wrapped(at.theta2)));
}

/// A moment at which an orbit has come back near its start.
struct Return {
  std::size_t leg;
  Arrival arrival;
  double time;
  double rank;  ///< Of the periodic orbit that the tangents predict.
};

/// One orbit in consecutive legs, with its returns.
struct Track {
  Loop loop;
  std::vector<Return> returns{};
  AcrossMap stretch{};  ///< Up to the start of the last leg.
  Health health{};

  [[nodiscard]] Loop until(const Return& back) const {
    Loop first{loop.energy, {loop.legs.begin(), loop.legs.begin() + back.leg + 1}};
    first.legs.back().time = back.arrival.time;
    first.legs.back().end = back.arrival;
    return first;
  }
};

/// How far the fixed point of the linear map is from the start.
double predicted_distance(const AcrossMap& map, const Flight& first, const Shift& gap) {
  const double x = dot(gap, first.start.tangents[0]);
  const double y = dot(gap, first.start.tangents[1]);
  const auto& [top, bottom] = map.rows;
  const double along1 = (bottom[1] - 1) * x - top[1] * y;
  const double along2 = (top[0] - 1) * y - bottom[0] * x;
  // Without gravity the map only shears, and any point of a whole line is fixed.
  const double determinant = larger(abs(2 - 2 * map.stability()), 0.1 * sqrt(x * x + y * y) + 1e-9);
  return sqrt(along1 * along1 + along2 * along2) / determinant;
}

class Searcher {
 public:
  Searcher(const Shooter& shooter, const StateOf<double>& start)
      : shooter_(shooter),
        start_(start),
        energy_(energy(shooter.k, start)),
        reach_(reach_of_search * size_of_motion(shooter.k, start, shooter.pilot.tau)),
        widest_closure_(larger(1e-7, 100 * shooter.noise)) {}

  Task<Search> run(double longest) const {
    Search search;
    if (!(energy_ > 1e-200) || is_only_rounding(reach_, start_)) co_return search;
    // A start that is off the orbit can come back later than the orbit does.
    Track track = co_await follow(start_, 1.05 * longest, reach_);
    search.health = track.health;
    if (track.health.failure != Failure::none) co_return search;
    std::ranges::stable_sort(track.returns, {}, &Return::rank);
    double best = infinity;
    for (std::size_t i = 0; i < std::min(track.returns.size(), most_attempts); ++i) {
      if (track.returns[i].rank >= 0.8 * best) break;
      std::optional<PeriodicOrbit> found = co_await settle(track.until(track.returns[i]));
      if (!found || found->loop.period() > longest * (1 + 1e-9)) continue;
      const double rank = rank_of(found->distance, found->loop.period());
      if (rank >= best) continue;
      best = rank;
      search.orbit = std::move(found);
    }
    if (!search.orbit) co_return search;
    for (const Flight& leg : search.orbit->loop.legs)
      search.health.energy_error = larger(search.health.energy_error, leg.health.energy_error);
    co_return search;
  }

 private:
  /// It stops early where chaos has stretched the orbit so much that none so long could close.
  Task<Track> follow(StateOf<double> from, double time, double reach) const {
    const double count = std::ceil(time / shooter_.leg_time(energy_));
    const double each = time / count;
    Track track{{energy_}};
    std::vector<Flight>& legs = track.loop.legs;
    for (std::size_t n = 0; n < most_legs && static_cast<double>(n) < count; ++n) {
      legs.push_back(shooter_.leg(n == 0 ? from : legs.back().end.state, each, 2));
      Flight& leg = legs.back();
      if (n > 0) track.stretch = AcrossMap::of(legs[n - 1].end, leg).after(track.stretch);
      if (!(track.stretch.largest() < 1e4 * widest_closure_ / shooter_.noise)) break;
      leg.watch = {from, reach};
      co_await shooter_.pilot.fly({&leg, 1});
      track.health = {larger(track.health.energy_error, leg.health.energy_error),
                      leg.health.failure};
      if (leg.health.failure != Failure::none) break;
      for (const Arrival& pass : leg.passes) note_return(track, pass, each);
      // Rounding can hide a return that falls between two legs, as half of a period does.
      if (shooter_.distance(from, leg.end.state) < 1e-4 * reach_) note_return(track, leg.end, each);
    }
    co_return track;
  }

  void note_return(Track& track, const Arrival& pass, double leg_time) const {
    const Flight& first = track.loop.legs[0];
    const Shift& rate = first.start.rate;
    if (!(dot(pass.rate, rate) > 0.5 * sqrt(dot(rate, rate)) * sqrt(dot(pass.rate, pass.rate))))
      return;
    const std::size_t leg = track.loop.legs.size() - 1;
    const double time = static_cast<double>(leg) * leg_time + pass.time;
    const Shift gap = displacement(first.start.state, pass.state, shooter_.pilot.tau);
    const double distance =
        predicted_distance(AcrossMap::of(pass, first).after(track.stretch), first, gap);
    if (distance < 2 * reach_) track.returns.push_back({leg, pass, time, rank_of(distance, time)});
  }

  /// Closes a flown loop, and checks the orbit.
  Task<std::optional<PeriodicOrbit>> settle(Loop loop) const {
    if (loop.legs.size() > 1 && loop.legs.back().time < 0.3 * loop.legs[0].time) {
      // So short a leg could shrink to nothing. The one before takes its time, and its end.
      join_last_legs(loop);
    }
    for (Flight& leg : loop.legs) {
      leg.watch = {start_, reach_};
      leg.passes.clear();
    }
    const Shooter::Closing how{.is_flown = true, .longest_move = 0.4 * reach_, .precision = 1e-8};
    const std::optional<Move> last = co_await shooter_.close(loop, how);
    if (!last) co_return std::nullopt;
    const StateOf<double> point = nearest_point(loop, *last);
    const double size = loop.size();
    const double distance = shooter_.distance(start_, point);
    if (distance > reach_ || is_only_rounding(size, point)) co_return std::nullopt;

    const double period = loop.period() + last->period();
    Track track = co_await follow(point, period, 1e-4 * size);
    for (const Return& back : track.returns) {
      const double rounds = period / back.time;
      if (rounds > 1.5 && abs(rounds - std::round(rounds)) < 1e-3)
        co_return co_await settle(track.until(back));
    }
    const Arrival& end = track.loop.legs.back().end;
    const double closure = shooter_.distance(point, end.state);
    if (end.time == 0 || track.health.failure != Failure::none ||
        !(closure < widest_closure_ * size))
      co_return std::nullopt;
    track.loop.stability = AcrossMap::of(end, track.loop.legs[0]).after(track.stretch).stability();
    const auto winding = [&](std::size_t arm) {
      return nearest_integer(end.state[arm] - point[arm], 0.5 / pi);
    };
    co_return PeriodicOrbit{track.loop, closure, distance, {winding(0), winding(1)}};
  }

  /// The last leg's end is a return, so its tangents can be had by the chain rule.
  void join_last_legs(Loop& loop) const {
    const Flight last = std::move(loop.legs.back());
    loop.legs.pop_back();
    Flight& leg = loop.legs.back();
    const AcrossMap map = AcrossMap::of(leg.end, last);
    const Shift& rate = last.start.rate;
    Arrival end = last.end;
    for (std::size_t j = 0; j < 2; ++j) {
      const double ahead = dot(leg.end.tangents[j], rate) / dot(rate, rate);
      for (std::size_t i = 0; i < 4; ++i) {
        end.tangents[j][i] = map.rows[0][j] * last.end.tangents[0][i] +
                             map.rows[1][j] * last.end.tangents[1][i] + ahead * end.rate[i];
      }
    }
    leg.end = end;
    leg.time += last.time;
  }

  /// Of the loop after its last move, with the angles counted as the start's are.
  [[nodiscard]] StateOf<double> nearest_point(const Loop& loop, const Move& last) const {
    StateOf<double> nearest = loop.state();
    double least = infinity;
    for (std::size_t n = 0; n < loop.legs.size(); ++n) {
      const Flight& leg = loop.legs[n];
      const auto consider = [&](const Arrival& pass) {
        Shift shift{};
        for (std::size_t j = 0; j < 2; ++j) {
          const double share = dot(last.starts[n], leg.start.tangents[j]);
          for (std::size_t i = 0; i < 4; ++i) shift[i] += share * pass.tangents[j][i];
        }
        const double ahead = dot(shift, pass.rate) / dot(pass.rate, pass.rate);
        for (std::size_t i = 0; i < 4; ++i) shift[i] -= ahead * pass.rate[i];
        const StateOf<double> state = shooter_.shifted(pass.state, shift);
        const double distance = shooter_.distance(start_, state);
        if (distance < least) {
          least = distance;
          nearest = state;
        }
      };
      consider(leg.start);
      std::ranges::for_each(leg.passes, consider);
    }
    for (std::size_t arm = 0; arm < 2; ++arm)
      nearest[arm] = subtract_turns(nearest[arm], excess_turns(nearest[arm] - start_[arm]));
    return nearest;
  }

  const Shooter& shooter_;
  StateOf<double> start_;
  double energy_;
  double reach_;
  double widest_closure_;  ///< Relative to the orbit's size.
};

}  // namespace

Task<Search> find_periodic_orbit(const Shooter& shooter, StateOf<double> start, double longest) {
  const Searcher searcher(shooter, start);
  co_return co_await searcher.run(longest);
}

std::string caution_for_search(const Setup& setup, double longest) {
  Pilot pilot{setup.pendulum};
  const double most =
      most_legs * Shooter(pilot, {}, setup.start).leg_time(energy_of(setup.pendulum, setup.start));
  return longest <= most
             ? ""
             : fmt::format("seeks periods only up to about {:.3g} s for this pendulum and start",
                           most);
}

}  // namespace dpchaos::detail
