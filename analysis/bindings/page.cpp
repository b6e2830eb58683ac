// What a browser's page must hold to open the window. apps/page/bindings.cpp reads it.
#include "bindings.hpp"
#include "store/bytes.hpp"
#include "viewer/file_session.hpp"

namespace dpchaos::detail {
namespace {

/// The thinned cells, row after row, of the variables that the window would read from the file.
std::map<std::string, std::vector<double>> stored_cells(viewer::Explorer& explorer,
                                                        const ResultFile& file) {
  std::map<std::string, std::map<std::size_t, std::vector<double>>> rows;
  explorer.show(file.run(), [&](const std::string& name, std::size_t y) {
    std::vector<double> row = viewer::stored_row(file, name, y);
    std::vector<double> thinned;
    for (std::size_t x = 0; x < row.size(); x += viewer::Explorer::stride_of(row.size()))
      thinned.push_back(row[x]);
    if (!row.empty()) rows[name][y] = thinned;
    return row;
  });
  std::map<std::string, std::vector<double>> cells;
  for (const auto& [name, by_place] : rows) {
    for (const auto& [y, row] : by_place)
      cells[name].insert(cells[name].end(), row.begin(), row.end());
  }
  return cells;
}

py::tuple page_subject(const Config& config, const std::optional<std::filesystem::path>& source) {
  Run run = config.run;
  viewer::Explorer explorer(run, run.center(0), 16);  // It refuses what no window can show.
  std::map<std::string, std::vector<double>> found;
  if (source && is_hdf5(*source)) {
    const Hdf5Lock lock;
    const ResultFile file(*source);
    run.angles = file.run().angles;
    if (file.is_as_computed() && resolved_yaml(file.run()) == resolved_yaml(run))
      found = stored_cells(explorer, file);
  }
  py::dict cells;
  for (const auto& [name, values] : found) cells[name.c_str()] = as_bytes(values);
  if (run.table) {  // The window shows only the first.
    run.table.rows = 1;
    run.table.values.resize(run.table.keys.size());
  }
  return py::make_tuple(resolved_yaml(run), run.angles, cells);
}

}  // namespace

void bind_page(py::module_& module) { module.def("page_subject", page_subject); }

}  // namespace dpchaos::detail
