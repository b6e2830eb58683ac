// The parts of the module dpchaos._engine. dpchaos/_engine.pyi describes it.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <mutex>

#include "config/config.hpp"
#include "numeric/fast_fma.hpp"
#include "store/attributes.hpp"

namespace dpchaos::detail {

namespace py = pybind11;

/// Lets other Python threads run, but keeps them out of HDF5.
struct Hdf5Lock {
  static inline std::mutex mutex;
  py::gil_scoped_release release;
  std::lock_guard<std::mutex> lock{mutex};
};

/// Arrays travel as their bytes, so that the module needs no NumPy.
template <class Value>
std::vector<Value> from_bytes(const py::bytes& given) {
  const std::string_view bytes = given;
  std::vector<Value> values(bytes.size() / sizeof(Value));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
  return values;
}

template <class Value>
py::bytes as_bytes(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// Turns each row of `In` doubles into what `function` gives.
template <std::size_t In, class Function>
py::bytes each_row(const py::bytes& rows, const Function& function) {
  const auto given = from_bytes<std::array<double, In>>(rows);
  std::vector<decltype(function({}))> found(given.size());
  // All that this calls is inlined into it, so it holds nothing but the loop.
  with_fast_fma([&] { std::transform(given.begin(), given.end(), found.begin(), function); });
  return as_bytes(found);
}

/// For text that may hold a file's name or its bytes, and so need not be UTF-8.
py::str as_text(const std::string& bytes);

/// With the types that reading them from a file gives.
py::dict as_dict(const Attributes& attributes);

/// The caller releases the GIL.
EngineOptions engine_options(std::size_t threads, const py::function& on_progress);

void bind_config(py::module_& module);
void bind_edits(py::class_<Config>& config);
void bind_page(py::module_& module);
void bind_runs(py::module_& module);
void bind_files(py::module_& module);
void bind_tables(py::module_& module);
void bind_colors(py::module_& module);
void bind_model(py::module_& module);
void bind_films(py::module_& module);

}  // namespace dpchaos::detail
