#include "config/config.hpp"

#include <gmock/gmock.h>

#include <set>

#include "support.hpp"

namespace dpchaos::detail {
namespace {

using test::refusal;
using testing::HasSubstr;

const std::string rest = "\nintegrator: {dt: 0.01}\nduration: 1\nmeasure: flip\n";

std::string resolved(const std::string& yaml, const Names& overrides = {}) {
  return resolved_yaml(parse_config(yaml, "a.yaml", overrides).run);
}

TEST(Config, PastedTextIsReadOrItsFaultIsNamed) {
  EXPECT_EQ(resolved("# old Mac\rduration: 1\rmeasure: flip\r"),
            resolved("duration: 1\nmeasure: flip"));
  EXPECT_THAT(refusal("duration:\u00a01\nmeasure: flip"), HasSubstr("no-break spaces"));
  EXPECT_THAT(refusal("```yaml" + rest + "```"), HasSubstr("remove the ```"));
}

TEST(Config, ListedStartsReadBackAndExcludeOtherWaysToSetTheStart) {
  const std::string once = resolved("starts: [[90 deg, 7 rad, 0, -1], [0, 0, 0, 0]]" + rest);
  EXPECT_THAT(once, HasSubstr("- [1.5707963267948966, 7 rad, 0, -1]"));
  EXPECT_EQ(resolved(once), once);
  EXPECT_THAT(refusal("starts: [[1, 2]]" + rest), HasSubstr("1:10: starts"));
  EXPECT_THAT(refusal("starts: [[1, 2, 0, 0]]\nsweep: {omega1: [1]}" + rest),
              HasSubstr("2:9: sweep.omega1 cannot go"));
}

TEST(Config, OptionsThatMakeNoSenseAreRefusedAtTheirPlace) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"measure: {divergence: {perturb: {theta1: 0}}}",
       "1:33: measure.divergence.perturb must move"},
      {"measure: {divergence: {perturb: {theta1: 1e-20}}}\nstart: {theta2: 2}",
       "1:42: measure.divergence.perturb.theta1 is too small"},
      {"measure: {lyapunov: {transient: 1}}", "1:33: measure.lyapunov.transient must be shorter"},
      {"measure: {poincare: {points: 0}}", "1:30: measure.poincare.points must be a whole number"},
      {"ensemble: {count: 5, energy: -1}", "1:30: ensemble.energy must be at least 0"},
      {"ensemble: {count: 5, energy: 1}\nstart: {theta1: 1}", "2:9: start.theta1 cannot be set"},
      {"ensemble: {count: 5, energy: 1}\npendulum: {damping1: 1}",
       "2:22: pendulum.damping1 must be 0"},
      {"ensemble: {count: 5, spread: {m1: 0.5}}",
       "1:35: ensemble.spread.m1 takes m1 from 1 to below 0"},
      {"ensemble: {count: 5}", "ensemble needs a spread"},
      {"sweep: {energy: [1]}", "1:9: sweep.energy needs an ensemble"},
  };
  for (const auto& [yaml, message] : faults) {
    EXPECT_THAT(refusal(yaml + "\nduration: 1"), HasSubstr(message));
  }
}

