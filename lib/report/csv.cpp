#include "report/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iomanip>
#include <sstream>

#include "dpchaos/errors.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

bool fits(const StoredVariable& variable, const std::vector<const Dimension*>& axes) {
  return variable.axes.size() <= axes.size() &&
         std::equal(variable.axes.begin(), variable.axes.end(), axes.begin());
}

/// A spreadsheet runs a cell that begins with one of these signs, in quotes or not.
std::string text_cell(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string::npos && first == text.find_first_of("=+-@");
  std::ostringstream cell;
  cell << std::quoted((formula ? "'" : "") + text, '"', '"');
  return cell.str();
}

/// Each cell is followed by the separator, of which the caller makes the last one a line's end.
struct Cells {
  char separator;
  std::string text{};

  void add(double value) {
    if (std::isnan(value)) return add("NaN");
    fmt::format_to(std::back_inserter(text), "{}{}", value, separator);
  }
  void add(std::string_view cell) { text.append(cell) += separator; }
};

std::vector<Key> tied_to_axes(const Run& run) {
  const auto is_swept = [&](Key key) { return run.axis(key) != nullptr; };
  const auto is_stored = [&](Key key) { return run.ensemble.draws(key) || run.table.sets(key); };
  std::vector<Key> keys;
  for (const Quantity& each : quantities) {
    if (!is_swept(each.key) && (run.follows(each.key, is_swept) || run.form.solves(each.key)) &&
        !run.follows(each.key, is_stored))
      keys.push_back(each.key);
  }
  return keys;
}

/// The index begins with the case, if there are any, and then has the swept keys from last to
/// first.
void append_tied(Cells& line, const Run& run, const std::vector<Key>& keys, const Index& index) {
  std::size_t d = 0;
  const std::size_t case_index = run.cases.empty() ? 0 : index[d++];
  Setup setup = run.center(case_index);
  for (std::size_t i = run.axes.size(); i-- > 0;)
    setup[run.axes[i].key] = run.axes[i].values[index[d++]];
  apply_ties(in_order(run.ties_of(case_index)), setup);
  for (const Key key : keys) line.add(setup[key]);
}

}  // namespace

CsvTable::CsvTable(const StoredResult& result, const Names& names) {
  for (const std::string& name : names) columns.push_back(&result.variable(name));
  const StoredVariable& widest =
      names.empty()
          ? result.variables()[0]
          : *std::ranges::max(columns, {}, [](const auto* each) { return each->axes.size(); });
  axes = widest.axes;
  for (const StoredVariable* column : columns) {
    if (fits(*column, axes)) continue;
    throw InputError(fmt::format("{} and {} lie on different axes; export them one at a time",
                                 widest.name, column->name));
  }
  if (!names.empty()) return;
  if (result.is_as_computed()) tied = tied_to_axes(result.run());
  for (const StoredVariable& variable : result.variables()) {
    if (fits(variable, axes)) {
      columns.push_back(&variable);
    } else {
      left_out.push_back(variable.name);
    }
  }
}

void CsvTable::write(const StoredResult& result, std::ostream& out, char separator,
                     const std::function<void(double)>& on_progress) const {
  Names header;
  Box all;
  for (const Dimension* axis : axes) {
    header.push_back(axis->name);
    all.append(0, axis->size());
  }
  for (const Key key : tied) header.push_back(drawn_name(quantity(key)));
  for (const StoredVariable* column : columns) header.push_back(column->name);
  out << fmt::format("{}\n", fmt::join(header, std::string(1, separator)));

  const Tiling pieces(all, 1U << 14U);
  for (std::size_t piece = 0; piece < pieces.size() && out; ++piece) {
    on_progress(static_cast<double>(piece) / static_cast<double>(pieces.size()));
    const Box box = pieces[piece];
    std::vector<std::vector<double>> values;
    for (const StoredVariable* column : columns) {
      Box part = box;
      part.offset.resize(column->axes.size());
      part.count.resize(column->axes.size());
      values.push_back(result.read(*column, part));
    }
    Cells lines{separator};
    const std::size_t rows = box.size();
    for (std::size_t row = 0; row < rows; ++row) {
      const Index index = box.index_of(row);
      for (std::size_t d = 0; d < axes.size(); ++d) {
        if (axes[d]->labels.empty()) {
          lines.add(axes[d]->values[index[d]]);
        } else {
          lines.add(text_cell(axes[d]->labels[index[d]]));
        }
      }
      if (!tied.empty()) append_tied(lines, result.run(), tied, index);
      for (const std::vector<double>& column : values)
        lines.add(column[row / (rows / column.size())]);
      lines.text.back() = '\n';
    }
    out << lines.text;
  }
}

}  // namespace dpchaos::detail
