#include "config/declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iomanip>
#include <sstream>

#include "config/config.hpp"
#include "config/keys.hpp"
#include "measures/registry.hpp"

namespace dpchaos::detail {
namespace {

using Declared = KeyDeclaration;
using Keys = std::vector<Declared>;

/// Text can hold units or a formula.
Declared number(std::string_view name, std::string_view about, std::string_view units = "",
                const std::string& usual = "") {
  return {std::string(name),
          std::string(about),
          {"number", "string"},
          std::string(units == "1" ? "" : units),
          usual};
}
Declared flag(const std::string& name, const std::string& about, const std::string& usual) {
  return {name, about, {"boolean"}, "", usual};
}
Declared word(const std::string& name, const std::string& about, const auto& choices,
              const std::string& usual) {
  return {name, about, {"string", "number"}, "", usual, {std::begin(choices), std::end(choices)}};
}
Declared section(const std::string& name, const std::string& about, Keys keys, Keys named = {}) {
  return {.name = name,
          .about = about,
          .types = {"object", "null"},
          .keys = std::move(keys),
          .named = std::move(named)};
}
Declared or_list(Declared declared, Declared item) {
  declared.types.emplace_back("array");
  declared.items = {std::move(item)};
  return declared;
}

Keys numbers(const Names& names, bool has_defaults, Keys others = {}) {
  for (const std::string& name : names) {
    const Quantity& each = *find_quantity(name);
    const bool has_one =
        each.group == Group::start || each.group == Group::pendulum || each.group == Group::drive;
    others.push_back(number(name, each.long_name, each.units,
                            has_defaults && has_one ? fmt::to_string(Setup()[each.key]) : ""));
  }
  return others;
}

Declared option_key(const Option& option) {
  const OptionValue& usual = option.default_value;
  const std::string text = option_text(usual);
  if (std::holds_alternative<bool>(usual)) return flag(option.name, option.about, text);
  if (std::holds_alternative<std::string>(usual))
    return word(option.name, option.about, option.choices, text);
  if (std::holds_alternative<Names>(usual))
    return or_list(word(option.name, option.about, option.choices, ""),
                   word("", "", option.choices, ""));
  if (std::holds_alternative<Offsets>(usual)) {
    Declared offsets = section(option.name, option.about, numbers(settable_keys(), false));
    offsets.usual = text;
    return offsets;
  }
  return number(option.name, option.about, option.units,
                usual == OptionValue(0.0) && option.sign == Sign::positive ? "" : text);
}

Declared measure_key(const Measure& measure) {
  Declared declared = section(
      measure.name, measure.about,
      {number("duration",
              "how long each start is followed; by default the config's, if the measure needs one",
              "s")});
  if (measure.history != History::none) {
    declared.keys.push_back(number("every",
                                   measure.history == History::always
                                       ? "the time between samples, by default 0.01 or less"
                                       : "the time between the samples of a history",
                                   "s"));
    declared.keys.push_back(
        or_list({"times", "the times of the samples, in place of every"}, number("", "")));
  }
  for (const Option& option : measure.options) {
    if (option.name != questions_option) {
      declared.keys.push_back(option_key(option));
      continue;
    }
    Keys kinds;
    for (std::size_t i = 0; i < Question::kinds.size(); ++i)
      kinds.push_back(number(Question::kinds[i], Question::meanings[i]));
    declared.named = {section("NAME", option.about, kinds)};
  }
  return declared;
}

Declared measure_section() {
  Keys all;
  std::ranges::transform(measures(), std::back_inserter(all), measure_key);
  Declared one = section(
      "measure",
      "what to compute for each start: a name, a list of names, or names with their options", all);
  one.types.emplace_back("string");
  one.choices = measure_names();
  return or_list(one, one);
}

Declared integrator_section() {
  Names names;
  for (const Precision& each : precisions) names.emplace_back(each.name);
  const Integrator usual;
  return section(
      "integrator", "how the equations are integrated",
      {word("method", "by default the fastest Taylor method, or rk4 if dt is given", method_names,
            ""),
       number("dt", "the step of an RK4", "s"),
       number("tolerance", "the relative error of a Taylor method's step", "",
              fmt::to_string(usual.tolerance)),
       word("precision", "where a Taylor method's digits start", names, names[0]),
       number("max_steps", "an orbit of a Taylor method fails at this many steps", "",
              fmt::to_string(usual.max_steps)),
       number("max_energy_error", "an orbit fails if its relative energy error ends above this", "",
              fmt::to_string(usual.max_energy_error))});
}

Declared axis_key() {
  return or_list(
      section("NAME",
              "the values of a key of start, pendulum or drive, of energy, or of a name that a "
              "formula uses: a list, a range or a window",
              {number("from", "the first value of a range"), number("to", "its last value"),
               number("count", "how many values, with both ends"),
               word("scale", "how a range is spaced", Names{"linear", "log"}, "linear"),
               number("center", "the middle of a window; by default the key's own value"),
               number("width", "from the first value of a window to its last")}),
      number("", ""));
}

Declared whole_config() {
  const Names energies = keys_of({Group::shell});
  Declared starts =
      or_list(section("starts",
                      "the starts one by one: the name of a CSV file, or a list of [theta1, "
                      "theta2, omega1, omega2]",
                      {{"columns", "the keys that the rows give", {"array"}},
                       {"rows", "a list of values for each start", {"array"}},
                       number("count", "in a result's config, how many rows the result holds")}),
              or_list({}, number("", "")));
  starts.types.emplace_back("string");
  Declared verify =
      section("verify",
              "what becomes of values that chaos has spoilt: strict gives them digits or withholds "
              "them, refine keeps and marks the rest, true only marks, and false does not look",
              {flag("strict", "whether to withhold what is not right", ""),
               flag("refine", "whether to add digits", ""),
               number("within", "how close is right, in s for an event and in rad for a state", "",
                      fmt::to_string(Verify().within))});
  verify.types = {"object", "null", "boolean", "string"};
  verify.choices = {"auto", "strict", "refine", "true", "false"};
  verify.usual = "strict for the Taylor methods, and false for the RK4s";
  return section(
      "", "a dpchaos config",
      {section("pendulum", "its masses, lengths and friction",
               numbers(keys_of({Group::pendulum, Group::rigid}), true,
                       {word("shape", "point masses, uniform rods, or rigid bodies", shape_names,
                             "point")})),
       section("drive", "shakes the pivot or turns the joints",
               numbers(keys_of({Group::drive}), true)),
       section("start", "the initial state; angles count counter-clockwise from straight down",
               numbers(keys_of({Group::start, Group::momentum}), true)),
       starts,
       section("section", "puts the starts on a Poincaré section at one energy",
               numbers(energies, false,
                       {word("arm", "the arm whose angle and speed it fixes", Names{"1", "2"}, "1"),
                        number("at", "the angle that this arm passes", "rad", "0"),
                        word("direction", "forward is counter-clockwise", Section::directions,
                             "forward")})),
       section("sweep", "gives keys several values, and the result an axis for each", {},
               {axis_key()}),
       section("cases", "named variants of the run", {},
               {section("NAME", "a variant, with its own values of any keys",
                        numbers(settable_keys(), false, {integrator_section()}))}),
       section("ensemble",
               "replaces each start by random ones: a cloud around it, or a shell of one energy",
               numbers(energies, false,
                       {number("count", "how many members"),
                        number("seed", "of the random numbers", "", "0"),
                        flag("independent", "whether each cell draws other members", "false"),
                        section("spread",
                                "each key's standard deviation or half-width, or a percentage",
                                numbers(settable_keys(), false)),
                        word("distribution", "of a cloud", Names{"normal", "uniform"}, "normal")})),
       integrator_section(), number("duration", "how long each start is followed", "s"),
       measure_section(), verify});
}

std::string json_text(const std::string& text) {
  std::ostringstream json;
  json << std::quoted(text);
  return json.str();
}

std::string schema_of(const Declared& key, const std::string& indent, Names entries = {}) {
  const auto add = [&](const char* name, const std::string& value) {
    entries.push_back(fmt::format("\"{}\": {}", name, value));
  };
  const auto in_braces = [](const Names& lines, const std::string& margin) {
    return fmt::format("{{\n{0}  {1}\n{0}}}", margin, fmt::join(lines, ",\n  " + margin));
  };
  const std::string inner = indent + "  ";
  if (!key.about.empty())
    add("description", json_text(key.about + (key.units.empty() ? "" : ", in " + key.units) +
                                 (key.usual.empty() ? "" : " (default: " + key.usual + ")")));
  add("type", fmt::format("[\"{}\"]", fmt::join(key.types, "\", \"")));
  if (!key.choices.empty()) {
    Names values;
    for (const std::string& each : key.choices) {
      values.push_back(json_text(each));
      if (std::isdigit(each[0]) != 0) values.push_back(each);
    }
    add("anyOf", fmt::format(R"([{{"enum": [{}]}}, {{"not": {{"type": ["string", "number"]}}}}])",
                             fmt::join(values, ", ")));
  }
  Names properties;
  for (const Declared& each : key.keys)
    properties.push_back(json_text(each.name) + ": " + schema_of(each, inner + "  "));
  if (!properties.empty()) add("properties", in_braces(properties, inner));
  if (std::ranges::count(key.types, "object") > 0)
    add("additionalProperties", key.named.empty() ? "false" : schema_of(key.named[0], inner));
  if (!key.items.empty()) add("items", schema_of(key.items[0], inner));
  return in_braces(entries, indent);
}

}  // namespace

const KeyDeclaration& KeyDeclaration::operator[](std::string_view key) const {
  return keys.at(
      static_cast<std::size_t>(std::ranges::find(keys, key, &KeyDeclaration::name) - keys.begin()));
}

Names KeyDeclaration::key_names() const {
  Names names;
  for (const KeyDeclaration& each : keys) names.push_back(each.name);
  return names;
}

const KeyDeclaration& config_keys() {
  static const KeyDeclaration all = whole_config();
  return all;
}

std::string json_schema() {
  return schema_of(config_keys(), "", {R"("$schema": "http://json-schema.org/draft-07/schema#")"}) +
         "\n";
}

}  // namespace dpchaos::detail
