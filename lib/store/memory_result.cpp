#include "store/memory_result.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "dpchaos/errors.hpp"
#include "sweep/statistics.hpp"

namespace dpchaos::detail {

MemoryResult::MemoryResult(const Plan& plan) : plan_(plan) {
  const Layout& layout = plan.layout();
  const double bytes =
      8 * plan.run().start_count() * static_cast<double>(layout.values_per_start());
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > memory) {
    throw InputError(fmt::format(
        "the result needs {}, and this machine has {} of memory; give it an output file",
        rough_size(bytes), rough_size(memory)));
  }
  run_ = plan.run();
  axes_ = layout.start_axes;
  start_rank_ = axes_.size();
  axes_.insert(axes_.end(), layout.own_axes.begin(), layout.own_axes.end());
  for (const Variable& each : layout.all_variables()) {
    StoredVariable& variable = variables_.emplace_back(StoredVariable{each});
    for (std::size_t d = 0; d < axes_.size(); ++d) {
      if (d + (each.is_pooled ? 1 : 0) < start_rank_ ||
          std::ranges::count(each.own_axes(), axes_[d].name) > 0)
        variable.axes.push_back(&axes_[d]);
    }
    values_[each.name].resize(product(variable.shape()));
  }
}

void MemoryResult::write(const Tile& tile) {
  write_tile(tile);
  if (const std::unique_ptr<Tile> mirror = plan_.mirror(tile)) write_tile(*mirror);
}

void MemoryResult::write_tile(const Tile& tile) {
  for (std::size_t i = 0; i < tile.table.columns.size(); ++i) {
    const Table::Column& column = tile.table.columns[i];
    Box box = tile.box;
    for (const std::size_t size : plan_.layout().own_shape(variables_[i])) box.append(0, size);
    write_box(variables_[i].name, box, column.values);
  }
}

void MemoryResult::write_box(const std::string& name, const Box& box,
                             std::span<const double> values) {
  copy_shared(box, values, Box::whole(variable(name).shape()), values_.at(name));
}

void MemoryResult::finish(Provenance provenance) {
  for (const Statistics& statistics : plan_.layout().statistics) {
    compute_statistics(
        plan_.layout(), statistics,
        [this](const std::string& name, const Box& box) { return read(variable(name), box); },
        std::bind_front(&MemoryResult::write_box, this));
  }
  provenance_ = std::move(provenance);
}

std::vector<double> MemoryResult::read(const StoredVariable& variable, const Box& box) const {
  std::vector<double> values(box.size());
  copy_shared(Box::whole(variable.shape()), values_.at(variable.name), box, values);
  return values;
}

}  // namespace dpchaos::detail
