#include "sweep/plan.hpp"

#include "model/observables.hpp"

namespace dpchaos::detail {
namespace {

/// Negating a whole state negates its orbit. That helps if it maps the sweep onto itself.
std::vector<bool> reversed_axes(const Run& run) {
  for (const Quantity& each : quantities) {
    if (each.group != Group::start) continue;
    const Axis* axis = run.axis(each.key);
    if (!(axis != nullptr ? axis->is_antisymmetric() : run.is_always_zero(each.key))) return {};
  }
  std::vector<bool> reversed(run.cases.empty() ? 0 : 1, false);
  for (std::size_t i = run.axes.size(); i-- > 0;) {
    reversed.push_back(quantity(run.axes[i].key).group == Group::start &&
                       run.axes[i].values.size() > 1);
  }
  return std::ranges::count(reversed, true) > 0 ? reversed : std::vector<bool>();
}

/// A tile holds up to about a second of work and 4 MB.
std::size_t starts_per_tile(const Run& run, const Layout& layout) {
  double steps = 1;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    double sum = 0;
    for (const Request& request : run.requests) {
      const double runs = !run.verify || !request.measure->is_verifiable ? 1
                          : run.verify->refine                           ? 10
                                                                         : 2.5;
      sum += runs * request.measure->cost * run.integrator_of(i).work(request.duration);
    }
    steps = larger(steps, sum);
  }
  const auto by_work = static_cast<std::size_t>(std::clamp(2e8 / steps, 32.0, 8192.0));
  return std::clamp<std::size_t>((1U << 19U) / layout.values_per_start(), 1, by_work);
}

}  // namespace

Plan::Plan(Run run, const PlanOptions& options) : run_(std::move(run)), layout_(run_) {
  if (!options.variables.empty()) layout_.keep_only(options.variables);
  if (options.use_symmetry && layout_.symmetric && run_.forces().is_odd && !run_.ensemble)
    reversed_ = reversed_axes(run_);
  for (std::size_t i = 0; i < run_.case_count(); ++i) centers_.push_back(run_.center(i));
  Index shape = layout_.start_shape();
  if (!reversed_.empty()) {
    std::size_t& halved =
        shape[std::find(reversed_.begin(), reversed_.end(), true) - reversed_.begin()];
    halved = (halved + 1) / 2;
  }
  computed_ = Box::whole(shape);
  if (!run_.cases.empty()) shape[0] = 1;
  tiling_ = Tiling(Box::whole(shape), starts_per_tile(run_, layout_));
}

PlanOptions Plan::options() const {
  PlanOptions options{!reversed_.empty()};
  for (const Variable& variable : layout_.variables) options.variables.push_back(variable.name);
  return options;
}

Box Plan::box(std::size_t tile) const {
  Box box = tiling_[tile % tiling_.size()];
  if (!run_.cases.empty()) box.offset[0] = tile / tiling_.size();
  return box;
}

std::unique_ptr<Tile> Plan::make_tile(std::size_t number, Box box) const {
  auto made = std::make_unique<Tile>();
  const std::size_t rows = box.size();
  made->number = number;
  made->box = std::move(box);
  for (const Variable& variable : layout_.variables) {
    const std::size_t width = layout_.width(variable);
    const double blank = variable.origin == of_integration ? 0.0 : not_a_number;
    made->table.columns.push_back({width, std::vector<double>(rows * width, blank)});
  }
  made->table.health = layout_.health;
  made->table.pending = rows * run_.requests.size();
  return made;
}

KernelSpec Plan::kernel_spec(std::size_t request, const Integrator& integrator) const {
  return {run_.requests[request], layout_.outputs[request], integrator, run_.forces()};
}

Job Plan::job(Tile& tile, std::size_t row) const {
  const Setup& center = centers_[case_of(tile)];
  Job job{.setup = center, .center = &center, .row = {&tile.table, row}};
  std::size_t d = tile.box.count.size();
  const auto next_index = [&] {
    --d;
    const std::size_t index = tile.box.offset[d] + row % tile.box.count[d];
    row /= tile.box.count[d];
    return index;
  };
  const std::size_t member = run_.ensemble ? next_index() : 0;
  if (run_.listed > 0) job.setup.start = run_.starts[next_index()];
  for (const Axis& axis : run_.axes) job.setup[axis.key] = axis.values[next_index()];
  if (run_.ensemble) run_.ensemble.draw(job.setup, member);

  for (const auto& [key, output] : layout_.drawn) job.row.set(output, job.setup[key]);
  if (layout_.start_energy)
    job.row.set(layout_.start_energy, energy_of(job.setup.pendulum, job.setup.start));
  return job;
}

std::unique_ptr<Tile> Plan::mirror(const Tile& tile) const {
  if (reversed_.empty()) return nullptr;
  std::unique_ptr<Tile> image = make_tile(tile.number, tile.box);
  const Index shape = layout_.start_shape();
  const Index& count = tile.box.count;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    if (reversed_[d]) image->box.offset[d] = shape[d] - tile.box.offset[d] - count[d];
  }
  for (std::size_t row = 0; row < tile.box.size(); ++row) {
    std::size_t source = 0;
    for (std::size_t d = shape.size(), stride = 1; d-- > 0; stride *= count[d]) {
      const std::size_t i = row / stride % count[d];
      source += (reversed_[d] ? count[d] - 1 - i : i) * stride;
    }
    for (std::size_t c = 0; c < layout_.variables.size(); ++c) {
      const auto& [width, values] = tile.table.columns[c];
      const double sign = layout_.variables[c].odd ? -1 : 1;
      for (std::size_t i = 0; i < width; ++i) {
        image->table.columns[c].values[row * width + i] =
            canonical(sign * values[source * width + i]);
      }
    }
  }
  return image;
}

}  // namespace dpchaos::detail
