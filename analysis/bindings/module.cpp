#include "bindings.hpp"
#include "dpchaos/errors.hpp"
#include "measures/divergence.hpp"
#include "numeric/default_arithmetic.hpp"

namespace dpchaos::detail {

PYBIND11_MODULE(_engine, module) {
  module.attr("version") = build_info.version;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError).attr("__module__") =
      "dpchaos";
  bind_config(module);
  bind_runs(module);
  bind_files(module);
  bind_colors(module);
  module.attr("divergence_fit_range") = std::pair(Divergence::fit_floor, Divergence::fit_ceiling);
  module.def("with_default_arithmetic", [](const py::function& work) {
    const DefaultArithmetic arithmetic;
    return work();
  });
}

}  // namespace dpchaos::detail
