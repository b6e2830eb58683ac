// The parts of the module dpchaos._engine. dpchaos/_engine.pyi describes it.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <mutex>

#include "store/attributes.hpp"

namespace dpchaos::detail {

namespace py = pybind11;

/// Lets other Python threads run, but keeps them out of HDF5.
struct Hdf5Lock {
  static inline std::mutex mutex;
  py::gil_scoped_release release;
  std::lock_guard<std::mutex> lock{mutex};
};

/// For text that may hold a file's name or its bytes, and so need not be UTF-8.
py::str as_text(const std::string& bytes);

/// With the types that reading them from a file gives.
py::dict as_dict(const Attributes& attributes);

/// The caller releases the GIL.
EngineOptions engine_options(std::size_t threads, const py::function& on_progress);

void bind_config(py::module_& module);
void bind_runs(py::module_& module);
void bind_files(py::module_& module);
void bind_tables(py::module_& module);
void bind_colors(py::module_& module);
void bind_model(py::module_& module);
void bind_films(py::module_& module);

}  // namespace dpchaos::detail
