#include "api/run_in_memory.hpp"
#include "api/run_to_file.hpp"
#include "bindings.hpp"
#include "config/config.hpp"
#include "report/summary.hpp"
#include "store/result_file.hpp"

namespace dpchaos::detail {
namespace {

Names run_into_file(const Config& config, const std::filesystem::path& output, std::size_t threads,
                    bool force, const py::function& on_progress) {
  const auto on_note = [](const std::string& line) {
    const py::gil_scoped_acquire acquire;
    py::print(as_text(line), py::arg("file") = py::module_::import("sys").attr("stderr"));
  };
  const Hdf5Lock lock;
  run_to_file(config.run, {output, Content::result, config.files, force},
              engine_options(threads, on_progress), {.on_note = on_note});
  return failure_warnings(ResultFile(output));
}

/// Lends doubles to NumPy, and keeps their result alive.
struct Doubles {
  std::shared_ptr<const MemoryResult> owner;
  std::span<const double> values;
};

const char* type_name(bool is_coded, bool is_whole) {
  return is_coded ? "int8" : is_whole ? "int64" : "float64";
}

py::tuple run_into_memory(const Config& config, std::size_t threads,
                          const py::function& on_progress, bool sums_up) {
  std::shared_ptr<MemoryResult> result;
  {
    const py::gil_scoped_release release;
    result = run_in_memory(config.run, engine_options(threads, on_progress));
  }
  py::dict axes;
  for (const Dimension& axis : result->axes()) {
    const py::object values =
        axis.labels.empty() ? py::cast(Doubles{result, axis.values}) : py::cast(axis.labels);
    axes[axis.name.c_str()] =
        py::make_tuple(Names{axis.name}, values,
                       axis.labels.empty() ? type_name(false, axis.whole_numbers) : "str",
                       as_dict(attributes_of(axis)));
  }
  py::dict variables;
  for (const StoredVariable& variable : result->variables()) {
    Names names;
    for (const Dimension* axis : variable.axes) names.push_back(axis->name);
    variables[variable.name.c_str()] =
        py::make_tuple(names, Doubles{result, result->values(variable.name)},
                       type_name(variable.has_only_codes(), variable.has_only_integers()),
                       as_dict(attributes_of(variable)));
  }
  const py::dict about = as_dict(attributes_of(result->provenance(), result_format));
  if (sums_up) about["summary"] = as_text(summary(*result));
  return py::make_tuple(axes, variables, about, failure_warnings(*result));
}

}  // namespace

EngineOptions engine_options(std::size_t threads, const py::function& on_progress) {
  return {.threads = threads, .on_progress = [&on_progress](double done) {
            const py::gil_scoped_acquire acquire;
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            on_progress(done);
            return true;
          }};
}

py::dict as_dict(const Attributes& attributes) {
  py::dict all;
  for (const auto& [name, value] : attributes) {
    const auto* codes = std::get_if<std::vector<std::int8_t>>(&value);
    all[name.c_str()] = codes != nullptr
                            ? py::module_::import("numpy").attr("array")(*codes, "int8")
                            : py::cast(value);
  }
  return all;
}

void bind_runs(py::module_& module) {
  py::class_<Doubles>(module, "Doubles", py::buffer_protocol())
      .def_buffer([](const Doubles& doubles) {
        return py::buffer_info(const_cast<double*>(doubles.values.data()),
                               std::ssize(doubles.values), false);
      });
  module.def("run_to_file", run_into_file);
  module.def("is_own_result", [](const std::filesystem::path& path, const Config& config) {
    const Hdf5Lock lock;
    return is_own_result(path, config.run);
  });
  module.def("summary_of", [](const std::filesystem::path& path) {
    std::string text;
    {
      const Hdf5Lock lock;
      text = summary(ResultFile(path));
    }
    return as_text(text);
  });
  module.def("run_in_memory", run_into_memory);
}

}  // namespace dpchaos::detail
