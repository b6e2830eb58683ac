#include "viewer/explorer.hpp"

#include <fmt/format.h>

#include <utility>

#include "config/rules.hpp"
#include "dpchaos/errors.hpp"
#include "measures/registry.hpp"
#include "report/colors.hpp"

namespace dpchaos::viewer {

using namespace detail;

namespace {

/// Later flips need more digits, and so take longer than a map that is being explored should.
constexpr double usual_duration = 30;

Span span_of(const Axis& axis) {
  const bool log = axis.form == Axis::Form::log_range;
  const auto [least, most] = std::ranges::minmax(axis.values);
  const double low = log ? std::log(least) : least;
  const double high = log ? std::log(most) : most;
  const auto count = static_cast<double>(axis.values.size());
  return {axis.key,
          log,
          (low + high) / 2,
          (high - low) * count / (count - 1),
          {.key = axis.key, .own_name = axis.own_name, .own_units = axis.own_units}};
}

/// A run whose measures cannot be checked says nothing about that.
bool is_unchecked(const Run& run) {
  return run.verify.taylor == Verify::Mode::no &&
         std::ranges::any_of(run.requests,
                             [](const Request& each) { return each.measure->is_verifiable; });
}

bool has_map(const Run& run) {
  return run.axes.size() >= 2 && !run.ensemble && !run.table && run.axes[0].values.size() > 1 &&
         run.axes[1].values.size() > 1;
}

Layer empty_layer(std::vector<double> across, std::vector<double> up) {
  const std::size_t size = across.size() * up.size();
  return {{std::move(across), std::move(up)},
          std::vector<double>(size),
          std::vector<double>(size),
          std::vector<std::uint8_t>(size, Layer::pending),
          size};
}

/// Of the axis's points that are shown, in rising order.
Index chosen_points(const std::vector<double>& values) {
  Index order;
  for (std::size_t i = 0; i < values.size(); i += Explorer::stride_of(values.size()))
    order.push_back(i);
  std::ranges::sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

}  // namespace

Integrator followed_integrator(const Run& run, std::size_t case_index) {
  Integrator integrator = run.integrator_of(case_index);
  if (integrator.is_adaptive()) return on_rung(integrator, as_given);
  if (run.verify.rk4 != Verify::Mode::no) integrator.dt /= 2;
  return integrator;
}

bool is_allowed(const Run& run) {
  try {
    check_run(run);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

double Span::value_at(double fraction) const {
  const double value = center + width * (fraction - 0.5);
  return log ? std::exp(value) : value;
}

double Span::fraction_of(double value) const {
  return ((log ? std::log(value) : value) - center) / width + 0.5;
}

Axis Span::axis(std::size_t count) const {
  const double half_cell = 0.5 / static_cast<double>(count);
  Axis made = log ? Axis{key, Axis::Form::log_range, value_at(half_cell), value_at(1 - half_cell)}
                  : Axis{key, Axis::Form::window, center, width * (1 - 2 * half_cell)};
  made.own_name = named.own_name;
  made.own_units = named.own_units;
  made.values = spaced_values(made.form, made.first, made.second, count);
  return made;
}

std::size_t Layer::nearest(std::size_t side, const Span& view, double fraction) const {
  const std::vector<double>& all = points[side];
  const auto above = std::clamp<std::size_t>(
      std::ranges::lower_bound(all, view.value_at(fraction)) - all.begin(), 1, all.size() - 1);
  const double low = view.fraction_of(all[above - 1]);
  const double between = (fraction - low) / (view.fraction_of(all[above]) - low);
  return !(between > -0.6 && between < 1.6) ? outside : between < 0.5 ? above - 1 : above;
}

Explorer::Explorer(const Run& run, const Setup& setup, int pixels)
    : setup_(setup),
      integrator_(followed_integrator(run, 0)),
      verify_{.taylor = is_unchecked(run) ? Verify::Mode::no : Verify::Mode::strict,
              .within = run.verify.within},
      pixels_(std::min<std::size_t>(pixels, full_size)) {
  if (!std::ranges::all_of(run.requests, [](const Request& each) { return each.goes("forward"); }))
    throw InputError("the window only runs forward in time; remove the option time");
  if (has_map(run)) {
    spans_ = {span_of(run.axes[0]), span_of(run.axes[1])};
    form_ = run.form_of(0);
    ties_ = in_order(run.ties_of(0));
    std::erase_if(ties_, [&](const Tie& tie) {
      return !tie.solve && !run.follows(tie.key, [&](Key key) {
        return std::ranges::count(spans_, key, &Span::key) > 0;
      });
    });
    for (Axis axis : std::span(run.axes).subspan(2)) {
      const auto uses_it = [&](const Tie& tie) {
        return std::ranges::count(tie.inputs(), axis.key) > 0;
      };
      if (axis.own_name.empty() || std::ranges::none_of(ties_, uses_it)) continue;
      axis.form = Axis::Form::list;
      axis.values = {setup[axis.key]};
      other_own_axes_.push_back(axis);
    }
    for (Request request : run.requests) {
      if (request.measure->history == History::always) continue;
      request.every = 0;
      request.times.clear();
      if (request.measure->outputs(request, {.forces = run.forces(), .is_single = run.is_single()})
              ->variables[0]
              .axis.empty())
        requests_.push_back(request);
    }
  }
  home_ = spans_;
  for (const std::string name : {"flip", "lyapunov"}) {
    if (std::ranges::none_of(requests_,
                             [&](const Request& each) { return each.measure->name == name; })) {
      requests_.push_back(default_request(name, usual_duration));
    }
  }
  start_work(false);
}

void Explorer::show(const Run& stored, const RowReader& read) {
  if (!has_map(stored) || stored.request(request().measure->name) == nullptr) return;
  const std::array names{variable().name, variables_[reason_].name};
  if (read(names[0], 0).empty() || read(names[1], 0).empty()) return;
  const std::array order{chosen_points(stored.axes[0].values),
                         chosen_points(stored.axes[1].values)};
  std::array<std::vector<double>, 2> points;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::size_t i : order[side]) points[side].push_back(stored.axes[side].values[i]);
  }
  Layer layer = empty_layer(points[0], points[1]);
  layer.stored = true;
  std::size_t cell = 0;
  for (const std::size_t y : order[1]) {
    const std::array found{read(names[0], y), read(names[1], y)};
    for (const std::size_t x : order[0]) set_cell(layer, cell++, found[0][x], found[1][x]);
  }
  choose_range(layer);
  earlier_ = {std::move(layer)};
  current_.clear();
  stale_ = false;
}

void Explorer::set_pendulum(const Setup& setup, const Integrator& integrator) {
  const auto differs = [&](const Quantity& each) {
    return is_shared(each.key) && setup[each.key] != setup_[each.key];
  };
  if (std::ranges::none_of(quantities, differs) && integrator == integrator_) return;
  setup_ = setup;
  integrator_ = integrator;
  start_work(false);
}

void Explorer::set_pixels(int count) {
  const std::size_t side = std::min<std::size_t>(count, full_size);
  if (std::exchange(pixels_, side) == side) return;
  if (!current_.empty() || stale_) start_work(true);
}

void Explorer::zoom(Point around, double factor) {
  // Two doubles for each cell of a saved view are the limit, and a hundred times the first view.
  for (std::size_t side = 0; side < 2; ++side) {
    const Span& span = spans_[side];
    const double size =
        std::max(std::abs(span.center), span.log ? 4 : std::min(home_[side].width, 1.0));
    factor = std::min(std::max(factor, 0x1p-51 * full_size * size / span.width),
                      100 * home_[side].width / span.width);
  }
  std::array<Span, 2> next = spans_;
  for (std::size_t side = 0; side < 2; ++side) {
    next[side].center +=
        ((side == 0 ? around.x : around.y) - 0.5) * next[side].width * (1 - factor);
    next[side].width *= factor;
  }
  if (std::abs(factor - 1) > 1e-3) look_at(next);
}

void Explorer::pan(Point fractions) {
  std::array<Span, 2> next = spans_;
  next[0].center -= fractions.x * next[0].width;
  next[1].center -= fractions.y * next[1].width;
  look_at(next);
}

void Explorer::go_home() { look_at(home_); }

void Explorer::next_measure() {
  std::rotate(requests_.begin(), requests_.begin() + 1, requests_.end());
  start_work(false);
}

bool Explorer::choose_measure(const std::string& name, double duration) {
  for (std::size_t i = 0; i < requests_.size() && !name.empty() && request().measure->name != name;
       ++i)
    next_measure();
  const double before = std::exchange(requests_[0].duration, duration);
  if (before == duration) return true;
  const bool is_sound = duration >= 1e-3 && duration <= 1e6 && is_allowed(run(16));
  is_sound ? start_work(false) : void(requests_[0].duration = before);
  return is_sound;
}

bool Explorer::look_at(const std::array<Span, 2>& spans) {
  const auto is_same = [](const Span& a, const Span& b) {
    return a.center == b.center && a.width == b.width;
  };
  if (std::ranges::equal(spans, spans_, is_same)) return true;
  const std::array<Span, 2> before = std::exchange(spans_, spans);
  const bool is_sound = spans[0].width > 0 && spans[1].width > 0 && is_allowed(run(full_size));
  is_sound ? start_work(true) : void(spans_ = before);
  return is_sound;
}

bool Explorer::is_shared(Key key) const {
  return std::ranges::count(spans_, key, &Span::key) == 0 && find_tie(ties_, key) == nullptr;
}

void Explorer::start_work(bool keep_cells) {
  std::ranges::move(current_, std::back_inserter(earlier_));
  current_.clear();
  std::erase_if(earlier_, [&](const Layer& layer) {
    return !keep_cells || layer.missing == layer.fates.size();
  });
  // Besides a stored map, the newest sharp grid and the two newest of all are worth keeping.
  bool sharp_kept = false;
  for (std::size_t i = earlier_.size(), age = 0; i-- > 0; ++age) {
    const bool sharp = earlier_[i].missing == 0 && earlier_[i].points[0].size() > 64;
    if (age >= 2 && !earlier_[i].stored && (sharp_kept || !sharp))
      earlier_.erase(earlier_.begin() + static_cast<long>(i));
    sharp_kept = sharp_kept || sharp;
  }
  variables_ = Layout(run(2)).variables;
  reason_ = std::ranges::find(variables_, Fates::reason_for(variable()), &Variable::name) -
            variables_.begin();
  fates_ = {variable(), variables_[reason_].codes};
  stale_ = true;
  ++revision_;
  ++view_number_;
}

void Explorer::update() {
  if (std::exchange(stale_, false)) {
    std::vector<Run> runs;
    for (const std::size_t count : {std::size_t{12}, std::size_t{48}, std::size_t{160}, pixels_}) {
      if (count != pixels_ && 3 * count > 2 * pixels_) continue;
      const Run& level = runs.emplace_back(run(count));
      current_.push_back(empty_layer(level.axes[0].values, level.axes[1].values));
    }
    // A view from a config can reach past what is physical, by half a cell.
    if (!is_allowed(runs.back())) runs.clear();
    worker_->submit(std::move(runs));
  }
  for (const auto& [level, tile] : worker_->take()) {
    Layer& layer = current_[level];
    const auto& [offset, count] = tile->box;
    for (std::size_t row = 0; row < tile->box.size(); ++row) {
      const std::size_t x = count.size() - 1;
      set_cell(
          layer,
          (offset[x - 1] + row / count[x]) * layer.points[0].size() + offset[x] + row % count[x],
          tile->table.columns[0].values[row], tile->table.columns[reason_].values[row]);
    }
    if (layer.missing == 0 && level < 2) choose_range(layer);
    ++revision_;
  }
}

void Explorer::set_cell(Layer& layer, std::size_t cell, double value, double reason) const {
  layer.missing -= layer.fates[cell] == Layer::pending ? 1 : 0;
  layer.values[cell] = value;
  layer.shades[cell] = variable().logarithmic ? std::log(value) : value;
  if (std::isnan(value) && form_.section && form_.section->margin(setup_at(layer, cell)) < 0)
    reason = Fates::off_section;
  layer.fates[cell] = static_cast<std::uint8_t>(fates_.of(value, reason));
}

Setup Explorer::setup_at(const Layer& layer, std::size_t cell) const {
  Setup setup = setup_;
  setup[spans_[0].key] = layer.points[0][cell % layer.points[0].size()];
  setup[spans_[1].key] = layer.points[1][cell / layer.points[0].size()];
  return tied(setup);
}

Setup Explorer::tied(Setup setup) const {
  apply_ties(ties_, setup);
  return setup;
}

bool Explorer::holds(const Setup& setup) const {
  const Setup cell = tied(setup);
  return std::ranges::all_of(ties_,
                             [&](const Tie& tie) { return cell[tie.key] == setup[tie.key]; });
}

void Explorer::choose_range(const Layer& layer) {
  Distribution all;
  add_shown(all, layer.values, variable());
  range_ = color_range(all, variable());
}

std::optional<Cell> Explorer::cell_at(Point fraction) const {
  std::optional<Cell> found;
  for (const Layer* layer : layers()) {
    const std::size_t x = layer->nearest(0, spans_[0], fraction.x);
    const std::size_t y = layer->nearest(1, spans_[1], fraction.y);
    if (x == Layer::outside || y == Layer::outside) continue;
    const std::size_t cell = y * layer->points[0].size() + x;
    if (layer->fates[cell] == Layer::pending) continue;
    found = {setup_at(*layer, cell), layer->fates[cell], layer->values[cell]};
  }
  return found;
}

Run Explorer::run(std::size_t count) const {
  Run view{.base = setup_,
           .ties = ties_,
           .axes = {spans_[0].axis(count), spans_[1].axis(count)},
           .integrator = integrator_,
           .requests = {request()},
           .verify = verify_};
  view.form = form_;
  std::erase_if(view.ties, [](const Tie& tie) { return tie.solve; });
  for (const Quantity& each : quantities) {
    if (form_.solves(each.key) || (each.group == Group::momentum && !form_.uses(each.key)))
      view.base[each.key] = 0;
  }
  view.axes.insert(view.axes.end(), other_own_axes_.begin(), other_own_axes_.end());
  return view;
}

Run Explorer::home_run(std::size_t count) const {
  Run view = run(count);
  for (std::size_t side = 0; side < 2; ++side) view.axes[side] = home_[side].axis(count);
  return view;
}

std::string Explorer::zoom_flags() const {
  for (std::size_t side = 0; side < 2; ++side) {
    const Span& now = spans_[side];
    if (now.log ||
        2 * std::abs(now.center - home_[side].center) + now.width >= 0.999 * home_[side].width)
      return "";
  }
  return fmt::format("--zoom {:.4g} --toward {},{}", spans_[0].width, spans_[0].center,
                     spans_[1].center);
}

std::string Explorer::title() const {
  std::string words = fmt::format("{} for {:g} s", request().measure->name, request().duration);
  if (form_.section && std::ranges::count(spans_, form_.section->energy, &Span::key) == 0)
    words += fmt::format(", on a section at {} {:.4g}", quantity(form_.section->energy).name,
                         setup_.shell);
  for (const Key key : start_keys) {
    if (setup_[key] != 0 && is_shared(key))
      words += fmt::format(", {} {:.4g} {}", quantity(key).name, setup_[key], quantity(key).units);
  }
  return words;
}

std::vector<const Layer*> Explorer::layers() const {
  std::vector<const Layer*> all;
  for (const auto* group : {&earlier_, &current_}) {
    for (const Layer& layer : *group) all.push_back(&layer);
  }
  std::ranges::stable_sort(all, std::greater(), [this](const Layer* layer) {
    const std::vector<double>& x = layer->points[0];
    return (spans_[0].fraction_of(x.back()) - spans_[0].fraction_of(x[0])) /
           static_cast<double>(x.size() - 1);
  });
  return all;
}

const Request& Explorer::flip_request() const {
  return *std::ranges::find(requests_, "flip",
                            [](const Request& each) { return each.measure->name; });
}

std::size_t Explorer::levels_done() const {
  return std::ranges::count(current_, 0U, &Layer::missing);
}

}  // namespace dpchaos::viewer
