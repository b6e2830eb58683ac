#include <fmt/format.h>

#include "config/config_sections.hpp"
#include "config/limits.hpp"

namespace dpchaos::detail {
namespace {

Integrator read_integrator(const Field& section, const Forces& forces) {
  section.allow_keys({"method", "dt", "tolerance", "precision", "max_steps", "max_energy_error"});
  Integrator integrator{.method = taylor_method_for(forces)};
  if (section["method"]) {
    integrator.method =
        static_cast<Method>(section["method"].choice({method_names.begin(), method_names.end()}));
    if (integrator.is_cartesian() && taylor_method_for(forces) != integrator.method)
      section["method"].refuse(
          "taylor-cartesian has no friction and no torques; use taylor, or leave the method out");
  } else if (section["dt"]) {
    integrator.method = Method::rk4;
  }
  for (const std::string& key :
       integrator.is_adaptive() ? Names{"dt"} : Names{"tolerance", "max_steps"}) {
    if (!section[key]) continue;
    section[key].refuse_key(fmt::format(
        "has no meaning for {}; remove it, or set the integrator as a whole", integrator.name()));
  }
  if (!integrator.is_adaptive()) integrator.dt = section["dt"].number("s", Sign::positive);
  if (const Field precision = section["precision"]) {
    integrator.double_double =
        precision.choice({precision_names.begin(), precision_names.end()}) == 1;
    if (integrator.double_double && !integrator.is_adaptive())
      precision.refuse("double-double needs a Taylor method");
    if (integrator.double_double) integrator.tolerance = Integrator::double_double_tolerance;
  }
  if (const Field tolerance = section["tolerance"]) {
    integrator.tolerance = tolerance.number("", Sign::any);
    const double least = integrator.double_double ? 1e-32 : 1e-16;
    if (integrator.tolerance < least || integrator.tolerance > 1e-4) {
      tolerance.refuse(fmt::format("must be from {} to 1e-4, got {}", least, integrator.tolerance));
    }
  }
  if (const Field most = section["max_steps"]) {
    integrator.max_steps = static_cast<double>(most.whole_number(1, limits::steps));
  }
  if (const Field limit = section["max_energy_error"]) {
    integrator.max_energy_error = limit.number("", Sign::positive);
  }
  return integrator;
}

}  // namespace

void read_integrators(const Field& root, Run& run) {
  std::vector<std::size_t> sharing;
  const std::vector<Field> cases = root["cases"].children();
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    if (i < cases.size() && cases[i]["integrator"]) {
      run.cases[i].integrator = read_integrator(cases[i]["integrator"], run.forces({i}));
    } else {
      sharing.push_back(i);
    }
  }
  run.integrator = read_integrator(root["integrator"], run.forces(sharing));
}

}  // namespace dpchaos::detail
