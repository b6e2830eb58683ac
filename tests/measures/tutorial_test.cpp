// The measure of docs/architecture.md. CMake copies its three files out of that page.
#include "config/config.hpp"
#include "kernel/measure_list.hpp"
#include "measures/reach.cpp"
#include "measures/reach_kernel.cpp"
#include "support.hpp"
#include "sweep/plan.hpp"

namespace dpchaos::test {
namespace {

TEST(Tutorial, ItsMeasureFindsTheAmplitudeOfASinglePendulum) {
  using List = detail::MeasureList<detail::Reach>;
  const detail::Measure measure = List::declarations()[0];
  // With its centre of mass on the joint, arm 2 leaves arm 1 a single pendulum of 2 kg at 1 m.
  detail::Run run =
      detail::parse_config(
          "pendulum: {shape: rigid, com1: 1, com2: 0, inertia1: 0, inertia2: 1}\n"
          "sweep: {omega1: [1, -3]}\nintegrator: {dt: 0.001}\nduration: 2\nmeasure: flip",
          "test")
          .run;
  run.requests = {{.measure = &measure, .duration = 2}};
  const detail::Plan plan(run);
  const auto tile = plan.make_tile(0, plan.box(0));
  tile->table.on_complete = [] {};
  const auto kernel = List::kernel(0, plan.kernel_spec(0, run.integrator));
  for (std::size_t row = 0; row < 2; ++row) {
    kernel->start(plan.job(*tile, row));
    while (kernel->busy()) kernel->advance();
    const double omega = run.axes[0].values[row];
    // The ends of the steps miss the turning point by at most dt / 2.
    EXPECT_NEAR(tile->table.columns[0].values[row], std::acos(1 - omega * omega / (2 * 9.81)),
                1e-5);
  }
  EXPECT_EQ(plan.layout().variables[0].name, "largest_angle");
}

}  // namespace
}  // namespace dpchaos::test
