#include "shooting/search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/small_angles.hpp"

namespace dpchaos::detail {
namespace {

/// How far from the start an orbit or a close return may be, relative to the size of the motion.
constexpr double search_radius = 0.5;
constexpr std::size_t most_attempts = 4;
constexpr std::size_t most_segments = 1000;
/// A start is in an island if its tangents grow less than this in so many swings. Of the starts of
/// configs/islands.yaml that pass, under 1% are chaotic in 2,000 s, and under 1% of the regular
/// fail.
constexpr double island_swings = 130, most_regular_growth = 1e3;

/// An orbit that is twice as long must be four times as near to be preferred. So the orbit at the
/// centre of an island wins over the longer ones that wind around it.
double rank_of(double distance, double period) { return distance * period * period; }

/// Whether a motion is so small that it is only rounding at an equilibrium, which has any period.
bool is_only_rounding(double size, const StateOf<double>& at) {
  return size < 1e-7 * larger(abs(wrapped(at.theta1)), abs(wrapped(at.theta2)));
}

/// A point at which an orbit has come back near its start, and so a guess at a periodic orbit.
struct CloseReturn {
  std::size_t segment;
  OrbitPoint point;
  double time;
  double rank;  ///< Of the periodic orbit that the tangents predict.
};

/// One continuous orbit, integrated segment by segment, and its close returns.
struct ScannedOrbit {
  SegmentedOrbit orbit;
  std::vector<CloseReturn> returns{};
  TransverseJacobian jacobian{};  ///< Up to the start of the last segment.
  Health health{};

  [[nodiscard]] SegmentedOrbit until(const CloseReturn& back) const {
    SegmentedOrbit first{orbit.energy,
                         {orbit.segments.begin(), orbit.segments.begin() + back.segment + 1}};
    first.segments.back().time = back.point.time;
    first.segments.back().end = back.point;
    return first;
  }
};

/// How far the fixed point of the linearised return map is from the start.
double predicted_distance(const TransverseJacobian& jacobian, const Segment& first,
                          const PhaseVector& gap) {
  const double x = dot(gap, first.start.tangents[0]);
  const double y = dot(gap, first.start.tangents[1]);
  const auto& [top, bottom] = jacobian.rows;
  const double along1 = (bottom[1] - 1) * x - top[1] * y;
  const double along2 = (top[0] - 1) * y - bottom[0] * x;
  // Without gravity the map only shears, and any point of a whole line is fixed.
  const double determinant =
      larger(abs(2 - 2 * jacobian.stability()), 0.1 * sqrt(x * x + y * y) + 1e-9);
  return sqrt(along1 * along1 + along2 * along2) / determinant;
}

class Searcher {
 public:
  Searcher(const Shooter& shooter, const StateOf<double>& start)
      : shooter_(shooter),
        start_(start),
        energy_(energy(shooter.k, start)),
        radius_(search_radius * size_of_motion(shooter.k, start, shooter.context.tau)),
        closure_tolerance_(larger(1e-7, 100 * shooter.noise)) {}

  Task<Search> run(double longest) const {
    Search search;
    if (!(energy_ > 1e-200) || is_only_rounding(radius_, start_)) co_return search;
    // A start that is off the orbit can come back later than the orbit does.
    ScannedOrbit scan = co_await scan_from(start_, 1.05 * longest, radius_);
    search.health = scan.health;
    if (scan.health.failure != Failure::none) co_return search;
    std::ranges::stable_sort(scan.returns, {}, &CloseReturn::rank);
    double best = infinity;
    for (std::size_t i = 0; i < std::min(scan.returns.size(), most_attempts); ++i) {
      if (scan.returns[i].rank >= 0.8 * best) break;
      std::optional<PeriodicOrbit> found = co_await refine(scan.until(scan.returns[i]));
      if (!found || found->period() > longest * (1 + 1e-9)) continue;
      const double rank = rank_of(found->distance, found->period());
      if (rank >= best) continue;
      best = rank;
      search.orbit = std::move(found);
    }
    if (search.orbit)
      search.health.energy_error =
          larger(search.health.energy_error, search.orbit->health().energy_error);
    co_return search;
  }

