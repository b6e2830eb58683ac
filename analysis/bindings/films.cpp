#include <fmt/format.h>

#include "api/run_in_memory.hpp"
#include "bindings.hpp"
#include "config/config.hpp"
#include "measures/registry.hpp"
#include "report/history_frames.hpp"
#include "report/image.hpp"
#include "report/trust.hpp"
#include "store/result_file.hpp"

namespace dpchaos::detail {
namespace {

py::dict points_of(const Config& config) {
  py::dict all;
  for (const Dimension& axis : Layout(config.run).start_axes) {
    all[axis.name.c_str()] =
        py::make_tuple(axis.labels.empty() ? py::cast(axis.values) : py::cast(axis.labels),
                       as_dict(attributes_of(axis)));
  }
  return all;
}

py::tuple painted(const StoredResult& result, const ImageOptions& options) {
  const Picture picture(result, options);
  std::vector<std::uint8_t> rgb(3 * picture.width() * picture.height());
  picture.fill(0, rgb);
  const Variable& variable = picture.coloring().variable;
  const auto values_of = [&](const std::string& name) {
    return as_bytes(result.find(name) != nullptr ? picture.values_of(name) : std::vector<double>());
  };
  const StoredVariable* verdict = result.find(variable.trusted_by);
  const double least_trusted =
      verdict != nullptr && verdict->codes.empty() ? needed_time(result.run(), variable) : 1;
  return py::make_tuple(picture.height(), least_trusted, as_bytes(rgb), values_of(variable.name),
                        values_of(variable.trusted_by),
                        values_of(variable.is_pooled ? "" : "failed"));
}

}  // namespace

void bind_films(py::module_& module) {
  module.def("uses_center", [](const Config& config) { return config.run.uses_center(); });
  module.def("typed_angles", [](const Config& config) { return config.run.angles; });
  module.def("cuts_of", [](const Config& config, const Names& cuts) {
    return points_by_axis(Layout(config.run).start_axes, cuts, "the config");
  });
  module.def("points_of", points_of);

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
        return HistoryFrames(config.run, coloring, width, config.run.requests.at(0).duration);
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
