#include "config/table_file.hpp"

#include <fmt/format.h>

#include <set>

#include "config/keys.hpp"
#include "config/limits.hpp"
#include "measures/registry.hpp"
#include "text/text_table.hpp"

namespace dpchaos::detail {
namespace {

/// The key that a column's name stands for, also as `dpchaos export` writes it. Null if none.
const Quantity* key_named(const std::string& name) {
  for (const Quantity& each : quantities) {
    if (each.group == Group::shell || each.group == Group::own) continue;
    std::string own(each.name);
    std::erase(own, '_');
    for (const char* prefix : {"", "start", "initial", "drawn"}) {
      if (name == prefix + own) return &each;
    }
  }
  return nullptr;
}

/// As in m2_err.
bool names_uncertainty(const std::string& name) {
  return std::ranges::any_of(Names{"err", "unc", "std", "sd", "sigma"}, [&](const auto& word) {
    return name.find(word) != std::string::npos &&
           key_named(name.substr(0, name.find(word))) != nullptr;
  });
}

/// The other columns that `export` can write. Those of a history, such as energy, could be meant to
/// set the start, so they count only beside a time.
std::set<std::string> exported_names(bool has_time) {
  Names all{"energy_error",       "failed", "failure",      "initial_energy", "shell_energy",
            "shell_energy_ratio", "time",   on_section_name};
  for (const Measure& measure : measures()) {
    const auto [variables, axes] = possible_outputs(measure);
    all.push_back("time_" + measure.name);
    all.insert(all.end(), axes.begin(), axes.end());
    for (const Variable& each : variables) {
      if (has_time || each.axis != history_axis || measure.history != History::always)
        all.push_back(each.name);
    }
  }
  std::set<std::string> names;
  for (const std::string& each : all) names.insert(read_heading(each).name);
  return names;
}

/// Whether a heading such as mass2, angle or L may be meant for a key, whatever its numbers are.
bool may_mean_key(const TextColumn& column) {
  const std::string& name = column.name;
  if (name.empty() || column.text.starts_with("Unnamed:")) return false;
  const auto has_word = [&](const Quantity& each) {
    const std::string word = name.substr(0, 4);
    return each.name.starts_with(word) ||
           (word.size() == 4 && each.long_name.find(word) != std::string::npos);
  };
  return !column.units.empty() || std::isdigit(static_cast<unsigned char>(name.back())) != 0 ||
         std::ranges::any_of(quantities, has_word);
}

/// Settings or starts above the header would be lost with the title.
void check_titles(const TextTable& file) {
  const auto is_number = [](const std::string& cell) {
    return read_cell(cell).kind == CellValue::Kind::number;
  };
  const auto is_key = [](const std::string& cell) {
    return key_named(read_heading(cell).name) != nullptr;
  };
  for (std::size_t i = 0; i < file.titles().size(); ++i) {
    const Names& cells = file.titles()[i];
    if (cells.size() < 2 || is_comment(cells) || !is_number(cells[1]) ||
        !(is_key(cells[0]) || is_number(cells[0])))
      continue;
    file.refuse(
        fmt::format("row {} has values, but stands above the header; set them in the config, or "
                    "begin the row with \"# \"",
                    i + 1));
  }
}

class StartsReader {
 public:
  StartsReader(TextTable& file, Shape shape, bool is_driven) : file_(file) {
    const std::vector<TextColumn>& columns = file.columns();
    if (!file.misfit().empty()) file.refuse(file.misfit());
    check_titles(file);
    for (const TextColumn& column : columns) {
      const Quantity* key = key_named(column.name);
      is_driven |= key != nullptr && std::ranges::count(amplitude_keys, key->key) > 0;
    }
    const auto has_column = [&](const char* name) {
      return std::ranges::count(columns, name, &Heading::name) > 0;
    };
    const std::set<std::string> exported = exported_names(has_column("time"));
    // A whole export has the axes of the user's own before the keys that formulas made of them.
    bool is_among_axes = has_column("failed") && std::ranges::any_of(columns, is_made_key);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string& name = columns[i].name;
      const Quantity* key = key_named(name);
      is_among_axes &= !is_made_key(columns[i]);
      is_export_ |= name == "failed" || columns[i].text == "time" || is_made_key(columns[i]) ||
                    columns[i].text.starts_with("start_");
      // Beside the arm's angular velocity, as in an export, its momentum says nothing new.
      const bool is_implied =
          key != nullptr && key->group == Group::momentum &&
          std::ranges::any_of(columns, [&](const TextColumn& other) {
            return key_named(other.name) ==
                   &quantity(key->key == Key::momentum1 ? Key::omega1 : Key::omega2);
          });
      if (key == nullptr || is_implied || (key->group == Group::drive && !is_driven)) {
        others_.push_back({i, is_implied || is_among_axes || exported.contains(name) ||
                                  names_labels(name) || names_uncertainty(name)});
        continue;
      }
      if (table_.sets(key->key))
        file.refuse_column(i, fmt::format("is the second column of {}", key->name));
      if (key->group == Group::rigid && shape != Shape::rigid)
        file.refuse_column(i, "needs pendulum.shape: rigid");
      table_.keys.push_back(key->key);
      key_columns_.push_back(i);
    }
    if (table_.keys.empty()) {
      file.refuse(
          "no line names the columns; begin with a header of start, pendulum or drive keys, "
          "such as theta1 (deg),theta2 (deg)");
    }
  }

