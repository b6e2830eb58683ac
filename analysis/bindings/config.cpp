#include "config/config.hpp"

#include <cstring>

#include "api/load.hpp"
#include "bindings.hpp"
#include "measures/flip.hpp"
#include "model/momenta.hpp"
#include "model/upright.hpp"
#include "report/describe.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

using Numbers = std::vector<double>;
using Columns = std::map<std::string, Numbers>;

/// `rows` holds four doubles for each start.
Origin origin_of(const std::optional<py::bytes>& rows, bool has_lines) {
  return {.starts = rows ? std::optional(from_bytes<State>(*rows)) : std::nullopt,
          .has_lines = has_lines};
}

/// The case's setup, changed by one row of the columns. Formulas give the keys that have no column.
Setup setup_at(const Run& run, std::size_t case_index, const Columns& columns, std::size_t row) {
  Setup setup = run.center(case_index);
  Ties ties = run.ties_of(case_index);
  for (const Quantity& each : quantities) {
    const Axis* axis = run.axis(each.key);
    const auto column = columns.find(std::string(axis != nullptr ? axis->swept().name : each.name));
    if (column == columns.end() || (axis == nullptr && run.has_own_name(each.name))) continue;
    setup[each.key] = column->second.at(row);
    std::erase_if(ties, [&](const Tie& tie) { return tie.key == each.key; });
  }
  apply_ties(in_order(ties), setup);
  return setup;
}

Numbers for_each_row(const Config& config, std::size_t case_index, const Columns& columns,
                     const std::function<double(const Setup&)>& function) {
  Numbers found(columns.begin()->second.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    found[i] = function(setup_at(config.run, case_index, columns, i));
  return found;
}

Numbers flip_margins(const Config& config, std::size_t case_index, const Columns& columns) {
  const WatchedArms watched = watched_arms(*config.run.request("flip"));
  return for_each_row(config, case_index, columns,
                      [&](const Setup& setup) { return flip_margin(setup, watched); });
}

Numbers energies(const Config& config, std::size_t case_index, const Columns& columns) {
  return for_each_row(config, case_index, columns,
                      [](const Setup& setup) { return energy_of(setup.pendulum, setup.start); });
}

Numbers section_margins(const Config& config, std::size_t case_index, const Columns& columns) {
  return for_each_row(config, case_index, columns, [&](const Setup& setup) {
    return config.run.form.section.value().margin(setup);
  });
}

/// As the options of `poincare`. Empty if the starts are on none.
py::dict section_options(const Config& config) {
  using namespace py::literals;
  if (!config.run.form.section) return {};
  const auto& [arm, at, is_backward, energy] = *config.run.form.section;
  return py::dict("arm"_a = arm + 1, "at"_a = at,
                  "direction"_a = Section::directions[is_backward ? 1 : 0]);
}

/// For its margins alone.
Config on_section(Config config, std::size_t arm, double at, double energy) {
  config.run.form = {{arm == 2, arm == 1}, Section{arm - 1, at}};
  config.run.base.shell = energy;
  return config;
}

/// In J.
Numbers section_energies(const Config& config, std::size_t case_index, const Columns& columns) {
  return for_each_row(config, case_index, columns, [&](const Setup& setup) {
    return shell_energy(coefficients(setup.pendulum), config.run.energy_key().value(), setup.shell);
  });
}

/// NaN where the start is far from upright.
Numbers upright_margins(const Config& config, std::size_t case_index, const Columns& columns) {
  return for_each_row(config, case_index, columns, [](const Setup& setup) {
    return starts_upright(setup) ? upright_margin(setup) : not_a_number;
  });
}

Numbers distances(const Config& config, std::size_t case_index, const Columns& from,
                  const Columns& to) {
  const Setup first = setup_at(config.run, case_index, from, 0);
  Numbers found(from.begin()->second.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Setup a = setup_at(config.run, case_index, from, i);
    const Setup b = setup_at(config.run, case_index, to, i);
    found[i] = distance(state_of(a.start), state_of(b.start), time_scale(first));
  }
  return found;
}

py::dict numbers_of(const Config& config, std::size_t case_index, const Columns& columns) {
  const Setup setup = setup_at(config.run, case_index, columns, 0);
  py::dict numbers;
  for (const Quantity& each : quantities) {
    if (each.group != Group::own && !config.run.has_own_name(each.name))
      numbers[py::cast(each.name)] = setup[each.key];
  }
  return numbers;
}

py::dict measures_of(const Config& config) {
  py::dict all;
  for (const Request& request : config.run.requests) {
    py::dict options(py::arg("duration") = request.duration);
    for (const auto& [name, value] : request.options) options[name.c_str()] = option_text(value);
    all[request.measure->name.c_str()] = options;
  }
  return all;
}

py::dict axes_of(const Config& config) {
  py::dict all;
  for (const Axis& axis : config.run.axes) {
    const auto [least, most] = std::ranges::minmax(axis.values);
    all[py::cast(axis.swept().name)] = std::pair(least, most);
  }
  return all;
}

Names axes_of_states(const Config& config) {
  Names names;
  for (const Axis& axis : config.run.axes) {
    const auto follows_it = [&](const Quantity& each) {
      return !each.is_of_start() && each.group != Group::own &&
             config.run.follows(each.key, [&](Key key) { return key == axis.key; });
    };
    if (std::ranges::none_of(quantities, follows_it)) names.emplace_back(axis.swept().name);
  }
  return names;
}

Names listed_axes(const Config& config) {
  Names names;
  for (const Axis& axis : config.run.axes) {
    if (axis.form == Axis::Form::list) names.emplace_back(axis.swept().name);
  }
  return names;
}

Names table_keys(const Config& config) {
  Names names;
  for (const Key key : config.run.table.keys) names.emplace_back(quantity(key).name);
  return names;
}

Names on_request(const Config& config) {
  Names names;
  for (const Request& request : config.run.requests) {
    for (const Option& option : request.measure->options) {
      if (option.name == "variables")
        names.insert(names.end(), option.choices.begin(), option.choices.end());
    }
  }
  return names;
}

Names inputs_of(const Config& config) {
  Names names;
  for (const Offset& width : config.run.ensemble.spread)
    names.emplace_back(quantity(width.key).name);
  return names;
}

Names start_axes_of(const Config& config) {
  Names names;
  for (const Dimension& axis : Layout(config.run).start_axes) names.push_back(axis.name);
  return names;
}

std::map<std::string, std::string> keys_by_name(const Config& config) {
  const Layout layout(config.run);
  std::map<std::string, std::string> keys;
  for (const Dimension& axis : layout.start_axes) keys[axis.name] = axis.key;
  for (const Variable& variable : layout.variables) keys[variable.name] = variable.key;
  std::erase_if(keys, [](const auto& each) { return each.second.empty(); });
  return keys;
}

py::dict declarations_of(const Config& config) {
  py::dict all;
  for (const Variable& variable : Layout(config.run).all_variables())
    all[variable.name.c_str()] = as_dict(attributes_of(variable));
  return all;
}

}  // namespace

