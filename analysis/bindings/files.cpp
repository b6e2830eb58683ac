#include "bindings.hpp"
#include "report/slice.hpp"
#include "store/derived_file.hpp"
#include "store/result_file.hpp"

namespace dpchaos::detail {

void bind_files(py::module_& module) {
  module.def("leave_on_signals", leave_on_signals);
  module.def("with_ending", with_ending);
  module.def("write_derived_file",
             [](const std::filesystem::path& path, const py::function& write) {
               {
                 const Hdf5Lock lock;
                 refuse_replacing_result(path);
               }
               Replacement replacement(path);
               write(replacement.partial());
               replacement.commit(Existing::replace);
             });
  module.def("write_result",
             [](const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs,
                bool force, const py::function& write) {
               for (const std::filesystem::path& input : inputs) refuse_same_file(input, path);
               Replacement replacement(path);
               if (!force) refuse_existing(path);
               write(replacement.partial());
               replacement.commit(force ? Existing::replace : Existing::keep);
             });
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
