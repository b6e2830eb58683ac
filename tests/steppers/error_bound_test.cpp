#include "steppers/error_bound.hpp"

#include "config/config.hpp"
#include "kernel/isa.hpp"
#include "model/jacobian.hpp"
#include "precise_reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using detail::StateOf;

TEST(Jacobian, IsThatOfDualNumbersUnderAllForces) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& pendulum, const State& state) {
    const detail::Setup setup{pendulum, state, drive_like(state)};
    const auto k = detail::coefficients(pendulum);
    detail::ScaledEquations<double> equations;
    equations.forces = detail::smooth_forces;
    equations.load(0, setup, k, 1);
    const auto jacobian = equations.at(detail::state_of(state), {0.3, 0.7}).jacobian;
    for (std::size_t i = 0; i < 4; ++i) {
      auto moved = detail::state_of<detail::Dual<double>>(state);
      moved[i].tangent = 1;
      const auto rate = detail::derivative(k, detail::drive_coefficients(setup), 0.7, moved);
      const double size = 1 + std::abs(rate.omega1.tangent) + std::abs(rate.omega2.tangent);
      EXPECT_NEAR(jacobian[i].first, rate.omega1.tangent, 1e-11 * size);
      EXPECT_NEAR(jacobian[i].second, rate.omega2.tangent, 1e-11 * size);
    }
  });
}

TEST(Jacobian, IsThatOfDualNumbersInEachWayOfRoughJoints) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& pendulum, const State& state) {
    const detail::Setup setup{roughened(pendulum, state), state, drive_like(state)};
    const auto k = detail::coefficients(pendulum);
    const auto rough = detail::roughness(setup);
    detail::ScaledEquations<double> equations;
    equations.forces = detail::rough_forces;
    equations.load(0, setup, k, 1);
    for (const detail::Pair<double> ways : {detail::Pair<double>{1, -1}, {0, 1}, {-1, 0}, {0, 0}}) {
      equations.ways = ways;
      const auto jacobian = equations.at<true>(detail::state_of(state), {0.3, 0.7}).jacobian;
      for (std::size_t i = 0; i < 4; ++i) {
        auto moved = detail::state_of<detail::Dual<double>>(state);
        moved[i].tangent = 1;
        const auto [first, second] =
            detail::RoughEquations(k, detail::drive_coefficients(setup), rough, {0.3, 0.7}, moved)
                .rates(ways)
                .alpha;
        const double size = 1 + std::abs(first.tangent) + std::abs(second.tangent);
        EXPECT_NEAR(jacobian[i].first, first.tangent, 1e-11 * size);
        EXPECT_NEAR(jacobian[i].second, second.tangent, 1e-11 * size);
      }
    }
  });
}

/// The largest error of each start's trajectory in doubles, over its bound.
std::vector<double> shares_of_bound(const std::string& config, const std::string& integrator,
                                    double tau) {
  const Values found = compute(config + "verify: true\nintegrator: " + integrator);
  const Values truth = compute(config + "integrator: {precision: double-double}");
  std::vector<double> shares;
  for (std::size_t start = 0; start < found["failed"].size(); ++start) {
    const auto apart = [&](const char* name) {
      return found[name][2 * start + 1] - truth[name][2 * start + 1];
    };
    const double error = std::hypot(std::hypot(apart("theta1"), apart("theta2")),
                                    tau * std::hypot(apart("omega1"), apart("omega2")));
    if (found["trusted_until"][start] > 0)
      shares.push_back(error / found["trajectory_error_bound"][start]);
  }
  return shares;
}

TEST(ErrorBound, HoldsInDoublesAndIsNotFarTooWide) {
  const std::string starts =
      "sweep: {theta1: {from: 0.2, to: 3, count: 5}, theta2: {from: -3, to: 2.5, count: 5}}\n"
      "measure: {trajectory: {times: [0, 8]}}\n";
  // The last is too near singular for the quick bound, and its bound is very wide.
  for (const std::string forces :
       {"", "pendulum: {shape: rod, m2: 0.1}\n", "pendulum: {damping1: 0.05, damping2: 0.01}\n",
        "drive: {frequency: 3, shake_x: 0.1, shake_y: 0.05}\n",
        "drive: {frequency: 2, torque1: 3, torque2: 1}\n",
        "pendulum: {friction1: 0.3, friction2: 0.4}\n", "pendulum: {drag1: 0.02, drag2: 0.05}\n",
        "pendulum: {friction1: 2, friction2: 1, drag2: 0.1}\ndrive: {frequency: 3, shake_x: .2}\n",
        "pendulum: {m1: 5e-4}\n"}) {
    for (const std::string integrator : {"{}", "{method: taylor, tolerance: 1e-9}"}) {
      const double closest =
          std::ranges::max(shares_of_bound(forces + starts, integrator, 1 / std::sqrt(9.81)));
      EXPECT_LT(closest, 0.7) << forces << integrator;
      EXPECT_GT(closest, forces.find("m1") == std::string::npos ? 0.005 : 0)
          << forces << integrator;
    }
  }
}

