#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

struct Vector {
  double x, y;
  Vector operator+(const Vector& v) const { return {x + v.x, y + v.y}; }
  Vector operator*(double factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] double cross(const Vector& v) const { return x * v.y - y * v.x; }
};

Vector along(double theta) { return {std::sin(theta), -std::cos(theta)}; }

/// The acceleration of a point one metre along a turning arm.
Vector swept(double theta, double omega, double alpha) {
  return Vector{std::cos(theta), std::sin(theta)} * alpha + along(theta) * (-omega * omega);
}

TEST(Equations, GiveTheReferenceAccelerations) {
  // A derivation in circulation has the signs of the centripetal terms reversed: -7.216, 4.851.
  const auto alpha = accelerations(unequal, unequal_start);
  EXPECT_NEAR(alpha[0], -8.6898597037422, 1e-12);
  EXPECT_NEAR(alpha[1], 6.7877563537184, 1e-12);
}

TEST(Equations, ObeyNewtonsLawsWithTheRodTensions) {
  for_random_pendulums(Shape::point, false, [](const Pendulum& p, const State& s) {
    const auto alpha = accelerations(p, s);
    const auto tension = tensions(p, s);
    const Vector a1 = swept(s.theta1, s.omega1, alpha[0]) * p.l1;
    const Vector a2 = a1 + swept(s.theta2, s.omega2, alpha[1]) * p.l2;
    const Vector pull1 = along(s.theta1) * -tension[0];
    const Vector pull2 = along(s.theta2) * -tension[1];
    EXPECT_NEAR(p.m1 * a1.x, pull1.x - pull2.x, 1e-11);
    EXPECT_NEAR(p.m1 * a1.y, pull1.y - pull2.y - p.m1 * p.g, 1e-11);
    EXPECT_NEAR(p.m2 * a2.x, pull2.x, 1e-11);
    EXPECT_NEAR(p.m2 * a2.y, pull2.y - p.m2 * p.g, 1e-11);
  });
}

TEST(Equations, ObeyEulersLawsForDampedRigidBodies) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& p, const State& s) {
    const auto alpha = accelerations(p, s);
    const Vector lift{0, p.g};
    const Vector unit1 = swept(s.theta1, s.omega1, alpha[0]);
    const Vector at_joint =
        (unit1 * p.l1 + swept(s.theta2, s.omega2, alpha[1]) * p.com2 + lift) * p.m2;
    const Vector at_pivot = (unit1 * p.com1 + lift) * p.m1 + at_joint;
    const double friction = p.damping2 * (s.omega2 - s.omega1);
    EXPECT_NEAR(p.inertia2 * alpha[1], -p.com2 * along(s.theta2).cross(at_joint) - friction, 1e-11);
    EXPECT_NEAR(p.inertia1 * alpha[0],
                -p.com1 * along(s.theta1).cross(at_pivot) -
                    (p.l1 - p.com1) * along(s.theta1).cross(at_joint) + friction -
                    p.damping1 * s.omega1,
                1e-11);
  });
}

/// A driven pendulum at the time 0.7 s.
struct Driven {
  Driven(const Pendulum& p, const State& s) : drive(drive_like(s)), equations(p, drive) {
    equations(DrivenEquations::Vector{s.theta1, s.theta2, s.omega1, s.omega2}, rate, 0.7);
  }

  Drive drive;
  DrivenEquations equations;
  DrivenEquations::Vector rate{};
  double wave = std::cos(drive.frequency * 0.7 + drive.phase);
  Vector of_pivot =
      Vector{drive.shake_x, drive.shake_y} * (-drive.frequency * drive.frequency * wave);
};

TEST(Equations, ObeyEulersLawsInTheLaboratoryUnderADrive) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& p, const State& s) {
    const Driven now(p, s);
    const Vector lift = Vector{0, p.g} + now.of_pivot;
    const Vector unit1 = swept(s.theta1, s.omega1, now.rate[2]);
    const Vector at_joint =
        (unit1 * p.l1 + swept(s.theta2, s.omega2, now.rate[3]) * p.com2 + lift) * p.m2;
    const Vector at_pivot = (unit1 * p.com1 + lift) * p.m1 + at_joint;
    const double in_joint = now.drive.torque2 * now.wave - p.damping2 * (s.omega2 - s.omega1);
    EXPECT_NEAR(p.inertia2 * now.rate[3], in_joint - p.com2 * along(s.theta2).cross(at_joint),
                1e-11);
    EXPECT_NEAR(p.inertia1 * now.rate[2],
                now.drive.torque1 * now.wave - p.damping1 * s.omega1 - in_joint -
                    p.com1 * along(s.theta1).cross(at_pivot) -
                    (p.l1 - p.com1) * along(s.theta1).cross(at_joint),
                1e-11);
  });
}

