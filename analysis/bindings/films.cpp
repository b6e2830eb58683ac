#include <fmt/format.h>

#include "api/run_in_memory.hpp"
#include "bindings.hpp"
#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "measures/registry.hpp"
#include "report/history_frames.hpp"
#include "report/image.hpp"
#include "store/result_file.hpp"

namespace dpchaos::detail {
namespace {

/// With one point left of an axis of cases or of the sweep.
Config cut_config(Config config, const std::string& name, std::size_t point) {
  Run& run = config.run;
  const std::vector<Dimension> axes = Layout(run).start_axes;
  const auto d =
      static_cast<std::size_t>(std::ranges::find(axes, name, &Dimension::name) - axes.begin());
  const std::size_t first_swept = run.cases.empty() ? 0 : 1;
  if (d < first_swept) {
    run.cases = {Case(run.cases.at(point))};
    return config;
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
  return config;
}

py::dict points_of(const Config& config) {
  py::dict all;
  for (const Dimension& axis : Layout(config.run).start_axes) {
    all[axis.name.c_str()] =
        py::make_tuple(axis.labels.empty() ? py::cast(axis.values) : py::cast(axis.labels),
                       as_dict(attributes_of(axis)));
  }
  return all;
}

Config with_trajectory(Config config, const Names& variables) {
  Run& run = config.run;
  const Request* own = run.request("trajectory");
  Request request =
      default_request("trajectory", (own != nullptr ? *own : run.requests[0]).duration);
  request.times = {0, request.duration};
  request.options.at("variables") = variables;
  try {
    request.measure->check(request, run.base);
  } catch (const ConfigProblem& problem) {
    throw InputError(std::string("the film ") + problem.what());
  }
  run.requests = {request};
  return config;
}

Config sampled_at(Config config, const std::vector<double>& times) {
  Request& request = config.run.requests.at(0);
  request.every = 0;
  request.times = times;
  request.duration = times.back();
  return config;
}

Config in_double_double(Config config) {
  Run& run = config.run;
  run.integrator = run.integrator_of(0).refined();
  for (Case& each : run.cases) each.integrator.reset();
  return config;
}

py::bytes bytes_of_values(const std::vector<double>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)};
}

py::tuple painted(const StoredResult& result, const ImageOptions& options) {
  const Picture picture(result, options);
  std::vector<std::uint8_t> rgb(3 * picture.width() * picture.height());
  picture.fill(0, rgb);
  const Variable& variable = picture.coloring().variable;
  const auto values_of = [&](const std::string& name) {
    return bytes_of_values(result.find(name) != nullptr ? picture.values_of(name)
                                                        : std::vector<double>());
  };
  return py::make_tuple(picture.height(),
                        py::bytes(reinterpret_cast<const char*>(rgb.data()), rgb.size()),
                        values_of(variable.name), values_of(variable.trusted_by),
                        values_of(variable.is_pooled ? "" : "failed"));
}

}  // namespace

void bind_films(py::module_& module) {
  module.def("cut_config", cut_config);
  module.def("uses_center", [](const Config& config) { return config.run.uses_center(); });
  module.def("typed_angles", [](const Config& config) { return config.run.angles; });
  module.def("cuts_of", [](const Config& config, const Names& cuts) {
    return points_by_axis(Layout(config.run).start_axes, cuts, "the config");
  });
  module.def("points_of", points_of);
  module.def("with_trajectory", with_trajectory);
  module.def("sampled_at", sampled_at);
  module.def("in_double_double", in_double_double);
  module.def("thinned", [](const Config& config, double starts) {
    return Config{thinned(config.run, starts)};
  });
  module.def("can_be_verified",
             [](const Config& config) { return config.run.requests.at(0).measure->is_verifiable; });
  module.def("trajectory_variables",
             [] { return default_request("trajectory", 1).measure->options.at(0).choices; });
  module.def("paint_run", [](const Config& config, const ImageOptions& options, std::size_t threads,
                             const py::function& on_progress) {
    std::shared_ptr<MemoryResult> result;
    {
      const py::gil_scoped_release release;
      result = run_in_memory(config.run, engine_options(threads, on_progress));
    }
    return painted(*result, options);
  });
  module.def("paint_file", [](const std::filesystem::path& path, const ImageOptions& options) {
    const Hdf5Lock lock;
    const ResultFile file(path);
    const py::gil_scoped_acquire acquire;
    return painted(file, options);
  });
  py::class_<HistoryFrames>(module, "HistoryFrames")
      .def(py::init([](const Config& config, const Coloring& coloring, std::size_t width) {
        return HistoryFrames(config.run, coloring, width);
      }))
      .def("failures", &HistoryFrames::failures)
      .def("paint",
           [](HistoryFrames& frames, const std::vector<double>& times, const py::buffer& into,
              std::size_t threads, const py::function& on_progress) {
             const py::buffer_info buffer = into.request(true);
             const std::span rgb(static_cast<std::uint8_t*>(buffer.ptr),
                                 static_cast<std::size_t>(buffer.size));
             if (rgb.size() < times.size() * frames.frame_bytes())
               throw std::length_error("the frames do not fit");
             const py::gil_scoped_release release;
             frames.paint(times, rgb, engine_options(threads, on_progress));
           });
}

}  // namespace dpchaos::detail
