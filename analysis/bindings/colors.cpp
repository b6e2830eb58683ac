#include "report/colors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bindings.hpp"

namespace dpchaos::detail {

void bind_colors(py::module_& module) {
  module.def("code_color", [](const std::string& meaning, std::size_t index) {
    return fmt::format("#{:02x}", fmt::join(code_color(meaning, index).srgb(), ""));
  });
  module.def("color_range",
             [](const py::bytes& doubles, bool logarithmic, const std::string& units) {
               const std::string_view bytes = doubles;
               std::vector<double> values(bytes.size() / sizeof(double));
               bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(double));
               const Variable variable{.units = units, .logarithmic = logarithmic};
               Distribution all;
               add_shown(all, values, variable);
               return color_range(all, variable);
             });
  module.def("percentile_rank", percentile_rank);
}

}  // namespace dpchaos::detail
