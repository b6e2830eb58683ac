#include "bindings.hpp"
#include "text/text_table.hpp"

namespace dpchaos::detail {
namespace {

struct OwnedTable {
  OwnedTable(std::string bytes, const std::filesystem::path& source, const py::function& is_known,
             std::size_t least)
      : text(std::move(bytes)),
        table(text, source,
              {[is_known](const std::string& name) { return py::bool_(is_known(as_text(name))); },
               least}) {}

  std::string text;
  TextTable table;
};

}  // namespace

void bind_tables(py::module_& module) {
  module.def("read_text_file", [](const std::filesystem::path& path, std::size_t most_bytes) {
    return py::bytes(read_text_file(path, most_bytes));
  });
  module.def("column_name", [](const std::string& heading) { return read_heading(heading).name; });
  py::class_<OwnedTable>(module, "TextTable")
      .def(py::init<std::string, std::filesystem::path, py::function, std::size_t>())
      .def("columns",
           [](const OwnedTable& owned) {
             py::list all;
             for (const TextColumn& each : owned.table.columns()) {
               const std::string_view base = find_unit(each.units).value_or(Unit{}).base;
               all.append(py::make_tuple(as_text(each.text), as_text(each.name),
                                         as_text(each.track), base));
             }
             return all;
           })
      .def("misfit", [](const OwnedTable& owned) { return owned.table.misfit(); })
      .def("read",
           [](OwnedTable& owned, const std::vector<std::pair<std::size_t, std::string>>& wanted,
              std::size_t most_rows) { return as_bytes(owned.table.read(wanted, most_rows)); });
}

}  // namespace dpchaos::detail