TEST(ErrorBound, HoldsForThousandsOfRegularSwings) {
  const std::string starts =
      "cases: {a: {theta1: 0.01}, b: {theta1: 0.4, theta2: 0.5}, c: {theta1: 0.7, theta2: -0.2}}\n"
      "measure: {trajectory: {times: [0, 600]}}\n";
  for (const std::string integrator : {"{}", "{tolerance: 1e-10}"}) {
    const std::vector<double> shares = shares_of_bound(starts, integrator, 1 / std::sqrt(9.81));
    EXPECT_GE(shares.size(), 2U);
    EXPECT_LT(std::ranges::max(shares), 0.7) << integrator;
  }
}

/// Where a guide has got to after `duration` on one rung, which it is not allowed to leave.
detail::Guide guide_on(int rung, detail::Method method, const detail::Setup& setup, double duration,
                       detail::Bound bound = detail::Bound::careful) {
  const detail::Run run = detail::parse_config("{duration: 1, measure: flip}", "test").run;
  const auto kernel = detail::find_isa("auto").make_kernel(
      {run.requests[0], {}, detail::on_rung({method}, rung), detail::forces_of(setup), {}, bound});
  std::vector<detail::Attempt*> done;
  detail::Attempt attempt{
      .starts = {{{setup}}}, .guide = {.rung = 1, .until = duration}, .done = &done};
  for (kernel->start({.attempt = &attempt}); kernel->busy();) kernel->advance();
  return attempt.guide;
}

double distance_between(const detail::Snapshot& a, const detail::Snapshot& b, double tau) {
  double squares = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    auto apart = a.state[i] - b.state[i];
    if (i < 2) apart = subtract_turns(apart, b.turns[i] - a.turns[i]);
    squares += std::pow((i < 2 ? 1 : tau) * plain(apart), 2);
  }
  return std::sqrt(squares);
}

// Each rung is held to the other method on the top rung, which shares no recurrence with it. So the
// top rungs are held to each other, and to an independent reference in the next test.
TEST(ErrorBound, HoldsOnEachRungForBothMethodsAndAllForces) {
  using detail::Method;
  const Pendulum pendulum{.m1 = 1.3, .m2 = 0.7, .l1 = 1.1, .l2 = 0.6};
  const detail::Setup free{pendulum, {2.5, 2.1}};
  const detail::Setup small{pendulum, {1e-3, -2e-3}};
  const detail::Setup shaken{
      pendulum, {2, -1}, {.frequency = 7.3, .phase = 4, .shake_x = 0.1, .shake_y = 0.2}};
  detail::Setup pushed = shaken;
  pushed.pendulum.damping2 = 0.01;
  pushed.drive.torque1 = 1.7;
  // Its joints stop, stick and break loose.
  detail::Setup rough = pushed;
  rough.pendulum.friction1 = 4;
  rough.pendulum.friction2 = 2;
  rough.pendulum.drag1 = rough.pendulum.drag2 = 0.05;
  for (const detail::Setup& setup : {free, small, shaken, pushed, rough}) {
    const bool has_both = !detail::forces_of(setup).has_torque;
    for (const Method method : {Method::taylor, Method::taylor_cartesian}) {
      if (!has_both && method != Method::taylor) continue;
      const Method other =
          has_both && method == Method::taylor ? Method::taylor_cartesian : Method::taylor;
      const detail::Guide truth = guide_on(detail::top_rung, other, setup, 1.5);
      for (int rung = 1; rung <= detail::top_rung - (has_both ? 0 : 1); ++rung) {
        const detail::Bound kind =
            rung % 2 == 1 && rung < 5 ? detail::Bound::quick : detail::Bound::careful;
        const detail::Guide found = guide_on(rung, method, setup, 1.5, kind);
        const double bound = found.waypoints.back().error + truth.waypoints.back().error;
        const double error =
            distance_between(found.orbits[0], truth.orbits[0], detail::time_scale(setup));
        EXPECT_LT(error, 0.7 * bound) << "rung " << rung << " from " << setup.start.theta1;
        EXPECT_LT(bound, 300 * detail::rungs[rung].tolerance) << "rung " << rung;
      }
    }
  }
}

TEST(ErrorBound, TheTopRungHas60DigitsByAnIndependentMethod) {
  const Pendulum damped{.m1 = 1.3, .m2 = 0.7, .l1 = 1.1, .l2 = 0.6, .damping2 = 0.01};
  const State start{2.5, 2.1, 1, -2};
  const detail::Guide found =
      guide_on(detail::top_rung, detail::Method::taylor, {damped, start}, 0.125);
  const auto truth = precise_orbit(damped, start, 0.125, 1e-64, false).limbs;
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_LT(std::abs(plain(found.orbits[0].state[i] - detail::Snapshot::Number(truth[i]))),
              1e-60);
}

}  // namespace
}  // namespace dpchaos::test
