#include "bindings.hpp"
#include "report/slice.hpp"
#include "store/output_file.hpp"
#include "store/result_file.hpp"

namespace dpchaos::detail {
namespace {

void bind_destination(py::module_& module) {
  py::enum_<Content>(module, "Content")
      .value("result", Content::result)
      .value("config", Content::config)
      .value("figure", Content::figure)
      .value("film", Content::film)
      .value("page", Content::page);
  py::class_<Destination>(module, "Destination")
      .def(py::init(
          [](const std::filesystem::path& path, Content content, const Paths& inputs, bool force) {
            Destination destination{path, content, inputs, force};
            destination.check();
            return destination;
          }))
      .def_readonly("path", &Destination::path)
      .def("ending", &Destination::ending)
      .def("publish", [](const Destination& destination, const py::function& write) {
        Replacement file(destination);
        try {
          write(file.partial());
        } catch (const py::error_already_set& error) {
          if (!error.matches(PyExc_OSError) || error.value().attr("errno").is_none()) throw;
          errno = error.value().attr("errno").cast<int>();
          file.fail();
        }
        file.commit();
      });
}

void bind_output_file(py::module_& module) {
  py::class_<OutputFile>(module, "OutputFile")
      .def("add_axis",
           [](OutputFile& file, const std::string& name, std::vector<double> values, Names labels,
              bool is_whole, const Attributes& attributes) {
             const Hdf5Lock lock;
             file.add_axis({name, "", "", std::move(values), std::move(labels), false, is_whole},
                           attributes);
           })
      .def("add_variable",
           [](OutputFile& file, const std::string& name, const std::string& type, const Names& axes,
              const Index& chunk, const Attributes& attributes) {
             const Hdf5Lock lock;
             file.add_variable(name,
                               type == "int8"    ? ValueType::int8
                               : type == "int64" ? ValueType::int64
                                                 : ValueType::float64,
                               axes, chunk, attributes);
           })
      .def("write", [](OutputFile& file, const std::string& name, const Index& offset,
                       const py::buffer& doubles) {
        const py::buffer_info buffer = doubles.request();
        const Box box{offset, {buffer.shape.begin(), buffer.shape.end()}};
        const Hdf5Lock lock;
        file.with_values(name, [&](const H5::DataSet& dataset) {
          hdf5::write(dataset, box, {static_cast<const double*>(buffer.ptr), box.size()});
        });
      });
  module.def("write_study", [](const Destination& destination, const py::function& fill) {
    const auto close = [](OutputFile* file) {
      const Hdf5Lock lock;
      delete file;
    };
    const std::unique_ptr<OutputFile, decltype(close)> file(
        (Hdf5Lock(), new OutputFile(destination)), close);
    const auto root =
        fill(py::cast(file.get(), py::return_value_policy::reference)).cast<Attributes>();
    const Hdf5Lock lock;
    file->finish(root);
  });
}

}  // namespace

void bind_files(py::module_& module) {
  bind_destination(module);
  bind_output_file(module);
  module.def("leave_on_signals", leave_on_signals);
  module.def("with_ending", with_ending);
  module.def("check_result", [](const std::filesystem::path& path) {
    const Hdf5Lock lock;
    const ResultFile file(path);
  });
  module.def("find_cuts", [](const std::filesystem::path& path, const Names& cuts) {
    const Hdf5Lock lock;
    const ResultFile file(path);
    return points_by_axis(file.axes(), cuts, path.string());
  });
}

}  // namespace dpchaos::detail
