#include <complex>

#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

TEST(Trajectory, SamplesBetweenStepsAreAsGoodAsTheSteps) {
  Values v = compute(yaml_of(unequal, unequal_start) +
                     "integrator: {dt: 0.0007}\nduration: 5.5\nmeasure: {trajectory: {every: 1}}");
  ASSERT_EQ(v["theta1"].size(), 7);  // 0 to 5, and the end.
  for (const ReferenceOrbit& orbit : {reference_orbits[3], reference_orbits[4]}) {
    const auto i = static_cast<std::size_t>(orbit.time);
    EXPECT_LT(distance({v["theta1"][i], v["theta2"][i], v["omega1"][i], v["omega2"][i]}, orbit.end),
              1e-6);
    EXPECT_NEAR(v["x2"][i], 1.1 * std::sin(orbit.end.theta1) + 0.6 * std::sin(orbit.end.theta2),
                1e-6);
    EXPECT_NEAR(v["y1"][i], -1.1 * std::cos(orbit.end.theta1), 1e-6);
    EXPECT_NEAR(v["tension2"][i], tensions(unequal, orbit.end)[1], 1e-5);
    EXPECT_NEAR(v["energy"][i], energy(unequal, unequal_start), 1e-7);
  }
}

TEST(Trajectory, AtRestStaysThereWithNoEnergyError) {
  Values v = compute("integrator: {dt: 0.01}\nduration: 1\nmeasure: trajectory");
  EXPECT_EQ(v["theta2"], std::vector<double>(101, 0.0));
  EXPECT_EQ(v["energy_error"][0], 0);
}

TEST(Trajectory, FailsAloneWhileAShorterMeasureKeepsItsValues) {
  Values v = compute(yaml_of({}, {3, 0.5}) +
                     "integrator: {dt: 0.02, max_energy_error: 1e-3}\n"
                     "measure: {flip: {duration: 5}, trajectory: {duration: 500, every: 100}}");
  EXPECT_TRUE(std::isnan(v["theta1"][0]));
  EXPECT_NEAR(v["flip_time"][0], 1.8218, 5e-3);
  EXPECT_EQ(v["failed"][0], 1);
  EXPECT_GT(v["energy_error"][0], 1e-3);
}

TEST(Trajectory, GivesOnlyWhatIsAskedForAtTheListedTimesWithTheSameBits) {
  for (const std::string verify : {"", "verify: refine\n"}) {
    const std::string start = yaml_of(unequal, unequal_start) + verify;
    const Values all = compute(start + "duration: 2\nmeasure: {trajectory: {every: 0.25}}");
    const Values few =
        compute(start + "measure: {trajectory: {times: [0.25, 1.5, 2], variables: [y2]}}");
    EXPECT_EQ(few["y2"], (std::vector{all["y2"][1], all["y2"][6], all["y2"][8]}));
    EXPECT_FALSE(few.contains("theta1") || few.contains("energy"));
    EXPECT_TRUE(verify.empty() || few["trusted_until"][0] == 2);
  }
}

TEST(Trajectory, EnergiesAndMomentaAreThoseOfTheTwoBobs) {
  const Values v =
      compute(yaml_of(unequal, unequal_start) +
              "measure: {trajectory: {times: [1], variables: [theta1, theta2, omega1, omega2, "
              "kinetic_energy, potential_energy, energy1, energy2, momentum1, momentum2]}}");
  const Pendulum& p = unequal;
  const std::complex<double> along1 = std::polar(p.l1, v["theta1"][0]);
  const std::complex<double> along2 = std::polar(p.l2, v["theta2"][0]);
  const std::complex<double> speed1 = along1 * v["omega1"][0];
  const std::complex<double> speed2 = speed1 + along2 * v["omega2"][0];
  const double kinetic1 = p.m1 * norm(speed1) / 2;
  const double kinetic2 = p.m2 * norm(speed2) / 2;
  const double potential1 = p.m1 * p.g * (p.l1 - along1.real());
  const double potential2 = p.m2 * p.g * (p.l1 + p.l2 - (along1 + along2).real());
  EXPECT_NEAR(v["kinetic_energy"][0], kinetic1 + kinetic2, 1e-12);
  EXPECT_NEAR(v["potential_energy"][0], potential1 + potential2, 1e-12);
  EXPECT_NEAR(v["energy1"][0], kinetic1 + potential1, 1e-12);
  EXPECT_NEAR(v["energy2"][0], kinetic2 + potential2, 1e-12);
  EXPECT_NEAR(v["momentum1"][0], (conj(along1) * (p.m1 * speed1 + p.m2 * speed2)).real(), 1e-12);
  EXPECT_NEAR(v["momentum2"][0], (conj(along2) * p.m2 * speed2).real(), 1e-12);
}

}  // namespace
}  // namespace dpchaos::test
