#include "report/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/declarations.hpp"
#include "config/keys.hpp"
#include "dpchaos/errors.hpp"
#include "measures/registry.hpp"
#include "sweep/layout.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

std::string in_units(const std::string& words, const std::string& units) {
  return words + (units.empty() || units == "1" ? "" : ", in " + units);
}

std::string meaning_of(const KeyDeclaration& key) {
  return in_units(key.about, key.units) +
         (key.usual.empty() ? "" : " (default: " + key.usual + ")");
}

std::string meaning_of(const Variable& variable) {
  Names codes;
  for (const std::string& code : variable.codes)
    codes.push_back(fmt::format("{} {}", codes.size(), code));
  return in_units(variable.long_name, variable.units) +
         (codes.empty() ? "" : fmt::format(": {}", fmt::join(codes, ", ")));
}

std::string table_of(const auto& entries) {
  std::vector<Names> rows;
  rows.reserve(entries.size());
  for (const auto& each : entries) rows.push_back({"  " + each.name, meaning_of(each)});
  return aligned(rows);
}

std::string explained(const KeyDeclaration& key, const std::string& path) {
  std::string text = fmt::format("{}: {}\n", path, meaning_of(key));
  if (!key.choices.empty() && path != "measure")
    text += "One of " + alternatives(key.choices) + "\n";
  text += table_of(key.keys);
  for (const KeyDeclaration& each : key.named) text += explained(each, path + "." + each.name);
  for (const Measure& measure : measures()) {
    if (path == "measure." + measure.name)
      text += "It can store:\n" + table_of(possible_outputs(measure).variables);
  }
  return text;
}

/// A key that also has a place of its own is not explained again in cases, spreads and offsets.
void search(const KeyDeclaration& key, const std::string& path, const std::string& word,
            Names& found, Names& known) {
  if (!path.empty() && ("." + path).ends_with("." + word)) found.push_back(explained(key, path));
  known.push_back(key.name);
  const bool repeats = !key.keys.empty() &&
                       key.keys.back().name == config_keys()["drive"].keys.back().name &&
                       path != "drive";
  if (repeats && word.find('.') == std::string::npos) return;
  for (const auto* group : {&key.keys, &key.named}) {
    for (const KeyDeclaration& each : *group)
      search(each, path + (path.empty() ? "" : ".") + each.name, word, found, known);
  }
}

}  // namespace

std::string help_for(const std::string& word) {
  if (word.empty())
    return "The sections of a config:\n" + table_of(config_keys().keys) + "\nThe measures:\n" +
           table_of(config_keys()["measure"].keys) +
           "\nAsk for any key, measure or variable, as in: dpchaos help flip\n";
  Names found;
  Names known;
  search(config_keys(), "", lower_case(word), found, known);
  const auto add = [&](const std::vector<Variable>& variables, const std::string& owner) {
    for (const Variable& each : variables) {
      known.push_back(each.name);
      if (each.name != lower_case(word)) continue;
      found.push_back(fmt::format("{}, a variable of {}: {}\n{}", each.name, owner,
                                  meaning_of(each),
                                  each.missing.empty() ? "" : "NaN means: " + each.missing + "\n"));
    }
  };
  for (const Measure& measure : measures()) add(possible_outputs(measure).variables, measure.name);
  std::vector<Variable> common{on_section_variable(), start_energy_variable()};
  static_cast<void>(HealthOutputs(common));
  add(common, "any measure");
  for (const Quantity& each : quantities) {
    if (found.empty() && mentions_word(std::string(each.long_name), lower_case(word)))
      return help_for(section_of(each.key));
  }
  if (!found.empty()) return fmt::format("{}", fmt::join(found, "\n"));
  const std::string near = suggestion(word, known);
  throw InputError(
      fmt::format("there is no key, measure or variable {}; {}", in_quotes(word),
                  near.size() < 80 ? near : "dpchaos help lists the sections and the measures"));
}

}  // namespace dpchaos::detail