 private:
  /// Integrates from a state and collects its close returns. It stops early once errors have grown
  /// so much that no orbit of that period could pass the test of closure.
  Task<ScannedOrbit> scan_from(StateOf<double> from, double time, double radius) const {
    const double count = std::ceil(time / shooter_.segment_time(energy_));
    const double each = time / count;
    ScannedOrbit scan{{energy_}};
    std::vector<Segment>& segments = scan.orbit.segments;
    for (std::size_t n = 0; n < most_segments && static_cast<double>(n) < count; ++n) {
      segments.push_back(shooter_.segment(n == 0 ? from : segments.back().end.state, each, 2));
      Segment& segment = segments.back();
      if (n > 0)
        scan.jacobian = TransverseJacobian::of(segments[n - 1].end, segment).after(scan.jacobian);
      if (!(scan.jacobian.norm() < 1e4 * closure_tolerance_ / shooter_.noise)) break;
      segment.target = {from, radius};
      co_await shooter_.context.integrate({&segment, 1});
      scan.health = {larger(scan.health.energy_error, segment.health.energy_error),
                     segment.health.failure};
      if (segment.health.failure != Failure::none) break;
      for (const OrbitPoint& approach : segment.approaches) record_return(scan, approach, each);
      // Rounding can hide a return that falls between two segments, as half of a period does.
      if (shooter_.distance(from, segment.end.state) < 1e-4 * radius_)
        record_return(scan, segment.end, each);
    }
    co_return scan;
  }

  void record_return(ScannedOrbit& scan, const OrbitPoint& approach, double segment_time) const {
    const Segment& first = scan.orbit.segments[0];
    const PhaseVector& rate = first.start.rate;
    if (!(dot(approach.rate, rate) >
          0.5 * sqrt(dot(rate, rate)) * sqrt(dot(approach.rate, approach.rate))))
      return;
    const std::size_t segment = scan.orbit.segments.size() - 1;
    const double time = static_cast<double>(segment) * segment_time + approach.time;
    const PhaseVector gap = displacement(first.start.state, approach.state, shooter_.context.tau);
    const double distance = predicted_distance(
        TransverseJacobian::of(approach, first).after(scan.jacobian), first, gap);
    if (distance < 2 * radius_)
      scan.returns.push_back({segment, approach, time, rank_of(distance, time)});
  }

  /// Closes an integrated guess, finds its least period, and checks that it closes in one piece.
  Task<std::optional<PeriodicOrbit>> refine(SegmentedOrbit orbit) const {
    // Newton's method could shrink a very short last segment to nothing.
    if (orbit.segments.size() > 1 && orbit.segments.back().time < 0.3 * orbit.segments[0].time)
      join_last_segments(orbit);
    for (Segment& segment : orbit.segments) {
      segment.target = {start_, radius_};
      segment.approaches.clear();
    }
    const Shooter::Newton how{
        .is_integrated = true, .longest_correction = 0.4 * radius_, .precision = 1e-8};
    const std::optional<Variation> last = co_await shooter_.close(orbit, how);
    if (!last) co_return std::nullopt;
    const StateOf<double> point = nearest_point(orbit, *last);
    const double size = orbit.size();
    const double distance = shooter_.distance(start_, point);
    if (distance > radius_ || is_only_rounding(size, point)) co_return std::nullopt;

    const double period = orbit.period() + last->period();
    ScannedOrbit scan = co_await scan_from(point, period, 1e-4 * size);
    for (const CloseReturn& back : scan.returns) {
      const double rounds = period / back.time;
      if (rounds > 1.5 && abs(rounds - std::round(rounds)) < 1e-3)
        co_return co_await refine(scan.until(back));
    }
    const OrbitPoint& end = scan.orbit.segments.back().end;
    const double closure = shooter_.distance(point, end.state);
    if (end.time == 0 || scan.health.failure != Failure::none ||
        !(closure < closure_tolerance_ * size))
      co_return std::nullopt;
    scan.orbit.stability =
        TransverseJacobian::of(end, scan.orbit.segments[0]).after(scan.jacobian).stability();
    const auto winding = [&](std::size_t arm) {
      return nearest_integer(end.state[arm] - point[arm], 0.5 / pi);
    };
    co_return PeriodicOrbit{scan.orbit, closure, distance, {winding(0), winding(1)}};
  }

