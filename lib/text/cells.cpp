#include "text/cells.hpp"

#include <fast_float/fast_float.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "text/delimited.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

constexpr std::size_t nowhere = std::string::npos;

/// Takes the units out of a heading.
std::string cut_units(std::string& text) {
  // As in "t (s)", but not "x[0]".
  const std::size_t open = text.find_last_of("([");
  const std::size_t close = text.find_first_of(")]", open);
  if (open != nowhere && text.find_first_not_of("0123456789", open + 1) != close) {
    const std::string units = text.substr(open + 1, close - open - 1);
    text.erase(open, units.size() + 2);
    return std::string(trimmed(units));
  }
  // As in "t_ms", "t / ms", "t in ms" or "theta°".
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool is_gap = text[at] == ' ' || text[at] == '_' || text[at] == '/';
    if (!is_gap && !text.substr(at).starts_with("°")) continue;
    std::string units(trimmed(std::string_view(text).substr(is_gap ? at + 1 : at)));
    const bool follows_in = units.starts_with("in ") || units.starts_with("en ");
    if (follows_in) units.erase(0, 3);
    // Whatever follows a slash or "in" is meant as units, unless it is a path such as tip/x.
    const bool is_path = units.ends_with('x') || units.ends_with('y');
    if (!find_unit(units) && !follows_in && (text[at] != '/' || is_path)) continue;
    text.resize(at);
    return units;
  }
  return "";
}

}  // namespace

Heading read_heading(std::string_view text) {
  // NumPy and MATLAB write their header as a comment.
  if (text.size() > 1 && (text[0] == '#' || text[0] == '%')) text = trimmed(text.substr(1));
  std::string name(text.substr(0, 200));
  for (const auto& [from, to] :
       {std::pair{"\u00a0", " "}, {"\r", " "}, {"\n", " "}, {"（", "("}, {"）", ")"}})
    boost::replace_all(name, from, to);
  const std::string units = cut_units(name);
  // Vernier's programs write the source before a name, and PASCO's the run after it.
  name = lower_case(name.substr(name.rfind(':') + 1));
  name = name.substr(0, name.find(" run #"));
  for (const auto& [from, to] : {std::pair{"θ", "theta"},
                                 {"Θ", "theta"},
                                 {"ω", "omega"},
                                 {"Ω", "omega"},
                                 {"₁", "1"},
                                 {"₂", "2"}})
    boost::replace_all(name, from, to);
  std::erase_if(name, [](char c) { return std::string_view(" _{}/").find(c) != nowhere; });
  return {std::string(text), name, units};
}

bool names_labels(const std::string& name) {
  const Names whole{"#",  "n",   "no",  "no.",  "nr",     "nr.",   "i",
                    "id", "idx", "row", "case", "member", "start", "step"};
  const Names stems{"note",       "comment", "remark", "label",   "name",
                    "index",      "number",  "trial",  "run",     "release",
                    "experiment", "sample",  "group",  "student", "date"};
  const auto is_label = [&](const std::string& stem) {
    const std::string rest = name.substr(std::min(stem.size(), name.size()));
    return name.starts_with(stem) && (stem == "note" || rest.empty() || rest == "s" ||
                                      rest == "number" || std::ranges::count(whole, rest) > 0);
  };
  return std::ranges::count(whole, name) > 0 || std::ranges::any_of(stems, is_label);
}

CellValue read_cell(std::string_view cell) {
  using Kind = CellValue::Kind;
  const auto leading_number = [](std::string_view text, double& number) {
    const auto [end, error] =
        fast_float::from_chars(text.data(), text.data() + text.size(), number);
    return error != std::errc::invalid_argument && std::isfinite(number) ? end - text.data() : 0;
  };
  double number = 0;
  if (cell.empty()) return {};
  if (leading_number(cell, number) == std::ssize(cell)) return {Kind::number, number};

  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  static const Names no_value{"nan", "-nan", "na", "n/a", "#n/a", "-", "--", "null", "none"};
  if (std::ranges::count(no_value, lower_case(text)) > 0) return {};
  for (const auto& [from, to] :
       {std::pair{"\u2212", "-"}, {",", "."}, {"×10^", "e"}, {"·10^", "e"}})
    boost::replace_all(text, from, to);
  if (const auto size = static_cast<std::size_t>(leading_number(text, number)); size > 0) {
    if (size == text.size()) return {Kind::number, number};
    if (const auto unit = find_unit(trimmed(std::string_view(text).substr(size))))
      return {Kind::number, number, unit};
  }
  // No other formula is read, because a spreadsheet may have turned a number into a date.
  for (const char* base : {"rad", "rad/s"}) {
    try {
      if (!mentions_pi(text)) break;
      return {Kind::number, parse_number(text, base).value, Unit{base}};
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return {Kind::text};
}

}  // namespace dpchaos::detail
