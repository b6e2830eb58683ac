#include "bindings.hpp"
#include "config/limits.hpp"
#include "dpchaos/errors.hpp"
#include "measures/divergence.hpp"
#include "numeric/default_arithmetic.hpp"
#include "report/trust.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {

py::str as_text(const std::string& bytes) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape"));
}

PYBIND11_MODULE(_engine, module) {
  module.attr("version") = build_info.version;
  static const py::handle input_error =
      py::exception<InputError>(module, "InputError", PyExc_ValueError).release();
  input_error.attr("__module__") = "dpchaos";
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      PyErr_SetObject(input_error.ptr(), as_text(error.what()).ptr());
    } catch (const py::builtin_exception&) {
      throw;
    } catch (const std::runtime_error& error) {
      PyErr_SetObject(PyExc_RuntimeError, as_text(error.what()).ptr());
    }
  });
  bind_config(module);
  bind_runs(module);
  bind_page(module);
  bind_files(module);
  bind_tables(module);
  bind_colors(module);
  bind_model(module);
  bind_films(module);
  module.attr("how_to_keep_typical_values") = how_to_keep_typical_values;
  module.attr("largest_bare_angle") = limits::bare_angle;
  module.attr("divergence_fit_range") = std::pair(Divergence::fit_floor, Divergence::fit_ceiling);
  module.attr("source_digest") = build_info.source;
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
