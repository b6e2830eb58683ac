#include <fmt/format.h>

#include "config/config_sections.hpp"
#include "measures/registry.hpp"

namespace dpchaos::detail {
namespace {

std::optional<Verify> read_section(const Field& section) {
  if (!section) return std::nullopt;
  Verify verify;
  if (section.is(YamlNode::Kind::map)) {
    section.allow_keys({"refine", "within"});
    if (section["refine"]) verify.refine = section["refine"].flag();
    if (section["within"]) verify.within = section["within"].number("s", Sign::positive);
    return verify;
  }
  verify.refine = lower_case(section.text()) == "refine";
  if (verify.refine || section.flag("true, false or refine")) return verify;
  return std::nullopt;
}

Names measures_with(bool Measure::*property) {
  Names names;
  for (const Measure& measure : measures()) {
    if (measure.*property) names.push_back(measure.name);
  }
  return names;
}

}  // namespace

void read_verify(const Field& root, Run& run) {
  const auto is_verifiable = [](const Request& request) { return request.measure->is_verifiable; };
  run.verify = read_section(root["verify"]);
  if (run.verify && std::ranges::none_of(run.requests, is_verifiable))
    root["verify"].refuse_key("needs the measure " +
                              alternatives(measures_with(&Measure::is_verifiable)));

  const auto unable = std::ranges::find(run.requests, false, [](const Request& request) {
    return request.measure->has_double_double;
  });
  for (std::size_t i = 0; i < run.case_count() && unable != run.requests.end(); ++i) {
    if (!run.integrator_of(i).double_double) continue;
    (!run.cases.empty() && run.cases[i].integrator ? root["cases"][run.cases[i].name] : root)
        .at("integrator.precision")
        .refuse(fmt::format("double-double is for {}, not for {}",
                            alternatives(measures_with(&Measure::has_double_double), "and"),
                            unable->measure->name));
  }
}

}  // namespace dpchaos::detail