void bind_config(py::module_& module) {
  py::class_<Config> type(module, "Config");
  bind_edits(type);
  type.def_static("load",
                  [](const std::filesystem::path& path, const Names& overrides,
                     const std::optional<py::bytes>& starts) {
                    const Origin origin = origin_of(starts, true);
                    const Hdf5Lock lock;
                    return load_config_or_result(path, overrides, origin);
                  })
      .def_static("parse",
                  [](const std::string& text, const Names& overrides,
                     const std::optional<py::bytes>& starts) {
                    return parse_config(text, "config", overrides, origin_of(starts, false));
                  })
      .def_static("stored",
                  [](const std::string& text) {
                    return parse_config(text, "config", {}, {.stored = true});
                  })
      .def("warnings",
           [](const Config& config) {
             py::list all;
             for (const std::string& warning : config.warnings) all.append(as_text(warning));
             return all;
           })
      .def_readonly("files", &Config::files)
      .def("yaml", [](const Config& config) { return resolved_yaml(config.run); })
      .def("pendulum_text", [](const Config& config) { return pendulum_text(config.run); })
      .def("cases",
           [](const Config& config) {
             Names names;
             for (const Case& each : config.run.cases) names.push_back(each.name);
             return names;
           })
      .def("integrator",
           [](const Config& config, std::size_t case_index) {
             const Integrator integrator = config.run.integrator_of(case_index);
             return std::tuple(integrator.name(), integrator.dt, integrator.tolerance);
           })
      .def("is_sweep",
           [](const Config& config) {
             const Run& run = config.run;
             return !run.axes.empty() && run.cases.empty() && !run.ensemble && !run.table &&
                    run.ties_of(0).empty();
           })

      .def("shape",
           [](const Config& config) {
             return shape_names[static_cast<std::size_t>(config.run.base.pendulum.shape)];
           })
      .def("members", [](const Config& config) { return config.run.ensemble.count; })
      .def("axes", axes_of)
      .def("axes_of_states", axes_of_states)
      .def("listed_axes", listed_axes)
      .def("table_keys", table_keys)
      .def("on_request", on_request)
      .def("inputs", inputs_of)

      .def("bytes_in_memory",
           [](const Config& config) {
             return 8 * config.run.start_count() *
                    static_cast<double>(Layout(config.run).values_per_start());
           })
      .def("flat_keys", [](const Config& config) { return flat_keys(config.run); })
      .def("description", [](const Config& config) { return describe(config.run); })
      .def("start_axes", start_axes_of)
      .def("keys_by_name", keys_by_name)
      .def("withholds",
           [](const Config& each) { return each.run.strictest_check() == Verify::Mode::strict; })
      .def("measures", measures_of)
      .def("numbers", numbers_of)
      .def("energies", energies)
      .def("flip_margins", flip_margins)
      .def("section", section_options)
      .def("on_section", on_section)
      .def("section_margins", section_margins)
      .def("section_energies", section_energies)
      .def("section_text", [](const Config& config) { return section_text(config.run); })
      .def("upright_margins", upright_margins)
      .def("drive_text", [](const Config& config) { return drive_text(config.run); })
      .def("is_driven", [](const Config& config) { return config.run.forces().is_driven(); })
      .def("is_single", [](const Config& config) { return config.run.is_single(); })
      .def("is_shaken", [](const Config& config) { return config.run.forces().has_shake; })
      .def("distances", distances)
      .def("declarations", declarations_of);
}

}  // namespace dpchaos::detail
