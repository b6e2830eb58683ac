// The defaults of a run, and a run from the public RunConfig.
#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/rules.hpp"
#include "measures/registry.hpp"
#include "numeric/default_arithmetic.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

/// Of all starts, or 0 if a formula or a spread leaves no other bound.
double least_frequency(const Run& run) {
  const double least = ranges_of(run, Spread::included).least[Key::frequency];
  if (least > 0) return least;
  // The bounds of a formula are wide, and those of its single cells are not.
  double bound = ranges_of(run).most[Key::frequency];
  for (int i = 0; i < 40 && bound > 0; ++i) {
    const auto below = find_bad_cell(run, Spread::included, [&](const Ranges& ranges) {
      return ranges.least[Key::frequency] >= bound;
    });
    if (!below) return bound;
    bound = below->ranges.least[Key::frequency] / 2;
  }
  return 0;
}

/// A round time between samples that also shows each period of a drive.
double usual_sampling(const Run& run) {
  const double frequency = run.forces().is_driven() ? ranges_of(run).most[Key::frequency] : 0;
  for (const double every : {0.01, 0.005, 0.002, 0.001, 5e-4, 2e-4}) {
    if (8 * every * frequency <= 2 * pi || !std::isfinite(frequency)) return every;
  }
  return 1e-4;
}

Key key_named(const Field& field, const std::string& name, const Names& others = {}) {
  const Names names = settable_keys(others);
  return find_quantity(names[field.choose(name, names)])->key;
}

Offsets offsets_of(const Field& field, const RunConfig::Offsets& given) {
  Offsets offsets;
  for (const auto& [name, value] : given) offsets.push_back({key_named(field, name), value});
  return offsets;
}

template <class Wanted>
Wanted as(const Field& field, const RunConfig::Value& value, const std::string& kind) {
  if constexpr (std::is_same_v<Wanted, double>) {
    if (const int* whole = std::get_if<int>(&value)) return *whole;
  }
  if (!std::holds_alternative<Wanted>(value)) field.refuse("must be " + kind);
  return std::get<Wanted>(value);
}

OptionValue option_of(const Field& field, const Option& option, const RunConfig::Value& value,
                      const Run& run) {
  const auto chosen = [&](const std::string& word) {
    return option.choices[field.choose(word, option.choices)];
  };
  const OptionValue& usual = option.default_value;
  if (std::holds_alternative<Questions>(usual))
    return Questions{
        completed(Question{.text = as<std::string>(field, value, "a formula")}, field, run)};
  if (std::holds_alternative<bool>(usual)) return as<bool>(field, value, "true or false");
  if (std::holds_alternative<double>(usual)) return as<double>(field, value, "a number");
  if (std::holds_alternative<std::int64_t>(usual)) {
    const auto number = as<double>(field, value, "a whole number");
    if (!(abs(number) < 1e18) || number != std::floor(number))
      field.refuse("must be a whole number");
    return static_cast<std::int64_t>(number);
  }
  if (std::holds_alternative<Offsets>(usual))
    return offsets_of(field, as<RunConfig::Offsets>(field, value, "a map from keys to numbers"));
  if (std::holds_alternative<std::string>(usual))
    return chosen(std::holds_alternative<int>(value)
                      ? std::to_string(std::get<int>(value))
                      : as<std::string>(field, value, alternatives(option.choices)));
  const auto* word = std::get_if<std::string>(&value);
  Names words = word != nullptr ? Names{*word} : as<Names>(field, value, "a list of words");
  std::ranges::transform(words, words.begin(), chosen);
  return words;
}

Request request_of(const Field& section, const RunConfig::Measure& given, const Run& run) {
  Request request =
      default_request(measure_names()[section.choose(given.name, measure_names())], 0);
  if (!given.options.contains("where")) take_section(request, run);
  for (const auto& [typed, value] : given.options) {
    const Names keys = request.measure->keys();
    if (request.options.contains(questions_option) && std::ranges::count(keys, typed) == 0) {
      const Field field = section[given.name][typed];
      const auto asked = as<RunConfig::Question>(field, value, "a RunConfig::Question");
      std::get<Questions>(request.options[questions_option])
          .push_back(named_question(field, typed, asked.kind, asked.formula, run));
      continue;
    }
    const std::string& name = keys[section[given.name].choose(typed, keys)];
    const Field field = section[given.name][name];
    if (name == "times") {
      request.times = as<std::vector<double>>(field, value, "a list of times");
    } else if (name == "duration" || name == "every") {
      (name == "every" ? request.every : request.duration) = as<double>(field, value, "a number");
    } else {
      request.options[name] = option_of(
          field, *std::ranges::find(request.measure->options, name, &Option::name), value, run);
    }
  }
  return request;
}

