#include "report/coloring.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "numeric/exponential.hpp"
#include "numeric/fast_fma.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {

std::pair<double, double> band_range(const Run& run, const std::string& units) {
  const Pendulum pendulum = run.center(0).pendulum;
  if (units != "s" || !run.is_fixed(Key::l1) || !run.is_fixed(Key::g) || pendulum.g == 0)
    throw InputError("--colors heyl needs a time, and one l1 and one g above 0 for all cells");
  const double unit = sqrt(pendulum.l1 / pendulum.g);
  return {unit, 1e5 * unit};
}

Coloring::Coloring(const Run& run, const std::vector<Variable>& variables,
                   const ImageOptions& options)
    : name_(lower_case(options.colors)) {
  choose_variables(variables, options);
  kind = second                      ? Kind::angles
         : name_.starts_with("heyl") ? Kind::bands
         : variable.codes.empty()    ? Kind::scale
                                     : Kind::codes;
  fill_palette(variables, options);
  if (kind != Kind::scale && !options.color_range.empty())
    throw InputError("--color-range has no meaning for bands, codes or angles");
  if (kind == Kind::bands) {
    variable.logarithmic = true;
    set_range(band_range(run, variable.units));
  }
  if (options.color_range.empty()) return;
  if (options.color_range.size() != 2) throw InputError("--color-range needs LOW,HIGH");
  const auto end = [&](std::size_t i) {
    try {
      return parse_number(options.color_range[i], variable.units == "1" ? "" : variable.units)
          .value;
    } catch (const std::invalid_argument& error) {
      throw InputError(std::string("--color-range ") + error.what());
    }
  };
  set_range({end(0), end(1)});
}

void Coloring::choose_variables(const std::vector<Variable>& variables,
                                const ImageOptions& options) {
  const auto named = [&](std::string_view name) {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found == variables.end() ? std::nullopt : std::optional(*found);
  };
  std::optional<Variable> first = options.variable.empty() ? variables[0] : named(options.variable);
  if (name_ == "angles") {
    if (!options.variable.empty())
      throw InputError("--colors angles shows both angles, so it takes no variable");
    first = named(quantity(Key::theta1).name);
    second = named(quantity(Key::theta2).name);
    if (!first || !second)
      throw InputError("--colors angles needs a trajectory with theta1 and theta2");
  }
  if (!first) {
    Names names;
    for (const Variable& each : variables) names.push_back(each.name);
    throw InputError(fmt::format("there is no variable {}; {}", in_quotes(options.variable),
                                 suggestion(options.variable, names)));
  }
  variable = *first;
  reason = named(Fates::reason_for(variable));
  if (reason && reason->codes.empty()) reason.reset();
  if (!options.mark_untrusted) return;
  trusted = named(variable.trusted_by);
  if (!trusted) throw InputError("--mark-untrusted needs a variable that verify has checked");
}

void Coloring::fill_palette(const std::vector<Variable>& variables, const ImageOptions& options) {
  Names known;
  for (const Variable& each : variables)
    known.insert(known.end(), each.codes.begin(), each.codes.end());
  const std::map<std::string, Color> chosen = read_code_colors(options.code_colors, known);
  const auto add_codes = [&](const Names& codes) {
    for (std::size_t i = 0; i < codes.size(); ++i)
      palette.push_back(chosen.contains(codes[i]) ? chosen.at(codes[i]) : code_color(codes[i], i));
  };
  palette = kind == Kind::angles ? Torus::colors() : color_map(options.colors);
  if (kind == Kind::codes) {
    palette.clear();
    add_codes(variable.codes);
  }
  value_colors = palette.size();
  fates = {variable, reason ? reason->codes : Names()};
  add_codes(fates.meanings);
}

void Coloring::set_range(const std::pair<double, double>& range) {
  const auto [low, high] = range;
  if (!std::isfinite(high - low) || low >= high || (variable.logarithmic && low <= 0)) {
    throw InputError(fmt::format("--color-range needs LOW < HIGH{}",
                                 variable.logarithmic ? ", both above 0 on this log scale" : ""));
  }
  range_ = range;
  from_ = warped(low);
  steps_per_unit_ = static_cast<double>(value_colors) / (warped(high) - from_);
}

double Coloring::warped(double value) const {
  return variable.logarithmic
             ? with_fast_fma([value] { return logarithm(std::clamp(value, 1e-300, 1e300)); })
             : value;
}

std::size_t Coloring::place_on_scale(double value) const {
  const double step = (warped(value) - from_) * steps_per_unit_;
  return step > 0 ? static_cast<std::size_t>(std::min(step, static_cast<double>(value_colors - 1)))
                  : 0;
}

std::string Coloring::legend() const {
  if (kind == Kind::angles) return "the hue is the angle of arm 1, and the lightness that of arm 2";
  if (kind == Kind::codes) return "a colour for each code";
  if (!range_) return "no cell has a value on the colour scale";
  const auto [low, high] = *range_;
  if (kind == Kind::bands) {
    return fmt::format("{} within {:.4g} s, then {} for each tenfold",
                       name_ == "heyl" ? "green" : "white", 10 * low,
                       name_ == "heyl" ? "red, purple and blue" : "blue, purple and red");
  }
  const int digits = high - low < 0.01 * abs(high) ? 14 : 4;
  return fmt::format("{} on a {} scale from {:.{}g} to {:.{}g}{}", name_,
                     variable.logarithmic ? "log" : "linear", low, digits, high, digits,
                     variable.units == "1" ? "" : " " + variable.units);
}

}  // namespace dpchaos::detail
