#include "bindings.hpp"
#include "dpchaos/errors.hpp"
#include "measures/divergence.hpp"
#include "numeric/default_arithmetic.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {

PYBIND11_MODULE(_engine, module) {
  module.attr("version") = build_info.version;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError).attr("__module__") =
      "dpchaos";
  bind_config(module);
  bind_runs(module);
  bind_files(module);
  bind_colors(module);
  bind_model(module);
  bind_films(module);
  module.attr("divergence_fit_range") = std::pair(Divergence::fit_floor, Divergence::fit_ceiling);
  module.def("suggestion", suggestion);
  module.def("parse_number", [](const std::string& text, const std::string& units) {
    const TypedNumber number = parse_number(text, units);
    return std::pair(number.value, number.bare);
  });
  module.def("with_default_arithmetic", [](const py::function& work) {
    const DefaultArithmetic arithmetic;
    return work();
  });
}

}  // namespace dpchaos::detail