TEST(Config, RefusalsNameThePlaceTheKeyAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"start: {thetal: 1}", "a.yaml:1:9: start.thetal is an unknown key; did you mean theta1?"},
      {"start:\n  theta1: 1\n  theta1: 2",
       "a.yaml:3:3: duplicate key \"theta1\"; it is also on line 2"},
      {"start: {theta1: [1]}", "a.yaml:1:17: start.theta1 must be a single value, got a list"},
      {"start: {theta1: .nan}", "a.yaml:1:17: start.theta1 must be finite"},
      {"start: {theta1: 0,01}", "a.yaml:1:17: start.theta1 has a comma"},
      {"start:\n  omega1: 0,01", "a.yaml:2:11: start.omega1 has a comma"},
      {"start: {omega1: 5 deg}", "start.omega1 must be an angular velocity"},
      {"start: {theta1:1}", "write a colon and a space"},
      {"pendulum: {m1: -1}", "a.yaml:1:16: pendulum.m1 must be above 0, got -1"},
      {"pendulum: {l1: 30 kg}", "pendulum.l1 must be a number of m"},
      {"pendulum: {l1: 20 cm, l2: 15}", "pendulum.l2 has no units, while other lengths"},
      {"pendulum: {m1: 150, m2: 200 g}", "pendulum.m1 has no units, while other masses"},
      {"pendulum: {l1: 20 cm, l2: 50 - l1}", "pendulum.l2 has no units"},
      {"pendulum: {l1: 20 cm, l2: 0.5 - l1 m, m1: 2, m2: 2 * m1}", "accepted"},
      {"pendulum: {m2: 500 g - m1}", "has units within a formula"},
      {"pendulum: {l1: 20 g}", "must be a number of m"},
      {"sweep: {f: [1 Hz]}\ndrive: {frequency: 2*pi*f, torque1: 1}", "f is in rad/s already"},
      {"pendulum: {l1: 1 + 30 cm}", "has units after a formula"},
      {"pendulum: {g: 1e999}", "beyond the range of a double"},
      {"pendulum: {com1: 1}", "pendulum.com1 needs pendulum.shape: rigid"},
      {"pendulum: {shape: rigid, com1: 1}", "pendulum.com2 is required"},
      {"pendulum: {m1: 1e-20}", "next to no inertia"},
      {"sweep: {m2: {center: 1, width: 3, count: 5}}",
       "sweep.m2 reaches -0.5, but must stay above 0"},
      {"sweep: {l1: {from: -1, to: 1, count: 4}}", "sweep.l1.from must be above 0"},
      {"sweep: {theta1: {center: 2, width: 1e-14, count: 512}}",
       "too narrow for 512 distinct values"},
      {"sweep: {theta1: {from: 0, to: 1, count: 2.5}}", "count must be a whole number"},
      {"sweep: {theta1: [0,5, 1,5]}", "ambiguous"},
      {"sweep: {g: &a {from: 1, to: 2, count: 1e5}, m1: *a, m2: *a}",
       "the limit is 1,000,000,000,000"},
      {"sweep: {m2: [1]}\ncases: {a: {m2: 2}}", "a.yaml:2:13: cases.a.m2 is also swept"},
      {"start: &a {theta1: *a}", "refers to something that contains it"},
      {"start: {}\n---\ncases: {}", "a second YAML document"},
      {"start:\n\ttheta1: 1", "indent with spaces"},
  };
  for (const auto& [yaml, message] : faults) EXPECT_THAT(refusal(yaml + rest), HasSubstr(message));
  EXPECT_THAT(refusal(rest, {"integrator.method=taylor"}),
              HasSubstr("dt has no meaning for taylor"));
  EXPECT_THAT(refusal(rest, {"integrator={tolerance: 1e-17}"}), HasSubstr("from 1e-16 to 1e-4"));
  EXPECT_THAT(refusal(rest, {"integrator={method: rk4}"}), HasSubstr("integrator.dt is required"));
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal(rest, {"integrator.dt=1e-12"}), HasSubstr("the limit is 10,000,000,000"));
  EXPECT_THAT(refusal(rest, {"measure=trajectory", "duration=1e6"}), HasSubstr("samples"));
  EXPECT_THAT(refusal(rest, {"measure=filp"}), HasSubstr("did you mean flip?"));
  EXPECT_THAT(refusal(rest, {"duration=null"}), HasSubstr("duration is required"));
}