  /// The chain rule gives the tangents at the end of the joined segment, with no new integration.
  void join_last_segments(SegmentedOrbit& orbit) const {
    const Segment last = std::move(orbit.segments.back());
    orbit.segments.pop_back();
    Segment& segment = orbit.segments.back();
    const TransverseJacobian jacobian = TransverseJacobian::of(segment.end, last);
    const PhaseVector& rate = last.start.rate;
    OrbitPoint end = last.end;
    for (std::size_t j = 0; j < 2; ++j) {
      const double ahead = dot(segment.end.tangents[j], rate) / dot(rate, rate);
      for (std::size_t i = 0; i < 4; ++i) {
        end.tangents[j][i] = jacobian.rows[0][j] * last.end.tangents[0][i] +
                             jacobian.rows[1][j] * last.end.tangents[1][i] + ahead * end.rate[i];
      }
    }
    segment.end = end;
    segment.time += last.time;
  }

  /// The orbit's point that is nearest to the start, with the correction `last` applied to first
  /// order. Its angles are within pi of the start's.
  [[nodiscard]] StateOf<double> nearest_point(const SegmentedOrbit& orbit,
                                              const Variation& last) const {
    StateOf<double> nearest = orbit.state();
    double least = infinity;
    for (std::size_t n = 0; n < orbit.segments.size(); ++n) {
      const Segment& segment = orbit.segments[n];
      const auto consider = [&](const OrbitPoint& approach) {
        PhaseVector shift{};
        for (std::size_t j = 0; j < 2; ++j) {
          const double share = dot(last.starts[n], segment.start.tangents[j]);
          for (std::size_t i = 0; i < 4; ++i) shift[i] += share * approach.tangents[j][i];
        }
        const double ahead = dot(shift, approach.rate) / dot(approach.rate, approach.rate);
        for (std::size_t i = 0; i < 4; ++i) shift[i] -= ahead * approach.rate[i];
        const StateOf<double> state = shooter_.shifted(approach.state, shift);
        const double distance = shooter_.distance(start_, state);
        if (distance < least) {
          least = distance;
          nearest = state;
        }
      };
      consider(segment.start);
      std::ranges::for_each(segment.approaches, consider);
    }
    for (std::size_t arm = 0; arm < 2; ++arm)
      nearest[arm] = subtract_turns(nearest[arm], excess_turns(nearest[arm] - start_[arm]));
    return nearest;
  }

  const Shooter& shooter_;
  StateOf<double> start_;
  double energy_;
  double radius_;
  double closure_tolerance_;  ///< Relative to the orbit's size.
};

}  // namespace

Task<Search> find_periodic_orbit(const Shooter& shooter, StateOf<double> start, double longest) {
  const Searcher searcher(shooter, start);
  co_return co_await searcher.run(longest);
}

Task<bool> holds_start(const Shooter& shooter, const PeriodicOrbit& orbit, StateOf<double> start) {
  const double radius = size_of_motion(shooter.k, start, shooter.context.tau);
  const double time = island_swings * 2 * pi / typical_frequency(shooter.k, orbit.energy);
  const double stretch = 2 * orbit.period();
  const auto count =
      static_cast<std::size_t>(std::clamp(time / stretch, 10.0, double{most_segments}));
  Segment last;
  TransverseJacobian jacobian;
  for (std::size_t n = 0; n < count; ++n) {
    Segment segment = shooter.segment(n == 0 ? start : last.end.state, stretch, 2);
    segment.target = {orbit.state(), radius};
    if (n > 0) jacobian = TransverseJacobian::of(last.end, segment).after(jacobian);
    if (!(jacobian.norm() < most_regular_growth)) co_return false;
    co_await shooter.context.integrate({&segment, 1});
    if (segment.approaches.empty()) co_return false;
    last = std::move(segment);
  }
  co_return true;
}

std::string caution_for_search(const Setup& setup, double longest) {
  SolverContext context{setup.pendulum};
  const double most =
      most_segments *
      Shooter(context, {}, setup.start).segment_time(energy_of(setup.pendulum, setup.start));
  return longest <= most
             ? ""
             : fmt::format("seeks periods only up to about {:.3g} s for this pendulum and start",
                           most);
}

}  // namespace dpchaos::detail
