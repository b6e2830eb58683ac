#include "shooting/tubes.hpp"

#include <map>

#include "model/small_angles.hpp"

namespace dpchaos::detail {
namespace {

/// Each orbit of an unstable tube passes once through a fundamental segment of the Floquet vector.
/// Its *place* there, from 0 to 1, is the logarithm of its distance, in units of one period's
/// growth.
class TubeCutter {
 public:
  /// The orbit's multiplier is positive.
  TubeCutter(const Shooter& shooter, const SegmentedOrbit& orbit, const Cutting& cutting)
      : shooter_(shooter),
        orbit_(orbit),
        cutting_(cutting),
        growth_(logarithm(multiplier_of(orbit.stability))),
        vectors_(floquet_vectors(orbit, multiplier_of(orbit.stability))),
        // The tube's curvature and the orbit's own error then matter equally little.
        radius_(smaller(10 * sqrt(shooter.noise), 1e-2) * orbit.size()) {
    const double swing = 2 * pi / pace(shooter.k, orbit.energy);
    if (cutting_.duration == 0)
      cutting_.duration = time_to_reach(1) + 4 * swing * static_cast<double>(cutting.cuts + 1);
  }

  Task<std::array<Tube, 2>> run(std::size_t leading_arm) {
    co_await find_first_time();
    std::array<Tube, 2> tubes;
    const double sign = vectors_[0][leading_arm] < 0 ? -1 : 1;
    tubes[0] = co_await cut(sign);
    tubes[1] = co_await cut(-sign);
    co_return tubes;
  }

 private:
  using Flights = std::map<double, std::vector<SectionCrossing>>;  ///< By their places.

  [[nodiscard]] double time_to_reach(double distance) const {
    return orbit_.period() * logarithm(distance * orbit_.size() / radius_) / growth_;
  }

  /// An orbit that crosses the section itself would have its first cuts within a hair of its own
  /// points. So they are counted from a time between two of those, when the tube has grown visible.
  Task<bool> find_first_time() {
    std::vector<Segment> segments = orbit_.segments;
    for (Segment& segment : segments) segment.gate = {cutting_.arm, cutting_.at, 0, SIZE_MAX};
    co_await shooter_.context.integrate(segments);
    std::vector<double> times;
    double began = 0;
    for (const Segment& segment : segments) {
      for (const SectionCrossing& each : segment.crossings) times.push_back(began + each.time);
      began += segment.time;
    }
    if (times.empty()) co_return false;
    times.push_back(times[0] + began);
    std::pair widest{0.0, 0.0};
    for (std::size_t i = 1; i < times.size(); ++i)
      widest = std::max(widest, {times[i] - times[i - 1], (times[i] + times[i - 1]) / 2});
    const double periods = std::floor((time_to_reach(0.05) - widest.second) / began);
    first_time_ = widest.second + larger(periods, 0.0) * began;
    co_return true;
  }

  /// Each flight begins at the last segment up to which the linear theory can carry it.
  Task<Health> fly(const std::vector<double>& places, double sign, Flights& flights) const {
    SegmentedOrbit seeds{orbit_.energy};
    Variation offsets;
    std::vector<double> clocks;
    for (const double place : places) {
      const double share = exponential((place - 1) * growth_);
      std::size_t from = 0;
      double phase = 0;
      double began = 0;
      for (std::size_t n = 0; n < vectors_.size(); began += orbit_.segments[n++].time) {
        if (share * share * dot(vectors_[n], vectors_[n]) > 1 ||
            began > first_time_.value_or(began))
          continue;
        from = n;
        phase = began;
      }
      PhaseVector offset = vectors_[from];
      for (double& part : offset) part *= sign * share * radius_;
      offsets.starts.push_back(offset);
      clocks.push_back(phase + (place - 1) * orbit_.period());
      seeds.segments.push_back(
          {orbit_.segments[from].start, larger(cutting_.duration - clocks.back(), 0.0), 1});
      seeds.segments.back().gate = {cutting_.arm, cutting_.at, first_time_.value_or(0) - phase,
                                    cutting_.cuts};
    }
    offsets.times.resize(places.size());
    shooter_.apply(seeds, offsets);
    co_await shooter_.context.integrate(seeds.segments);
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (SectionCrossing& each : flights[places[i]] = seeds.segments[i].crossings)
        each.time += clocks[i];
    }
    co_return seeds.health();
  }