TEST(Config, AComparisonWithAStartThatNobodyMeantIsRefused) {
  const std::string against = "\nduration: 1\nmeasure: {divergence: {against: start}}";
  EXPECT_THAT(refusal("cases: {a: {theta1: 1}, b: {theta1: 2}}" + against),
              HasSubstr("would compare each start with itself; add a sweep"));
  EXPECT_THAT(refusal("ensemble: {count: 5, energy: 9}" + against),
              HasSubstr("a shell has none; remove against"));
  EXPECT_THAT(refusal("pendulum: {shape: rigid, com2: 1, inertia1: 1, inertia2: 1}\n"
                      "sweep: {com1: [0.5, 1]}" +
                      against),
              HasSubstr("set pendulum.com1"));
  EXPECT_THAT(refusal("starts: [[1, 2, 0, 0]]" + against),
              HasSubstr("would compare with hanging rest"));
  const std::string window = "sweep: {theta1: {center: 2, width: 1e-6, count: 5}}";
  EXPECT_THAT(refusal(window + against), HasSubstr("set start.theta1"));
  EXPECT_THAT(parse_config(window + "\nstart: {theta1: 2}" + against, "a.yaml").warnings,
              testing::IsEmpty());
}

TEST(Config, TheMergeKeyInQuotesIsAName) {
  const std::string once = resolved("cases: {\"<<\": {theta1: 1}, b: }" + rest);
  EXPECT_EQ(parse_config(once, "a.yaml").run.cases.at(0).name, "<<");
}

TEST(Config, RefusesAliasesThatExpandHugely) {
  std::string yaml = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int i = 1; i < 20; ++i)
    yaml += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(refusal(yaml), HasSubstr("with its aliases expanded"));
}

TEST(Config, FilesAsPeopleSaveThemMeanTheSame) {
  const std::string clean = resolved(
      "start: {theta1: 3.141592653589793}\nsweep: {m2: {from: 1, to: 2, count: 10}}" + rest);
  EXPECT_EQ(clean,
            resolved("\xEF\xBB\xBF# \u632f\u308a\u5b50\r\n---\r\nstart: {theta1: \"180\u00b0\"}\r\n"
                     "sweep: {m2: {from: '1', to: 2 kg, count: 010}}\r\nintegrator: {method: RK4, "
                     "dt: 1E-2}\r\n"
                     "duration: 1 s\r\nmeasure: [Flip]\r\n"));
  EXPECT_EQ(
      clean,
      resolved("start: {theta1: 2*pi/2}\nsweep: {m2: {<<: {from: 1, to: 9}, to: 2, count: 1e1}}" +
               rest));
}

TEST(Config, RefusesWhatMayBeDegreesWithoutTheirUnits) {
  for (const auto& [yaml, advice] : std::vector<std::pair<std::string, std::string>>{
           {"start: {theta1: 120}", R"("120 deg" or "120 rad")"},
           {"starts: [[120, 0, 0, 0]]", R"("120 deg" or "120 rad")"},
           {"sweep: {theta1: {from: 5, to: 90 deg, count: 3}}", R"("5 deg" or "5 rad")"},
           {"sweep: {theta1: [1, 2, 5, 10 deg]}", R"("1 deg" or "1 rad")"},
           {"sweep: {omega1: {center: 90 deg/s, width: 2, count: 3}}", R"("2 deg/s" or "2 rad/s")"},
           {"sweep: {a: [5, 10 deg]}\nstart: {theta1: a}", R"("5 deg" or "5 rad")"},
           {"start: {theta1: 120 deg, theta2: 5}", "while start.theta1 is in degrees"},
           {"starts: [[5, 120 deg, 0, 0]]", R"("5 deg" or "5 rad")"},
           {"start: {theta1: 120 deg}\nsweep: {theta1: {width: 2, count: 3}}",
            R"("2 deg" or "2 rad")"},
           {"sweep: {a: [20, 40]}\npendulum: {g: 9 + sin(a)}", "give its values deg or rad"},
           {"sweep: {a: [10 deg, 20 deg]}\nstart: {theta1: a * pi / 180}", "an angle already"},
           {"start: {theta1: 90 + 10 deg}", "write deg or rad after each angle"},
           {"start: {theta1: 2 * (10 deg - 1)}", "write deg or rad after each angle"},
           {"pendulum: {g: 9.81 * cos(30)}", "write deg or rad after each angle"},
           {"sweep: {a: [10, 120]}\nstart: {theta1: a}", "reaches 120 radians"},
           {"sweep: {a: [10, 120]}\nstart: {theta1: a + 1 deg}", "write rad after the formula"},
           {"start: {theta1: 1, theta2: theta1 + 30}", "reaches 31 radians"}})
    EXPECT_THAT(refusal(yaml + rest), HasSubstr(advice)) << yaml;
  for (const std::string yaml :
       {"start: {theta1: 7 rad, theta2: 1 rad + 2 * 10 deg}",
        "start: {theta1: pi - 1 deg, theta2: 5 * pi}",
        "sweep: {theta1: {from: 0, to: 90 deg, count: 3}, theta2: [1 rad, pi, 10 deg]}",
        "start: {theta1: 1 + sin(30 deg)}", "pendulum: {g: 9.81 * sin(20 deg)}",
        "sweep: {a: [10, 720]}\nstart: {theta1: a * 1 deg}",
        "sweep: {a: [10, 120]}\nstart: {theta1: a rad}"})
    EXPECT_THAT(parse_config(yaml + rest, "a.yaml").warnings, testing::IsEmpty()) << yaml;
}

