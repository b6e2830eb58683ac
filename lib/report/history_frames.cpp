#include "report/history_frames.hpp"

#include <cstring>

#include "numeric/default_arithmetic.hpp"

namespace dpchaos::detail {
namespace {

/// Null without a variable.
const double* column_of(const Plan& plan, const Tile& tile,
                        const std::optional<Variable>& variable) {
  if (!variable) return nullptr;
  const std::vector<Variable>& all = plan.layout().variables;
  return tile.table.columns[std::ranges::find(all, variable->name, &Variable::name) - all.begin()]
      .values.data();
}

}  // namespace

HistoryFrames::HistoryFrames(Run run, Coloring coloring, std::size_t width, double last_time)
    : run_(std::move(run)),
      coloring_(std::move(coloring)),
      width_(width),
      cells_(static_cast<std::size_t>(run_.start_count())),
      continues_(
          run_.request("trajectory") != nullptr &&
          (run_.integrator_of(0).is_adaptive() || run_.strictest_check() == Verify::Mode::no)),
      last_time_(last_time) {
  for (const Color& color : coloring_.palette) palette_.push_back(color.srgb());
}

bool HistoryFrames::paint(std::vector<double> times, std::span<std::uint8_t> rgb,
                          EngineOptions options) {
  const DefaultArithmetic arithmetic;
  Request& request = run_.requests[0];
  request.every = 0;
  request.duration = times.back();
  request.times = std::move(times);
  const auto go_on = [&](Job& job, std::size_t place) {
    Cell& cell = cells_[place];
    if (!continues_) return;
    if (!cell.progress) cell.progress = std::make_unique<Progress>();
    if (cell.has_failed) {  // It is shown as failed from now on, and needs no more work.
      *cell.progress = {{.time = request.times[0]}};
      job.setup = {};
    }
    cell.progress->goal = last_time_ > 0 ? last_time_ : 1.5 * request.duration;
    job.progress = cell.progress.get();
  };
  if (tile_size_ == 0) tile_size_ = product(Plan(run_).tile_shape());
  const Plan plan(run_, {.tile_size = tile_size_, .adjust = go_on});
  options.on_computed = [&](Tile& tile, const std::atomic<bool>& /*stopped*/) {
    paint_tile(plan, tile, rgb);
  };
  return compute(plan, options, [](const Tile& /*tile*/) {}).complete;
}

HistoryFrames::Places HistoryFrames::places_of(const Plan& plan, const Box& box, std::size_t row) {
  std::size_t own = 0;
  std::size_t mirrored = 0;
  bool is_computed = true;
  for (std::size_t d = box.count.size(), stride = 1; d-- > 0; row /= box.count[d]) {
    const std::size_t size = plan.layout().start_axes[d].size();
    const std::size_t index = box.offset[d] + row % box.count[d];
    const std::size_t image =
        !plan.reversed().empty() && plan.reversed()[d] ? size - 1 - index : index;
    is_computed = is_computed && image < plan.computed().count[d];
    own += index * stride;
    mirrored += image * std::exchange(stride, stride * size);
  }
  return {own, is_computed ? std::nullopt : std::optional(mirrored)};
}

void HistoryFrames::keep_state(const Tile& tile, std::size_t row, const Places& places) {
  Cell& cell = cells_[places.own];
  cell.has_failed |= tile.table.columns[tile.table.health.failed.column].values[row] != 0;
  if (continues_) {
    cell.energy_error +=
        static_cast<float>(tile.table.columns[tile.table.health.energy_error.column].values[row]);
    cell.has_failed |= cell.energy_error > run_.integrator_of(0).max_energy_error;
  }
  if (places.mirrored) cells_[*places.mirrored].has_failed = cell.has_failed;
}

void HistoryFrames::paint_tile(const Plan& plan, const Tile& tile, std::span<std::uint8_t> rgb) {
  const std::vector<double>& times = run_.requests[0].times;
  const double* first = column_of(plan, tile, coloring_.variable);
  const double* second = column_of(plan, tile, coloring_.second);
  const double* until = column_of(plan, tile, coloring_.trusted);
  const std::size_t frames = times.size();
  const std::size_t stride = frame_bytes();
  const auto paint_cell = [&](std::size_t row, std::size_t place, double sign) {
    std::uint8_t* pixel = &rgb[3 * (cells_.size() - width_ - place + 2 * (place % width_))];
    const bool has_failed = cells_[place].has_failed;
    const Output present = plan.layout().on_section;
    const double reason = present && tile.table.columns[present.column].values[row] == 0
                              ? Fates::off_section
                              : static_cast<double>(has_failed ? coloring_.fates.failed : 0);
    for (std::size_t frame = 0; frame < frames; ++frame, pixel += stride) {
      const double a = has_failed ? not_a_number : sign * first[row * frames + frame];
      const double b = second != nullptr ? sign * second[row * frames + frame] : 0;
      const bool is_doubtful =
          until != nullptr && Fates::is_doubtful(*coloring_.trusted, until[row], times[frame]);
      std::memcpy(pixel, &palette_[coloring_.place_of(a, b, reason, is_doubtful)], 3);
    }
  };
  for (std::size_t row = 0, rows = tile.box.size(); row < rows; ++row) {
    const Places places = places_of(plan, tile.box, row);
    keep_state(tile, row, places);
    paint_cell(row, places.own, 1);
    if (places.mirrored) paint_cell(row, *places.mirrored, coloring_.variable.odd ? -1 : 1);
  }
}

}  // namespace dpchaos::detail