  StartTable read() {
    while (file_.next_row()) {
      if (is_empty_row()) continue;
      if (static_cast<double>(++table_.rows) > limits::axis_values)
        file_.refuse_row("is past the limit of " + counted(limits::axis_values, "start"));
      for (Other& other : others_) look_at(other);
      for (std::size_t i = 0; i < key_columns_.size(); ++i)
        table_.values.push_back(value(key_columns_[i], quantity(table_.keys[i])));
    }
    if (!table_) file_.refuse("there are no rows below the header");
    for (const Other& other : others_) check(other);
    return std::move(table_);
  }

  [[nodiscard]] Names unused() const {
    Names names;
    for (const Other& other : others_) {
      const std::string& heading = file_.columns()[other.column].text;
      if (!heading.empty()) names.push_back(in_quotes(heading));
    }
    return names;
  }

 private:
  /// A column that names no key.
  struct Other {
    std::size_t column;
    bool is_understood;  ///< As labels, uncertainties or the results of an earlier run.
    std::size_t numbers = 0;
    std::size_t counted = 0;  ///< The rows from the top that count up from 0 or 1.
    double last = 0;
  };

  static bool is_made_key(const TextColumn& column) {
    return key_named(column.name) != nullptr &&
           (column.name.starts_with("initial") || column.name.starts_with("drawn"));
  }

  [[nodiscard]] bool is_empty_row() const {
    for (std::size_t i = 0; i < file_.columns().size(); ++i) {
      if (!file_.cell(i).empty()) return false;
    }
    return true;
  }

  void look_at(Other& other) {
    static const std::set<std::string> summaries{
        "mean",     "average",    "avg",   "median",  "sum",
        "total",    "count",      "min",   "minimum", "maximum",
        "sd",       "std",        "stdev", "stddev",  "standarddeviation",
        "variance", "mittelwert", "summe", "moyenne", "media",
        "promedio"};
    const std::string& cell = file_.cell(other.column);
    const CellValue found = read_cell(cell);
    if (found.kind == CellValue::Kind::number) {
      ++other.numbers;
      const bool counts_on = table_.rows == 1 ? found.number == 0 || found.number == 1
                                              : found.number == other.last + 1;
      if (counts_on && other.counted + 1 == table_.rows) ++other.counted;
      other.last = found.number;
      return;
    }
    const std::string& name = file_.columns()[other.column].name;
    if (name == "shape")
      file_.refuse_column(other.column,
                          "cannot differ from row to row; set pendulum.shape in the config");
    if (name.starts_with("unit") && find_unit(cell))
      file_.refuse_column(other.column,
                          "holds units; write them in the heading, or after each number");
    std::string word = lower_case(cell);
    std::erase_if(word, [](char c) { return c == ' ' || c == '.' || c == ':'; });
    const bool ends_count =
        other.counted > 1 && other.counted + 1 == table_.rows && other.column == 0;
    if (table_.rows > 1 && (ends_count || summaries.contains(word)) && name != "case") {
      file_.refuse_row(
          fmt::format("is labelled {}, so it seems to sum up the others; to leave it out, begin it "
                      "with \"# \", and to run it, give it another label",
                      in_quotes(cell)));
    }
  }

  void check(const Other& other) const {
    const TextColumn& column = file_.columns()[other.column];
    const bool is_counter =
        other.counted == table_.rows && (table_.rows > 1 || column.text.empty());
    if (other.is_understood || other.numbers == 0 || (is_counter && !may_mean_key(column))) return;
    Names missing = settable_keys();
    for (const Key key : table_.keys) std::erase(missing, quantity(key).name);
    const std::string advice = key_named(column.name) != nullptr ? "nothing drives the pendulum"
                               : column.name.size() < 4 ? "choose from " + alternatives(missing)
                                                        : suggestion(column.name, missing);
    file_.refuse_column(other.column,
                        fmt::format("has numbers, but sets no key (to leave it out, begin its "
                                    "heading with \"note\"); {}",
                                    advice));
  }

  double value(std::size_t column, const Quantity& key) {
    const auto [number, unit] = file_.value(column, key.units);
    if (std::isnan(number))
      file_.refuse_cell(column, file_.cell(column).empty()
                                    ? "is empty"
                                    : "has no value, got " + in_quotes(file_.cell(column)));
    if (const std::string fault = number_fault(number, key.units, key.sign); !fault.empty())
      file_.refuse_cell(column, fault);
    if (key.is_angle() && !unit && !is_export_ && abs(number) > limits::bare_angle) {
      file_.refuse_cell(column, fmt::format("is {0} with no units, which may be degrees; name the "
                                            "column \"{1} (deg)\" or \"{1} (rad)\"",
                                            number, key.name));
    }
    table_.has_degrees |= unit && unit->is_degrees();
    return number;
  }

  TextTable& file_;
  bool is_export_ = false;  ///< Its angles are in radians, however large.
  std::vector<std::size_t> key_columns_;
  std::vector<Other> others_;
  StartTable table_;
};

}  // namespace

StartTable read_table_file(const std::filesystem::path& path, Shape shape, bool is_driven,
                           const Field& named_by) {
  const std::string text = read_text_file(path, limits::table_bytes);
  TextTable file(text, path.string(),
                 {[](const std::string& name) { return key_named(name) != nullptr; }});
  StartsReader reader(file, shape, is_driven);
  StartTable table = reader.read();
  if (const Names unused = reader.unused(); !unused.empty())
    named_by.warn("has columns that name no key, and are not used: " + alternatives(unused, "and"));
  return table;
}

}  // namespace dpchaos::detail
