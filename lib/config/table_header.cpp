#include "config/table_header.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "text/delimited.hpp"

namespace dpchaos::detail {

std::string plain_units(std::string_view units) {
  std::string plain = lower_case(std::string(units));
  for (const auto& [from, to] : {std::pair{"degrees", "deg"},
                                 {"degree", "deg"},
                                 {"\u00b0", "deg"},
                                 {"\u00ba", "deg"},
                                 {"radians", "rad"},
                                 {"radian", "rad"},
                                 {"\u00b2", "2"},
                                 {"\u00b7", ""},
                                 {"\u00a0", ""},
                                 {"_per_", "/"}})
    boost::replace_all(plain, from, to);
  std::erase_if(
      plain, [](char c) { return std::string_view("()[]^* _").find(c) != std::string_view::npos; });
  return plain;
}

std::optional<double> Heading::divisor() const {
  const std::string own = plain_units(quantity(key).units);
  if (units.empty() || units == own) return 1;
  if (own.starts_with("rad") && units == "deg" + own.substr(3)) return 0;
  if (own == "rad/s" && units == "hz") return of_hertz;
  if (own == "m" && units == "cm") return 100;
  if ((own == "m" && units == "mm") || (own == "kg" && units == "g")) return 1000;
  return std::nullopt;
}

bool Heading::is_uncertainty() const {
  return std::ranges::any_of(Names{"err", "unc", "std", "sd", "sigma"},
                             [this](const std::string& word) { return units.starts_with(word); });
}

std::optional<Heading> read_heading(std::string_view cell) {
  // NumPy writes its header as a comment.
  std::string text = lower_case(std::string(trimmed(cell.substr(cell.starts_with('#') ? 1 : 0))));
  for (const auto& [from, to] : {std::pair{"\u03b8", "theta"},
                                 {"\u0398", "theta"},
                                 {"\u03c9", "omega"},
                                 {"\u03a9", "omega"},
                                 {"\u2081", "1"},
                                 {"\u2082", "2"},
                                 {"\u00a0", " "},
                                 {"\r", " "},
                                 {"\n", " "},
                                 {"shake ", "shake_"},
                                 {"_1", "1"},
                                 {"_2", "2"},
                                 {" 1", "1"},
                                 {" 2", "2"}})
    boost::replace_all(text, from, to);
  std::string_view rest = text;
  // These are the names that dpchaos export writes.
  for (const std::string_view prefix : {"start_", "initial_", "drawn_"}) {
    if (rest.starts_with(prefix)) rest.remove_prefix(prefix.size());
  }
  for (const Quantity& each : quantities) {
    if (each.group == Group::shell || each.group == Group::own || !rest.starts_with(each.name))
      continue;
    std::string_view units = rest.substr(each.name.size());
    if (!units.empty() && std::string_view(" ([/_").find(units[0]) == std::string_view::npos &&
        !units.starts_with("\u00b0"))
      continue;
    units = trimmed(units);
    for (const std::string_view word : {"/", "in "}) {
      if (units.starts_with(word)) units.remove_prefix(word.size());
    }
    return Heading{each.key, plain_units(units)};
  }
  return std::nullopt;
}

}  // namespace dpchaos::detail