/// What the reader of YAML sees from the keys that are there, and from the units after an angle.
void doubt_numbers(const Field& root, const Run& run) {
  const Ranges ranges = ranges_of(run);
  const bool is_rigid = run.base.pendulum.shape == Shape::rigid;
  for (const Quantity& each : quantities) {
    if (each.group == Group::rigid && !is_rigid && run.base[each.key] != 0)
      place_of(root, each.key).doubt("needs pendulum.shape: rigid");
    if (each.group != Group::own && each.is_angle() && ranges[each.key].size() > limits::bare_angle)
      place_of(root, each.key).warn("has angles above 6.3; they are radians, not degrees");
  }
  if (is_rigid && ranges[Key::com1].size() == 0 && ranges[Key::com2].size() == 0)
    root["pendulum"].doubt("needs com1, com2, inertia1 and inertia2 for shape: rigid");
}

}  // namespace

void take_section(Request& request, const Run& run) {
  if (!run.form.section || !request.options.contains("direction")) return;
  request.options["arm"] = std::to_string(run.form.section->arm + 1);
  request.options["at"] = run.form.section->at;
  request.options["direction"] =
      std::string(Section::directions[run.form.section->is_backward ? 1 : 0]);
}

void note_momenta(const Field& root, Run& run) {
  for (std::size_t arm = 0; arm < 2; ++arm) {
    const Key key = momentum_keys[arm];
    run.form.by_momentum[arm] = root["start"][std::string(quantity(key).name)] ||
                                run.axis(key) != nullptr || run.table.sets(key) ||
                                (run.form.section && run.form.section->arm != arm);
  }
}

Integrator completed(const OrbitOptions& options, const Forces& forces, const Field& section) {
  Integrator integrator{options.dt != 0 ? Method::rk4 : taylor_method_for(forces), options.dt};
  if (options.method != dpchaos::Method::automatic)
    integrator.method = static_cast<Method>(static_cast<int>(options.method) - 1);
  const auto take = [&](const char* key, double given, double& place, bool has_meaning) {
    if (given == 0) return;
    if (!has_meaning)
      section[key].refuse_key(fmt::format(
          "has no meaning for {}; remove it, or set the integrator as a whole", integrator.name()));
    place = given;
  };
  integrator.limbs = options.quad_double ? 4 : options.double_double ? 2 : 1;
  integrator.tolerance = integrator.precision().usual_tolerance;
  take("dt", options.dt, integrator.dt, !integrator.is_adaptive());
  take("tolerance", options.tolerance, integrator.tolerance, integrator.is_adaptive());
  take("max_steps", options.max_steps, integrator.max_steps, integrator.is_adaptive());
  take("max_energy_error", options.max_energy_error, integrator.max_energy_error, true);
  if (!integrator.is_adaptive() && options.dt == 0) section["dt"].refuse("is required");
  return integrator;
}

Request completed(Request request, double duration, const Run& run) {
  const Measure& measure = *request.measure;
  if (!request.takes_duration()) return request;
  if (request.duration == 0)
    request.duration = request.times.empty() ? duration : request.times.back();
  if (request.duration == 0 && measure.needed_duration != nullptr)
    request.duration = measure.needed_duration(request, least_frequency(run));
  if (!request.has_history() && measure.history == History::always)
    request.every = usual_sampling(run);
  return request;
}

Run make_run(const RunConfig& config, Remarks* remarks) {
  const DefaultArithmetic arithmetic;
  const Field root(remarks);
  const RunConfig::Ensemble& ensemble = config.ensemble;
  Run run{.base = {config.pendulum, config.start, config.drive, ensemble.energy.value_or(0)},
          .ensemble = {ensemble.count, ensemble.seed,
                       offsets_of(root["ensemble"]["spread"], ensemble.spread), ensemble.uniform,
                       ensemble.independent}};
  for (const auto& [key, values] : config.sweep)
    run.axes.push_back({.key = key_named(root["sweep"], key, {"energy"}), .values = values});
  if (const auto& section = config.section) {
    root["section"]["arm"].check_whole(section->arm, 1, 2);
    if (ensemble.energy) root["ensemble"]["energy"].refuse_key("cannot go with a section");
    run.form.section = {static_cast<std::size_t>(section->arm - 1), section->at, section->backward};
    run.base.shell = section->energy;
  } else if (ensemble.energy || run.axis(Key::energy) != nullptr) {
    run.ensemble.shell = Key::energy;
  }
  note_momenta(root, run);
  if (run.ensemble.shell || !ensemble.spread.empty())
    root["ensemble"]["count"].check_whole(static_cast<double>(ensemble.count), 1,
                                          limits::axis_values);
  if (!config.starts.empty()) run.table = StartTable::of(config.starts);
  check_starts(root, run);
  if (config.duration != 0) root["duration"].check(config.duration, "s", Sign::positive);
  for (const RunConfig::Measure& measure : config.measures)
    run.requests.push_back(
        completed(request_of(root["measure"], measure, run), config.duration, run));
  run.integrator = completed(config.integrator, run.forces(), root["integrator"]);
  if (config.verify != RunConfig::Verify::automatic) {
    run.verify = Verify::of(static_cast<Verify::Mode>(config.verify));
  } else if (!config.integrator.verify) {
    run.verify = Verify::of(Verify::Mode::no);
  }
  check_measuring(root, run);
  if (remarks == nullptr) return run;
  doubt_numbers(root, run);
  doubt_omissions(root, run);
  return run;
}

}  // namespace dpchaos::detail
