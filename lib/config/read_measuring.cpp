#include "config/limits.hpp"
#include "config/reading.hpp"
#include "measures/registry.hpp"

namespace dpchaos::detail {
namespace {

/// 0 for a key that is not there.
double read_positive(const Field& field, std::string_view units) {
  return field ? field.number(units, Sign::positive) : 0;
}

OptionValue read_option(const Field& field, const Option& option, const Run& run) {
  if (std::holds_alternative<bool>(option.default_value)) return field.flag();
  if (std::holds_alternative<double>(option.default_value))
    return field.number(option.units, option.sign);
  if (std::holds_alternative<std::string>(option.default_value))
    return option.choices[field.choice(option.choices)];
  if (std::holds_alternative<Offsets>(option.default_value))
    return read_offsets(field, run.base.pendulum.shape, Sign::any);
  if (std::holds_alternative<Names>(option.default_value)) return field.choices(option.choices);
  return static_cast<std::int64_t>(field.whole_number(1, limits::samples));
}

Request read_request(const Field& field, const Run& run) {
  if (std::ranges::count(measure_names(), field.key()) == 0)
    field.refuse_key("is an unknown measure; " + suggestion(field.key(), measure_names()));
  Request request = default_request(field.key(), 0);
  field.allow_keys(request.measure->keys());
  for (const Option& option : request.measure->options) {
    if (field[option.name])
      request.options[option.name] = read_option(field[option.name], option, run);
  }
  request.duration = read_positive(field["duration"], "s");
  request.every = read_positive(field["every"], "s");
  const Field times = field["times"];
  if (times && (!times.is(YamlNode::Kind::list) || times.children().empty()))
    times.refuse("must be a list of times, such as [0, 5, 10]");
  for (const Field& item : times.children()) request.times.push_back(item.number("s", Sign::any));
  return request;
}

Integrator read_integrator(const Field& section, const Forces& forces) {
  section.allow_keys({"method", "dt", "tolerance", "precision", "max_steps", "max_energy_error"});
  const Field method = section["method"];
  const Field precision = section["precision"];
  const OrbitOptions options{
      static_cast<dpchaos::Method>(
          method ? 1 + method.choice({method_names.begin(), method_names.end()}) : 0),
      read_positive(section["dt"], "s"),
      read_positive(section["tolerance"], ""),
      precision && precision.choice({precision_names.begin(), precision_names.end()}) == 1,
      read_positive(section["max_steps"], ""),
      read_positive(section["max_energy_error"], "")};
  return completed(options, forces, section);
}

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

std::optional<Verify> read_verify(const Field& section) {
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

}  // namespace

void read_measuring(const Field& root, Run& run) {
  const double duration = read_positive(root["duration"], "s");
  for (const Field& field : root["measure"].children())
    run.requests.push_back(completed(read_request(field, run), duration, run));
  read_integrators(root, run);
  run.verify = read_verify(root["verify"]);
}

}  // namespace dpchaos::detail
