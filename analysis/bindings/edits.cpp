// Making a run and changing one, without YAML. Each change gives a copy that has been checked.
#include "bindings.hpp"
#include "config/rules.hpp"
#include "measures/registry.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

using Options = std::map<std::string, RunConfig::Value>;

Config build(const std::string& shape, const std::map<std::string, double>& numbers,
             const std::map<std::string, Options>& measures, double duration,
             const py::bytes& starts, double tolerance, double max_steps, std::size_t members,
             std::optional<double> energy, bool verify) {
  Setup setup{
      {static_cast<Shape>(Field().choose(shape, {shape_names.begin(), shape_names.end()}))}};
  for (const auto& [name, value] : numbers) setup[find_quantity(name)->key] = value;
  RunConfig config{.pendulum = setup.pendulum,
                   .drive = setup.drive,
                   .start = setup.start,
                   .starts = from_bytes<State>(starts),
                   .ensemble = {.count = members, .energy = energy},
                   .integrator = {.tolerance = tolerance, .max_steps = max_steps, .verify = verify},
                   .duration = duration};
  for (const auto& [name, options] : measures) config.measures.push_back({name, options});
  return {make_run(config)};
}

/// With one point left of an axis of cases or of the sweep.
void cut(Run& run, const std::string& name, std::size_t point) {
  const std::vector<Dimension> axes = Layout(run).start_axes;
  const auto d =
      static_cast<std::size_t>(std::ranges::find(axes, name, &Dimension::name) - axes.begin());
  const std::size_t first_swept = run.cases.empty() ? 0 : 1;
  if (d < first_swept) {
    run.cases = {Case(run.cases.at(point))};
    return;
  }
  if (d >= first_swept + run.axes.size())
    throw InputError("a film needs a sweep, and cannot cut the axis " + name);
  Axis& axis = run.axes[run.axes.size() - 1 - (d - first_swept)];
  const bool stayed = axis.stays_in_center();
  axis.form = Axis::Form::list;
  axis.values = {axis.values.at(point)};
  if (axis.stays_in_center() != stayed && run.uses_center())
    throw InputError("a film cannot cut " + name +
                     ", because its center is what each start is compared with");
}

void with_trajectory(Run& run, const Names& variables) {
  const Request* own = run.request("trajectory");
  Request request =
      default_request("trajectory", (own != nullptr ? *own : run.requests[0]).duration);
  request.times = {0, request.duration};
  request.options.at("variables") = variables;
  run.requests = {request};
}

void with_exponent(Run& run, double transient, double duration) {
  run.requests = {default_request("lyapunov", duration)};
  run.requests[0].options.at("transient") = transient;
}

void with_duration(Run& run, double duration) { run.requests.at(0).duration = duration; }

void sampled_at(Run& run, const std::vector<double>& times) {
  Request& request = run.requests.at(0);
  request.every = 0;
  request.times = times;
  request.duration = times.back();
}

void by_taylor_method(Run& run) {
  run.integrator = {taylor_method_for(run.forces())};
  for (Case& each : run.cases) each.integrator.reset();
  run.verify = {};
}

/// Without the measures that give none of these variables, and without what a measure need not
/// give.
void only_for(Run& run, const Names& names) {
  const std::vector<Variable> all = Layout(run).variables;
  const auto wanted_of = [&](const Request& request) {
    Names wanted;
    for (const Variable& each : all) {
      if (each.origin == request.measure->name && std::ranges::count(names, each.name) > 0)
        wanted.push_back(each.name);
    }
    return wanted;
  };
  std::erase_if(run.requests, [&](const Request& request) { return wanted_of(request).empty(); });
  for (Request& request : run.requests) {
    for (const Option& option : request.measure->options) {
      if (option.name != "variables") continue;
      Names wanted = wanted_of(request);
      std::erase_if(wanted, [&](const std::string& name) {
        return std::ranges::count(option.choices, name) == 0;
      });
      request.options.at(option.name) = wanted;
    }
  }
}

void for_sobol_indices(Run& run) {
  Ensemble& ensemble = run.ensemble;
  ensemble.base_sample = ensemble.count;
  ensemble.count *= ensemble.spread.size() + 2;
}

void with_window(Run& run, const std::string& key, double center, double width, std::size_t count) {
  Axis& axis =
      *std::ranges::find(run.axes, key, [](const Axis& each) { return each.swept().name; });
  axis = {axis.key,
          Axis::Form::window,
          center,
          width,
          spaced_values(Axis::Form::window, center, width, count),
          axis.own_name,
          axis.own_units};
  if (!axis.own_name.empty()) run.base[axis.key] = center;
}

/// What is wanted keeps the config's own way of checking, if it has one.
void with_verify(Run& run, bool is_wanted) {
  using Mode = Verify::Mode;
  if (!is_wanted) run.verify.taylor = run.verify.rk4 = Mode::no;
  for (Mode* mode : {&run.verify.taylor, &run.verify.rk4}) {
    if (is_wanted && *mode == Mode::no) *mode = Mode::strict;
  }
}

void with_starts(Run& run, const py::bytes& starts) { run.set_starts(from_bytes<State>(starts)); }

template <class... Arguments>
auto checked(void (*change)(Run&, Arguments...)) {
  return [change](Config config, Arguments... arguments) {
    change(config.run, arguments...);
    if (config.run.strictest_check() == Verify::Mode::no)
      with_verify(config.run, false);  // Its measure may be gone.
    check_run(config.run);
    return config;
  };
}

}  // namespace

void bind_edits(py::class_<Config>& config) {
  using namespace py::literals;
  config
      .def_static("build", build, "shape"_a, "numbers"_a, "measures"_a, "duration"_a = 0,
                  "starts"_a = py::bytes(), "tolerance"_a = 0, "max_steps"_a = 0, "members"_a = 0,
                  "energy"_a = py::none(), "verify"_a = true)
      .def("cut", checked(cut))
      .def("with_trajectory", checked(with_trajectory))
      .def("with_exponent", checked(with_exponent))
      .def("with_duration", checked(with_duration))
      .def("sampled_at", checked(sampled_at))
      .def("by_taylor_method", checked(by_taylor_method))
      .def("only_for", checked(only_for))
      .def("for_sobol_indices", checked(for_sobol_indices))
      .def("with_window", checked(with_window))
      .def("with_verify", checked(with_verify))
      .def("with_starts", checked(with_starts))
      .def("thinned",
           [](const Config& whole, double starts) { return Config{thinned(whole.run, starts)}; });
}

}  // namespace dpchaos::detail
