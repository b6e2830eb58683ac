#include "text/table_outline.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "text/delimited.hpp"

namespace dpchaos::detail {
namespace {

using CellKind = CellValue::Kind;

struct ProbedRow {
  Names cells;
  std::size_t line = 0;
  std::size_t first_byte = 0;
  Names headings{};  ///< Only of a row with no more numbers than words.
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::size_t numbers_end = 0;  ///< The count of cells up to the last number.
  std::size_t known = 0;        ///< Headings that the vocabulary has.

  [[nodiscard]] bool is_words() const { return words > 0 && (numbers == 0 || known > numbers); }
  [[nodiscard]] bool is_data() const { return numbers > 0 && !is_words() && !is_comment(cells); }
};

void classify(ProbedRow& row, char separator, const Vocabulary& vocabulary) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const CellKind kind = read_cell(row.cells[i]).kind;
    row.words += kind == CellKind::text ? 1 : 0;
    row.numbers += kind == CellKind::number ? 1 : 0;
    if (kind == CellKind::number) row.numbers_end = i + 1;
  }
  if (row.words == 0 || row.numbers > row.words) return;
  row.headings = as_headings(row.cells, separator);
  // A line without its separator is no header under it.
  if (separator == '\n' ? row.cells[0].find_first_of(",;\t|") == std::string::npos
                        : (separator == ' ' ? row.headings : row.cells).size() > 1)
    row.known = vocabulary.count_in(row.headings);
}

/// The first rows under one separator, and last an empty one for the end.
std::vector<ProbedRow> probe(std::string_view text, char separator, const Vocabulary& vocabulary) {
  text = text.substr(0, std::size_t{1} << 20U);
  std::vector<ProbedRow> rows{{.line = 1}};
  while (rows.size() <= 500 && rows.back().first_byte < text.size()) {
    ProbedRow& row = rows.back();
    const std::string_view rest = text.substr(row.first_byte);
    const std::size_t line_end = std::min(rest.find_first_of("\r\n"), rest.size());
    // A heading in quotes may go on over a few lines, but a title's stray quote may not.
    DelimitedText reader(rest.substr(0, line_end + 1000), separator);
    std::size_t size =
        std::min(line_end + (rest.substr(line_end).starts_with("\r\n") ? 2 : 1), rest.size());
    try {
      reader.read_row(row.cells);
      size = static_cast<std::size_t>(reader.rest().data() - rest.data());
    } catch (const std::invalid_argument&) {
      row.cells.clear();
    }
    classify(row, separator, vocabulary);
    const auto breaks = static_cast<std::size_t>(std::ranges::count(rest.substr(0, size), '\n'));
    rows.push_back({{}, row.line + std::max<std::size_t>(breaks, 1), row.first_byte + size});
  }
  return rows;
}

/// A title may have as many of the names as the header below it, and a sentence even more.
bool replaces_header(const ProbedRow& row, const ProbedRow& header, char separator) {
  if (is_comment(row.cells) && !is_comment(header.cells) && header.known > 0) return false;
  if (row.known == 0 && row.headings.size() < 2) return false;

  const bool may_be_title = separator == ' ' || is_comment(header.cells);
  return row.known >= header.known || (may_be_title && !is_comment(row.cells));
}

struct Candidate {
  TableOutline outline;
  std::size_t rows = 0;    ///< With a number.
  std::size_t known = 0;   ///< In the header.
  std::size_t excess = 0;  ///< Of numbers over words, in the rows that have more.

  /// In a short table the names show the separator best, but a long one must have numbers under it.
  [[nodiscard]] auto merit() const { return std::tuple(rows >= 30, known, excess); }
};

Candidate outline_under(char separator, const std::vector<ProbedRow>& rows, std::size_t least) {
  Candidate found{{separator}};
  TableOutline& outline = found.outline;
  const auto named = std::ranges::find_if(
      rows, [&](const ProbedRow& row) { return row.is_words() && row.known >= least; });
  const bool has_names = named != rows.end();
  const ProbedRow none;
  const ProbedRow* header = &none;
  auto first = rows.begin();
  for (auto row = has_names ? named : rows.begin(); row + 1 != rows.end(); ++row) {
    // Without names, numbers right above a line of words are a title or the names of tracks.
    const bool is_title = row[1].numbers == 0 && row[1].words >= row->numbers + row->words;
    if (row->is_data() && (has_names || (row->numbers > 1 && !is_title))) break;
    if (row->is_words() && is_row_of_units(row->headings, header->headings)) {
      outline.units = row->headings;
    } else if (row->is_words() && replaces_header(*row, *header, separator)) {
      header = &*row;
      outline.units.clear();

    } else if (has_names || row->words == 0) {
      continue;  // It stays among the rows, as a frame that has only its time does.
    }
    first = row + 1;
  }
  for (auto row = rows.begin(); row->line < header->line; ++row)
    outline.titles.push_back(as_headings(row->cells, separator));
  outline.header = header->headings;
  outline.header_line = header->line;
  outline.first_byte = first->first_byte;
  outline.first_line = first->line;
  found.known = header->known >= least ? header->known : 0;
  for (const ProbedRow& row : std::span(first, rows.end())) {
    if (!row.is_data()) continue;
    ++found.rows;
    found.excess += std::max(row.numbers, row.words) - row.words;
    outline.numbers = std::max(outline.numbers, row.numbers_end);
    const bool ends_in_space = separator == ' ' && row.cells.back().empty();
    outline.cells = std::max(outline.cells, row.cells.size() - (ends_in_space ? 1 : 0));
  }
  return found;
}

}  // namespace

std::size_t Vocabulary::count_in(const Names& cells) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      cells, [this](const std::string& cell) { return has(read_heading(cell).name); }));
}

bool is_comment(const Names& cells) {
  if (cells.empty()) return false;
  const std::string_view start = std::string_view(cells[0]).substr(0, 2);
  return start == "#" || start == "# " || start == "%" || start == "% ";
}

Names as_headings(Names cells, char separator) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (separator != ' ') return cells;
  Names joined;
  for (const std::string& cell : cells) {
    if (cell.empty() || (joined.empty() && (cell == "#" || cell == "%"))) continue;
    const auto opens = [](const std::string& text) { return text[0] == '(' || text[0] == '['; };
    const bool goes_on = !joined.empty() && !opens(joined.back()) &&
                         (opens(cell) || cell[0] == '/' || joined.back().ends_with('/'));
    goes_on ? joined.back() += " " + cell : joined.emplace_back(cell);
  }
  return joined;
}

bool is_row_of_units(const Names& cells, const Names& header) {
  std::size_t units = 0;
  std::size_t others = 0;
  for (const std::string& cell : cells) {
    if (cell.empty() || cell == "-") continue;
    const std::string text = read_heading(cell).text;
    ++(find_unit(text) || text.starts_with('(') || text.starts_with('[') ? units : others);
  }
  // Below a title, a header may have one name, such as g, that is also a unit.
  return !header.empty() && cells != header && units > 0 &&
         (units > 1 || others == 0 || cells.size() == header.size());
}

TableOutline outline_of(std::string_view text, const Vocabulary& vocabulary) {
  std::vector<Candidate> all;
  for (const char separator : {'\t', ';', ',', '|', '\n', ' '})
    all.push_back(outline_under(separator, probe(text, separator, vocabulary), vocabulary.least));
  return std::ranges::max_element(all, {}, &Candidate::merit)->outline;
}

}  // namespace dpchaos::detail
