#include "report/colors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bindings.hpp"
#include "config/config.hpp"
#include "report/coloring.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

std::string hex_of(const Color& color) {
  return fmt::format("#{:02x}", fmt::join(color.srgb(), ""));
}

py::bytes bytes_of(const std::vector<Color>& colors) {
  std::string rgb;
  for (const Color& color : colors) {
    for (const std::uint8_t part : color.srgb()) rgb += static_cast<char>(part);
  }
  return rgb;
}

void bind_coloring(py::module_& module) {
  py::class_<ImageOptions>(module, "ImageOptions")
      .def(py::init([](const std::string& variable, const std::string& colors, const Names& range,
                       const Names& code_colors, bool mark_untrusted) {
        return ImageOptions{variable, colors, range, {}, 1, mark_untrusted, code_colors};
      }));
  py::class_<Coloring>(module, "Coloring")
      .def(py::init([](const Config& config, const ImageOptions& options) {
        return Coloring(config.run, Layout(config.run).all_variables(), options);
      }))
      .def("kind",
           [](const Coloring& each) {
             return std::array{"scale", "bands", "codes",
                               "angles"}[static_cast<std::size_t>(each.kind)];
           })
      .def("variable", [](const Coloring& each) { return each.variable.name; })
      .def("palette", [](const Coloring& each) { return bytes_of(each.palette); })
      .def_property_readonly("meanings", [](const Coloring& each) { return each.fates.meanings; })
      .def("range", &Coloring::range);
}

}  // namespace

void bind_colors(py::module_& module) {
  bind_coloring(module);
  module.def("code_color", [](const std::string& meaning, std::size_t index) {
    return hex_of(code_color(meaning, index));
  });
  module.def("read_code_colors", [](const Names& choices, const Names& meanings) {
    std::map<std::string, std::string> all;
    for (const auto& [meaning, color] : read_code_colors(choices, meanings))
      all[meaning] = hex_of(color);
    return all;
  });
  module.def("is_own_color_map", is_own_color_map);
  module.def("color_map", [](const std::string& colors) { return bytes_of(color_map(colors)); });
  module.def("torus_colors", [] { return bytes_of(Torus::colors()); });
  module.def("band_range", [](const Config& config, const std::string& units) {
    return band_range(config.run, units);
  });
  module.def("color_range",
             [](const py::bytes& doubles, bool logarithmic, const std::string& units) {
               const Variable variable{.units = units, .logarithmic = logarithmic};
               Distribution all;
               add_shown(all, from_bytes<double>(doubles), variable);
               return color_range(all, variable);
             });
  module.def("fates_of", [](const std::string& name, const std::string& explained_by,
                            const std::string& missing, const Names& codes, const Names& reasons,
                            const py::bytes& rows) {
    const Fates fates(
        {.name = name, .codes = codes, .missing = missing, .explained_by = explained_by}, reasons);
    return std::pair(fates.meanings, each_row<3>(rows, [&](const std::array<double, 3>& cell) {
                       return static_cast<std::uint8_t>(fates.of(cell[0], cell[1], cell[2] != 0));
                     }));
  });
  module.def("percentile_rank", percentile_rank);
}

}  // namespace dpchaos::detail