TEST(Config, AFlagThatWouldChangeNothingIsRefused) {
  const std::string stored = resolved("starts: [[1, 2, 0, 0]]" + rest);
  EXPECT_THAT(refusal(stored, {"duration=5"}), HasSubstr("change measure.flip.duration"));
  EXPECT_THAT(refusal(stored, {"start.theta1=2"}), HasSubstr("the listed starts set it"));
  EXPECT_EQ(parse_config(rest, "a.yaml", {"measure.flip.duration=2"}).run.requests[0].duration, 2);
}

TEST(Config, AStoredOneRunsDespiteItsDoubtsButGainsNoNewOnes) {
  const std::string doubtful = "sweep: {a: [10, 120]}\nstart: {theta1: a}" + rest;
  const std::string stored = resolved_yaml(parse_config(doubtful, "", {}, {.stored = true}).run);
  EXPECT_THAT(parse_config(stored, "a.yaml", {"pendulum.m2=2"}).warnings, testing::SizeIs(1));
  EXPECT_THAT(refusal(stored, {"start.theta2=90"}), HasSubstr("90 deg"));
}

TEST(Config, ADeepZoomKeepsEvenlySpacedStarts) {
  const std::vector<double> values =
      parse_config("sweep: {theta1: {center: 2, width: 1e-9, count: 512}}" + rest, "a.yaml")
          .run.axes[0]
          .values;
  EXPECT_EQ(std::set(values.begin(), values.end()).size(), 512);
  for (std::size_t i = 0; i < 512; ++i)
    EXPECT_NEAR(values[i] - 2, 1e-9 * (i / 511.0 - 0.5), 2.3e-16);
}

TEST(Config, ALogAxisPassesThroughRoundNumbers) {
  EXPECT_EQ(
      parse_config("sweep: {m2: {from: 0.01, to: 100, count: 5, scale: log}}" + rest, "a.yaml")
          .run.axes[0]
          .values,
      (std::vector{0.01, 0.1, 1.0, 10.0, 100.0}));
}

TEST(Config, OverridesSetAndRemoveKeys) {
  EXPECT_EQ(
      resolved("start: {theta1: 1}" + rest,
               {"start=null", "measure.flip.arm=2", "pendulum={m2: 3}"}),
      resolved(
          "pendulum: {m2: 3}\nintegrator: {dt: 0.01}\nmeasure: {flip: {arm: 2, duration: 1}}"));
  EXPECT_THAT(refusal(rest, {"duration=-1"}),
              HasSubstr("--set \"duration=-1\": duration must be above 0"));
}

TEST(Config, TheResolvedTextReadsBackAsItself) {
  const std::string once = resolved(
      "start: {theta1: 400 deg}\nsweep: {theta2: {width: 1e-7, count: 3}, m2: [1e-5, 2]}\n"
      "cases: {\"a: #\\\"b\": {l1: 2, integrator: {dt: 1e-5}}, \"null\": }" +
      rest);
  EXPECT_EQ(resolved(once), once);
  EXPECT_THAT(once, HasSubstr("dt: 1.0e-05"));
}

}  // namespace
}  // namespace dpchaos::detail
