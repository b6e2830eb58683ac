#include "text/units.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <numbers>

namespace dpchaos::detail {
namespace {

struct SpelledUnit {
  Unit unit;
  Names spellings;  ///< As `plain_spelling` leaves them.
};

const std::vector<SpelledUnit>& all_units() {
  using std::numbers::pi;
  static const std::vector<SpelledUnit> all{{{"s"}, {"s"}},
                                            {{"s", 1e3}, {"ms", "millis"}},
                                            {{"s", 1e6}, {"us", "micros"}},
                                            {{"s", 1e9}, {"ns", "nanos"}},
                                            {{"s", 1, 60}, {"min", "minute", "minutes"}},
                                            {{"rad"}, {"rad"}},
                                            {{"rad", 180, pi}, {"deg"}},
                                            {{"rad", 1e3}, {"mrad"}},
                                            {{"rad", 1, 2 * pi}, {"rev", "turn", "turns"}},
                                            {{"rad/s"}, {"rad/s"}},
                                            {{"rad/s", 180, pi}, {"deg/s"}},
                                            {{"rad/s", 1, 2 * pi}, {"hz", "rev/s"}},
                                            {{"rad/s", 30, pi}, {"rpm"}},
                                            {{"m"}, {"m"}},
                                            {{"m", 100}, {"cm", "centim"}},
                                            {{"m", 1e3}, {"mm", "millim"}},
                                            {{"m", 1, 0.0254}, {"in", "inch", "inches"}},
                                            {{"m", 1, 0.3048}, {"ft", "foot", "feet"}},
                                            {{"kg"}, {"kg", "kilogram", "kilograms"}},
                                            {{"kg", 1e3}, {"g", "gram", "grams"}},
                                            {{"m/s^2"}, {"m/s2", "ms-2"}},
                                            {{"N m"}, {"nm"}},
                                            {{"N m s"}, {"nms", "nms/rad"}},
                                            {{"J s"}, {"js", "j.s", "kgm2/s"}},
                                            {{"kg m^2"}, {"kgm2"}},
                                            {{"kg/m"}, {"kg/m"}},
                                            {{"px"}, {"px", "pixel", "pixels"}},
                                            {{"frame"}, {"frame", "frames"}}};
  return all;
}

std::string plain_spelling(std::string_view spelled) {
  std::string plain = lower_case(std::string(spelled));
  // The two letters mu are the micro sign and the Greek one.
  for (const auto& [from, to] : {std::pair{"degrees", "deg"},
                                 {"degree", "deg"},
                                 {"degrés", "deg"},
                                 {"degs", "deg"},
                                 {"°", "deg"},
                                 {"º", "deg"},
                                 {"radians", "rad"},
                                 {"radian", "rad"},
                                 {"seconds", "s"},
                                 {"second", "s"},
                                 {"secs", "s"},
                                 {"sec", "s"},
                                 {"metres", "m"},
                                 {"meters", "m"},
                                 {"metre", "m"},
                                 {"meter", "m"},
                                 {"\u00b5", "u"},
                                 {"\u03bc", "u"},
                                 {"²", "2"},
                                 {"·", ""},
                                 {"\u00a0", ""},
                                 {"_per_", "/"},
                                 {" per ", "/"}})
    boost::replace_all(plain, from, to);
  std::erase_if(
      plain, [](char c) { return std::string_view("()[]^* _").find(c) != std::string_view::npos; });
  return plain;
}

}  // namespace

std::optional<Unit> find_unit(std::string_view spelled) {
  if (spelled == "Mm" || spelled == "Ms") return std::nullopt;  // These are mega, and not milli.
  const std::string plain = plain_spelling(spelled);
  for (const auto& [unit, spellings] : all_units()) {
    if (std::ranges::count(spellings, plain) > 0) return unit;
  }
  return std::nullopt;
}

Names units_for(std::string_view base) {
  Names names{std::string(base)};
  for (const auto& [unit, spellings] : all_units()) {
    if (unit.base == base && !unit.is_base()) names.push_back(spellings[0]);
  }
  return names;
}

}  // namespace dpchaos::detail
