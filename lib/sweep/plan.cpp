#include "sweep/plan.hpp"

#include "model/observables.hpp"
#include "sweep/symmetry.hpp"

namespace dpchaos::detail {
namespace {

/// A tile holds up to about a second of work and 4 MB.
std::size_t starts_per_tile(const Run& run, const Layout& layout) {
  double steps = 1;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    double sum = 0;
    for (const Request& request : run.requests) {
      const bool may_climb = request.measure->is_verifiable &&
                             run.verify.mode_for(run.integrator_of(i)) >= Verify::Mode::refine;
      const double runs = may_climb ? 4 : 1;
      const double guess = request.measure->is_open_ended ? 1000 : 1;
      const double seconds = request.duration > 0 ? request.duration : guess;
      sum += runs * request.measure->cost * run.integrator_of(i).work(seconds);
    }
    steps = larger(steps, sum);
  }
  const auto by_work = static_cast<std::size_t>(std::clamp(2e8 / steps, 32.0, 8192.0));
  return std::clamp<std::size_t>((1U << 19U) / layout.values_per_start(), 1, by_work);
}

/// A shape for which mirror images fall on the tiles' own grid, so that each can be stored as a
/// whole chunk. Along a reversed axis it must divide the length. Nothing if that makes the tiles
/// too small.
std::optional<Index> mirrorable_shape(const Index& shape, const Index& computed,
                                      const std::vector<bool>& reversed, std::size_t cells) {
  Index piece = computed;
  std::size_t room = cells;
  for (std::size_t d = shape.size(); d-- > 0; room /= piece[d]) {
    const std::size_t most = std::clamp<std::size_t>(room, 1, computed[d]);
    piece[d] = reversed[d] ? most : even_piece(computed[d], most);
    while (reversed[d] && shape[d] % piece[d] != 0) --piece[d];
    if (4 * piece[d] < most && computed[d] == shape[d] && shape[d] <= 4 * room) piece[d] = shape[d];
  }
  return 16 * product(piece) >= std::min(cells, product(computed)) ? std::optional(piece)
                                                                   : std::nullopt;
}

}  // namespace

Plan::Plan(Run run, const PlanOptions& options)
    : run_(std::move(run)), layout_(run_), adjust_(options.adjust) {
  if (!options.variables.empty()) layout_.keep_only(options.variables);
  if (options.use_symmetry && layout_.symmetric) reversed_ = reversed_axes(run_);
  for (std::size_t i = 0; i < run_.case_count(); ++i) {
    centers_.push_back(run_.center(i));
    ties_.push_back(in_order(run_.ties_of(i)));
  }
  forces_ = run_.forces();
  for (const Axis& axis : run_.axes) {
    if (axis.stays_in_center() && run_.uses_center()) kept_in_center_.push_back(axis.key);
  }
  const Index whole = layout_.start_shape();
  const std::size_t cells =
      options.tile_size > 0 ? options.tile_size : starts_per_tile(run_, layout_);
  Index shape = whole;  // Of what is computed of one case.
  if (!run_.cases.empty()) shape[0] = 1;
  std::optional<Index> piece;
  if (!reversed_.empty()) {
    const auto halved = static_cast<std::size_t>(
        std::find(reversed_.begin(), reversed_.end(), true) - reversed_.begin());
    shape[halved] = (shape[halved] + 1) / 2;
    piece = mirrorable_shape(whole, shape, reversed_, cells);
    // A tile in the middle is its own mirror image, and is computed whole.
    if (piece) shape[halved] = ((shape[halved] - 1) / (*piece)[halved] + 1) * (*piece)[halved];
  }
  tiling_ = Tiling(Box::whole(shape), piece.value_or(piece_of(shape, cells)));
  if (!run_.cases.empty()) shape[0] = whole[0];
  computed_ = Box::whole(shape);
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
  return {run_.requests[request], layout_.outputs[request], integrator, forces_, run_.verify};
}

Job Plan::job(Tile& tile, std::size_t row) const {
  const Setup& center = centers_[case_of(tile)];
  Job job{.setup = center, .center = &center, .row = {&tile.table, row}};
  std::size_t d = tile.box.count.size();
  std::size_t place = 0;
  std::size_t stride = 1;
  const auto next_index = [&] {
    --d;
    const std::size_t count = tile.box.count[d];
    const std::size_t index =
        tile.box.offset[d] +
        (row < count ? std::exchange(row, 0) : std::exchange(row, row / count) % count);
    place += index * std::exchange(stride, stride * layout_.start_axes[d].size());
    return index;
  };
  const std::size_t member = run_.ensemble ? next_index() : 0;
  if (run_.table) run_.table.apply(next_index(), job.setup);
  for (const Axis& axis : run_.axes) job.setup[axis.key] = axis.values[next_index()];
  place += case_of(tile) * stride;
  const Ties& ties = ties_[case_of(tile)];
  if (run_.ensemble) {
    run_.ensemble.draw(job.setup, member, place / run_.ensemble.count, ties);
  } else if (!ties.empty()) {
    apply_ties(ties, job.setup);
  }
  if (!kept_in_center_.empty()) {
    Setup own = center;
    for (const Key key : kept_in_center_) own[key] = job.setup[key];
    apply_ties(ties, own);
    job.center = (job.own_center = std::make_shared<const Setup>(own)).get();
  }

  job.is_off_section = run_.form.is_off_section(job.setup.start);
  if (layout_.on_section) job.row.set(layout_.on_section, job.is_off_section ? 0 : 1);
  if (adjust_) adjust_(job, place);

  for (const auto& [key, output] : layout_.drawn) job.row.set(output, job.setup[key]);
  if (layout_.start_energy)
    job.row.set(layout_.start_energy, energy_of(job.setup.pendulum, job.setup.start));
  return job;
}

std::unique_ptr<Tile> Plan::mirror(const Tile& tile) const {
  if (reversed_.empty()) return nullptr;
  const Index shape = layout_.start_shape();
  const Index& count = tile.box.count;
  Box box = tile.box;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    if (reversed_[d]) box.offset[d] = shape[d] - box.offset[d] - count[d];
  }
  if (box == tile.box) return nullptr;
  std::vector<std::size_t> sources{0};
  for (std::size_t d = 0; d < shape.size(); ++d) {
    std::vector<std::size_t> longer;
    longer.reserve(sources.size() * count[d]);
    for (const std::size_t outer : sources) {
      for (std::size_t i = 0; i < count[d]; ++i)
        longer.push_back(outer * count[d] + (reversed_[d] ? count[d] - 1 - i : i));
    }
    sources = std::move(longer);
  }
  std::unique_ptr<Tile> image = make_tile(tile.number, box);
  for (std::size_t c = 0; c < layout_.variables.size(); ++c) {
    const auto& [width, values] = tile.table.columns[c];
    const bool odd = layout_.variables[c].odd;
    double* next = image->table.columns[c].values.data();
    for (const std::size_t source : sources) {
      for (const double value : std::span(values).subspan(source * width, width))
        *next++ = odd ? canonical(-value) : value;
    }
  }
  return image;
}

}  // namespace dpchaos::detail
