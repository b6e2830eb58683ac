#pragma once

#include "sweep/layout.hpp"

namespace dpchaos::detail {

using BoxReader = std::function<std::vector<double>(const std::string& variable, const Box&)>;
using BoxWriter =
    std::function<void(const std::string& variable, const Box&, std::span<const double>)>;

/// Sums up the members of each cell, a few cells at a time. It reads them back from a whole result,
/// so that the sums do not depend on the order of the tiles.
inline void compute_statistics(const Layout& layout, const Statistics& statistics,
                               const BoxReader& read, const BoxWriter& write) {
  Index shape = layout.start_shape();
  const std::size_t members = shape.back();
  shape.pop_back();
  const Tiling pieces(Box::whole(shape), (1U << 16U) / members);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const Box cells = pieces[piece];
    Box all = cells;
    all.append(0, members);
    std::vector<std::vector<double>> inputs;
    inputs.reserve(statistics.inputs.size());
    for (const std::string& name : statistics.inputs) inputs.push_back(read(name, all));
    const std::vector<double> present =
        layout.on_section ? read(on_section_name, all) : std::vector(all.size(), 1.0);
    std::vector<std::vector<double>> columns(statistics.variables.size());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      Statistics::Members values;
      for (std::vector<double>& input : inputs) {
        std::size_t kept = 0;
        for (std::size_t i = cell * members; i < (cell + 1) * members; ++i) {
          if (present[i] != 0) input[cell * members + kept++] = input[i];
        }
        values.emplace_back(&input[cell * members], kept);
      }
      const std::vector<double> found = values[0].empty()
                                            ? std::vector(columns.size(), not_a_number)
                                            : statistics.compute(values);
      for (std::size_t i = 0; i < found.size(); ++i) columns[i].push_back(canonical(found[i]));
    }
    for (std::size_t i = 0; i < columns.size(); ++i)
      write(statistics.variables[i].name, cells, columns[i]);
  }
}

}  // namespace dpchaos::detail
