#include "store/attributes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <sstream>

#include "text/text.hpp"

namespace dpchaos::detail {
namespace {

/// The words of the attribute `traits`.
constexpr std::array variable_traits{
    std::pair{"main", &Variable::is_main},     std::pair{"error", &Variable::is_error},
    std::pair{"basin", &Variable::is_basin},   std::pair{"pooled", &Variable::is_pooled},
    std::pair{"padded", &Variable::is_padded}, std::pair{"circular", &Variable::is_circular}};

constexpr const char* typical = "typical";

Attributes without_empty_text(Attributes attributes) {
  std::erase_if(attributes, [](const auto& each) { return each.second == AttributeValue(""); });
  return attributes;
}

std::string as_words(const Names& names) { return fmt::format("{}", fmt::join(names, " ")); }

Names words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

Attributes attributes_of(const Dimension& axis) {
  return without_empty_text({{"units", axis.units},
                             {"long_name", axis.long_name},
                             {"key", axis.key},
                             {"scale", axis.logarithmic ? "log" : ""}});
}

Attributes attributes_of(const Variable& variable) {
  Names traits;
  for (const auto& [word, trait] : variable_traits) {
    if (variable.*trait) traits.emplace_back(word);
  }
  if (variable.basis == Basis::typical) traits.emplace_back(typical);
  Attributes all{{"units", variable.units},
                 {"long_name", variable.long_name},
                 {"own_axis", variable.axis},
                 {"outer_axes", as_words(variable.outer_axes)},
                 {"key", variable.key},
                 {"origin", variable.origin},
                 {"role", std::string(role_names[static_cast<std::size_t>(variable.role)])},
                 {"traits", as_words(traits)},
                 {"scale", variable.logarithmic ? "log" : ""},
                 {"nan_means", variable.missing}};
  for (const auto& [attribute, link] : variable_links) all.emplace_back(attribute, variable.*link);
  if (variable.accuracy > 0) all.emplace_back("accuracy", variable.accuracy);
  if (!variable.codes.empty()) {
    std::vector<std::int8_t> values(variable.codes.size());
    std::iota(values.begin(), values.end(), 0);
    all.emplace_back("flag_values", values);
    all.emplace_back("flag_meanings", as_words(variable.codes));
  }
  return without_empty_text(std::move(all));
}

Attributes attributes_of(const Provenance& provenance, int format) {
  const EngineReport& report = provenance.report;
  return without_empty_text({{"format_version", format},
                             {"program", "dpchaos"},
                             {"version", provenance.version},
                             {"commit", provenance.commit},
                             {"source_digest", provenance.source},
                             {"compiler", provenance.compiler},
                             {"config", provenance.config},
                             {"starts_digest", provenance.starts},
                             {"angles", provenance.angles},
                             {"instruction_set", report.isa},
                             {"threads", static_cast<std::int32_t>(report.threads)},
                             {"wall_time", report.seconds},
                             {"steps", static_cast<std::int64_t>(report.steps)},
                             {"lanes_busy", report.lanes_busy}});
}

Variable described_variable(const std::string& name,
                            const std::function<std::string(const char*)>& text_of,
                            const Variable* declared) {
  const std::string role = text_of("role");
  Variable variable{.name = name,
                    .units = text_of("units"),
                    .long_name = text_of("long_name"),
                    .codes = words_of(text_of("flag_meanings")),
                    .role = role == "headline" ? Role::headline
                            : role == "detail" ? Role::detail
                                               : Role::none,
                    .logarithmic = text_of("scale") == "log",
                    .missing = text_of("nan_means"),
                    .origin = text_of("origin")};
  const Names traits = words_of(text_of("traits"));
  const bool completes = variable.origin.empty() && declared != nullptr;
  if (completes) variable.origin = declared->origin;
  for (const auto& [word, trait] : variable_traits)
    variable.*trait = completes ? declared->*trait : std::ranges::count(traits, word) > 0;
  // Files of releases 1 and 2 lack this trait.
  if (declared != nullptr) variable.basis = declared->basis;
  if (std::ranges::count(traits, typical) > 0) variable.basis = Basis::typical;
  for (const auto& [attribute, link] : variable_links)
    variable.*link = completes ? declared->*link : text_of(attribute);
  return variable;
}

}  // namespace dpchaos::detail
