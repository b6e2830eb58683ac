#include "config/declarations.hpp"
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
  if (std::holds_alternative<Questions>(option.default_value))
    return Questions{completed(Question{.text = field.text()}, field, run)};
  if (std::holds_alternative<Names>(option.default_value)) return field.choices(option.choices);
  return static_cast<std::int64_t>(field.whole_number(option.least_count(), limits::samples));
}

Request read_request(const Field& field, const Run& run) {
  if (std::ranges::count(measure_names(), field.key()) == 0)
    field.refuse_key("is an unknown measure; " + suggestion(field.key(), measure_names()));
  Request request = default_request(field.key(), 0);
  if (!field["where"]) take_section(request, run);
  if (request.options.contains(questions_option) && field.is(YamlNode::Kind::map)) {
    request.options[questions_option] = read_questions(field, request.measure->keys(), run);
  } else {
    field.allow_keys(request.measure->keys());
  }
  for (Option option : request.measure->options) {
    if (!option.in_units_of.empty() && field[option.in_units_of])
      option.units = request.option<Questions>(option.in_units_of)[0].units.text();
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
  section.allow_keys(config_keys()["integrator"].key_names());
  const Field method = section["method"];
  const Field precision = section["precision"];
  const Field tolerance = section["tolerance"];
  Names names;
  for (const Precision& each : precisions) names.emplace_back(each.name);
  const std::size_t limbs = precision ? precisions[precision.choice(names)].limbs : 1;
  const OrbitOptions options{
      static_cast<dpchaos::Method>(
          method ? 1 + method.choice({method_names.begin(), method_names.end()}) : 0),
      read_positive(section["dt"], "s"),
      // It may be smaller than any other number, and has limits of its own.
      tolerance && tolerance.number("", Sign::any) > 0 ? tolerance.number("", Sign::any)
                                                       : read_positive(tolerance, ""),
      limbs == 2, read_positive(section["max_steps"], ""),
      read_positive(section["max_energy_error"], ""), limbs == 4};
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

Verify read_verify(const Field& section) {
  using Mode = Verify::Mode;
  if (!section.is(YamlNode::Kind::map)) {
    const std::string word = lower_case(section.text());
    if (word == "auto") return {};
    return Verify::of(word == "strict"                                ? Mode::strict
                      : word == "refine"                              ? Mode::refine
                      : section.flag("strict, refine, true or false") ? Mode::yes
                                                                      : Mode::no);
  }
  section.allow_keys(config_keys()["verify"].key_names());
  const Field strict = section["strict"];
  const Field refine = section["refine"];
  Verify verify{.rk4 = Mode::yes};
  if (strict) verify = Verify::of(strict.flag() ? Mode::strict : Mode::refine);
  if (refine && verify.rk4 != Mode::strict)
    verify = Verify::of(refine.flag() ? Mode::refine : Mode::yes);
  if (refine && !refine.flag() && verify.rk4 == Mode::strict)
    refine.refuse("cannot be false beside strict, which refines too");
  if (section["within"]) verify.within = section["within"].number("s", Sign::positive);
  return verify;
}

}  // namespace

void read_measuring(const Field& root, Run& run) {
  const double duration = read_positive(root["duration"], "s");
  for (const Field& field : root["measure"].children())
    run.requests.push_back(completed(read_request(field, run), duration, run));
  read_integrators(root, run);
  if (root["verify"]) run.verify = read_verify(root["verify"]);
}

}  // namespace dpchaos::detail