  /// The middles of the widest gaps. Every cut has the same claim to points, however long it is.
  [[nodiscard]] std::vector<double> sparse_places(const Flights& flights, std::size_t most) const {
    struct Gap {
      double weight, place, width;
      std::vector<double> lengths{};  ///< On each cut. It is -1 where a cut ends.
    };
    std::vector<Gap> gaps;
    std::vector<double> totals(cutting_.cuts, 1e-300);
    for (auto left = flights.begin(); left != flights.end(); ++left) {
      const bool is_last = std::next(left) == flights.end();
      const auto right = is_last ? flights.begin() : std::next(left);
      const double width = (is_last ? 1 : right->first) - left->first;
      Gap& gap = gaps.emplace_back(Gap{width, left->first + width / 2, width});
      const auto &a = left->second, &b = right->second;
      // What is still apart at this width is a break in the curve.
      if (width < 1e-5 / growth_ || (is_last && first_time_)) continue;
      for (std::size_t cut = 0; cut < std::max(a.size(), b.size()); ++cut) {
        const bool has_both = cut < std::min(a.size(), b.size());
        gap.lengths.push_back(has_both ? shooter_.distance(a[cut].state, b[cut].state) : -1);
        totals[cut] += larger(gap.lengths.back(), 0.0);
      }
    }
    for (Gap& gap : gaps) {
      for (std::size_t cut = 0; cut < gap.lengths.size(); ++cut)
        gap.weight +=
            gap.lengths[cut] < 0 ? 0.05 * sqrt(gap.width) : gap.lengths[cut] / totals[cut];
    }
    std::ranges::stable_sort(gaps, std::greater(), &Gap::weight);
    std::vector<double> places;
    for (std::size_t i = 0; i < std::min(most, gaps.size()); ++i) places.push_back(gaps[i].place);
    return places;
  }

  Task<Tube> cut(double sign) const {
    Tube tube;
    Flights flights;
    std::vector<double> places((cutting_.points + 3) / 4);
    for (std::size_t i = 0; i < places.size(); ++i)
      places[i] = static_cast<double>(i) / static_cast<double>(places.size());
    for (std::size_t flown = 0; !places.empty();) {
      tube.health = worse(tube.health, co_await fly(places, sign, flights));
      flown += places.size();
      places = sparse_places(flights, std::min(cutting_.points - flown, flown / 10 + 1));
    }
    for (auto& [place, crossings] : flights) tube.orbits.push_back(std::move(crossings));
    co_return tube;
  }

  const Shooter& shooter_;
  const SegmentedOrbit& orbit_;
  Cutting cutting_;
  double growth_;  ///< The logarithm of the multiplier.
  std::vector<PhaseVector> vectors_;
  double radius_;                     ///< The distance at the far end of the fundamental segment.
  std::optional<double> first_time_;  ///< Earlier crossings do not count.
};

StateOf<double> reversed(const StateOf<double>& state) {
  return {state.theta1, state.theta2, -state.omega1, -state.omega2};
}

}  // namespace

Task<std::array<Tube, 4>> cut_tubes(const Shooter& shooter, SegmentedOrbit orbit,
                                    std::size_t leading_arm, Cutting cutting) {
  // A negative multiplier swaps the sides, which then are one tube that closes after two periods.
  if (orbit.stability < 0) orbit = twice_round(orbit);
  TubeCutter leaving(shooter, orbit, cutting);
  std::array<Tube, 2> unstable = co_await leaving.run(leading_arm);

  // The stable tubes are the unstable ones of the orbit that runs the other way.
  SegmentedOrbit back = orbit;
  const std::size_t count = orbit.segments.size();
  for (std::size_t n = 0; n < count; ++n)
    back.segments[n] = shooter.segment(reversed(orbit.segments[(count - n) % count].start.state),
                                       orbit.segments[count - 1 - n].time, 2);
  co_await shooter.context.integrate(back.segments);
  TubeCutter arriving(shooter, back, cutting);
  std::array<Tube, 2> stable = co_await arriving.run(leading_arm);
  for (Tube& tube : stable) {
    for (std::vector<SectionCrossing>& crossings : tube.orbits) {
      for (SectionCrossing& each : crossings) each = {-each.time, reversed(each.state)};
    }
  }
  co_return std::array{unstable[0], unstable[1], stable[0], stable[1]};
}

Task<double> action_of(const Shooter& shooter, const SegmentedOrbit& orbit) {
  // It is twice the integral of the kinetic energy. Over a period, even samples give every digit.
  const auto count = static_cast<double>(64 * orbit.segments.size());
  const SegmentedOrbit samples = co_await shooter.remesh(orbit, orbit.period() / count);
  double action = 0;
  for (const Segment& each : samples.segments)
    action += 2 * Energies(shooter.k, each.start.state).kinetic(shooter.k) * each.time;
  co_return action;
}

}  // namespace dpchaos::detail