TEST(Equations, GiveTheTensionsThatNewtonsLawsNeedUnderADrive) {
  for_random_pendulums(Shape::point, true, [](const Pendulum& p, const State& s) {
    const Driven now(p, s);
    const Vector a1 = Vector{0, p.g} + now.of_pivot + swept(s.theta1, s.omega1, now.rate[2]) * p.l1;
    const Vector a2 = a1 + swept(s.theta2, s.omega2, now.rate[3]) * p.l2;
    const auto inward = [](const Vector& force, double theta) {
      return force.cross(along(theta - pi / 2));
    };
    const auto tension = now.equations.tensions(s, 0.7);
    EXPECT_NEAR(tension[0], inward(a1 * p.m1 + a2 * p.m2, s.theta1), 1e-10);
    EXPECT_NEAR(tension[1], inward(a2 * p.m2, s.theta2), 1e-10);
  });
}

TEST(Equations, ObeyNewtonsLawsUnderDryFrictionAndTheAirOfTheLaboratory) {
  for_random_pendulums(Shape::point, false, [](const Pendulum& smooth, const State& s) {
    if (s.omega1 == 0 || s.omega1 == s.omega2) return;
    const Pendulum p = roughened(smooth, s);
    const Driven now(p, s);
    const Drive& drive = now.drive;
    const auto across = [](double theta) { return along(theta + pi / 2); };
    const auto drag = [](double factor, const Vector& v) {
      return v * (factor * std::hypot(v.x, v.y));
    };
    const Vector v1 = Vector{drive.shake_x, drive.shake_y} *
                          (-drive.frequency * std::sin(drive.frequency * 0.7 + drive.phase)) +
                      across(s.theta1) * (p.l1 * s.omega1);
    const Vector v2 = v1 + across(s.theta2) * (p.l2 * s.omega2);
    const Vector a1 = Vector{0, p.g} + now.of_pivot + swept(s.theta1, s.omega1, now.rate[2]) * p.l1;
    // The forces with which each arm holds all that hangs on it.
    const Vector by2 =
        (a1 + swept(s.theta2, s.omega2, now.rate[3]) * p.l2) * p.m2 + drag(p.drag2, v2);
    const Vector by1 = a1 * p.m1 + drag(p.drag1, v1) + by2;
    const double in_joint =
        drive.torque2 * now.wave - std::copysign(p.friction2, s.omega2 - s.omega1);
    EXPECT_NEAR(p.l2 * along(s.theta2).cross(by2), in_joint, 1e-10);
    EXPECT_NEAR(p.l1 * along(s.theta1).cross(by1),
                drive.torque1 * now.wave - std::copysign(p.friction1, s.omega1) - in_joint, 1e-10);
    const auto tension = now.equations.tensions(s, 0.7);
    EXPECT_NEAR(tension[0], -by1.cross(across(s.theta1)), 1e-10);
    EXPECT_NEAR(tension[1], -by2.cross(across(s.theta2)), 1e-10);
  });
}

TEST(Equations, MakeARodARigidBodyWithATwelfthOfItsMassLengthSquared) {
  for_random_pendulums(Shape::rod, true, [](const Pendulum& p, const State& s) {
    const Pendulum body{Shape::rigid,
                        p.m1,
                        p.m2,
                        p.l1,
                        p.l2,
                        p.g,
                        p.damping1,
                        p.damping2,
                        p.l1 / 2,
                        p.l2 / 2,
                        p.m1 * p.l1 * p.l1 / 12,
                        p.m2 * p.l2 * p.l2 / 12};
    EXPECT_NEAR(accelerations(p, s)[0], accelerations(body, s)[0], 1e-11);
    EXPECT_NEAR(accelerations(p, s)[1], accelerations(body, s)[1], 1e-11);
  });
}

TEST(Energy, IsThatOfTwoMovingMassesAtTheirPositions) {
  for_random_pendulums(Shape::point, false, [](const Pendulum& p, const State& s) {
    const auto [x1, y1, x2, y2] = positions(p, s);
    const Vector v1{-y1 * s.omega1, x1 * s.omega1};
    const Vector v2 = v1 + Vector{y1 - y2, x2 - x1} * s.omega2;
    EXPECT_NEAR(energy(p, s),
                p.m1 * ((v1.x * v1.x + v1.y * v1.y) / 2 + p.g * (y1 + p.l1)) +
                    p.m2 * ((v2.x * v2.x + v2.y * v2.y) / 2 + p.g * (y2 + p.l1 + p.l2)),
                1e-11);
    EXPECT_NEAR(x1, p.l1 * std::sin(s.theta1), 1e-14);
  });
}

TEST(Energy, KeepsItsDigitsAtTinyAngles) {
  EXPECT_NEAR(energy({}, {1e-10, 0}) / 9.81e-20, 1, 1e-14);
}

TEST(Tensions, CarryTheWeightsAtRestAndExistOnlyForPointMasses) {
  EXPECT_NEAR(tensions(unequal, {})[0], 2.0 * 9.81, 1e-13);
  EXPECT_NEAR(tensions(unequal, {})[1], 0.7 * 9.81, 1e-13);
  EXPECT_THROW(static_cast<void>(tensions(rods, {})), std::invalid_argument);
}

}  // namespace
}  // namespace dpchaos::test
