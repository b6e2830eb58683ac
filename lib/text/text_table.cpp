#include "text/text_table.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <set>

#include "dpchaos/errors.hpp"
#include "numeric/scalar.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\ufeff") ? 3 : 0);
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw refusal(error.message());
  if (size > most_bytes)
    throw refusal("it is larger than the limit of " + rough_size(static_cast<double>(most_bytes)));
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)))
    throw refusal(std::strerror(errno));
  if (text.find('\0') != std::string::npos)
    throw refusal("it is not UTF-8 text; save it as CSV UTF-8");
  return text;
}

TextTable::TextTable(std::string_view text, std::string source, Vocabulary vocabulary)
    : text_(without_byte_order_mark(text)),
      source_(std::move(source)),
      vocabulary_(std::move(vocabulary)),
      outline_(outline_of(text_, vocabulary_)),
      rows_(text_.substr(outline_.first_byte), outline_.separator, outline_.first_line) {
  name_columns();
  for (const TextColumn& column : columns_) units_.push_back(find_unit(column.units));
}

void TextTable::name_columns() {
  const Names& header = outline_.header;
  for (const std::string& cell : header) columns_.push_back({read_heading(cell)});
  // Rows may leave out a last column of notes.
  std::size_t needed = header.size();
  while (needed > 0 && names_labels(columns_[needed - 1].name)) --needed;
  const bool is_short = header.size() < outline_.numbers;
  if (is_short || (outline_.numbers > 0 && needed > outline_.cells)) {
    const char* advice = !is_short ? ""
                         : outline_.separator == ','
                             ? "; with decimal commas, separate the cells by semicolons"
                             : "; give every column a name, also that of the rows' numbers";
    if (!header.empty())
      misfit_ = fmt::format("the header in row {} has {}, and the rows have {}{}",
                            outline_.header_line, counted(header.size(), "cell"), outline_.cells,
                            outline_.cells == 1 ? "; use the same separator in both" : advice);
    // Decimal commas would have cut each number in two.
    if (outline_.separator == ',' && is_short && vocabulary_.is_in(header)) refuse(misfit_);
    columns_.assign(outline_.numbers, {});
    return;
  }
  const bool has_repeats = std::set(header.begin(), header.end()).size() < header.size();
  const Names above = outline_.titles.empty() ? Names() : outline_.titles.back();
  add_units(outline_.units);
  if (above.size() > 1 &&
      std::ranges::all_of(above, [](const auto& cell) { return cell.empty() || find_unit(cell); }))
    return add_units(above);
  std::string track;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (i < above.size() && !above[i].empty()) track = above[i];
    if (has_repeats) columns_[i].track = track;
    const std::optional<Unit> unit = track.ends_with(')') || track.ends_with(']')
                                         ? find_unit(read_heading(track).units)
                                         : std::nullopt;
    if (unit && !unit->is_base() && columns_[i].units.empty() && i < above.size() &&
        !above[i].empty())
      refuse_column(
          i, "has no units, but stands under " + in_quotes(track) + "; give each heading its own");
  }
}

void TextTable::add_units(const Names& row) {
  for (std::size_t i = 0; i < std::min(row.size(), columns_.size()); ++i) {
    std::string units = read_heading(row[i]).text;
    std::erase_if(units, [](char c) { return std::strchr("()[]", c) != nullptr; });
    if (units.empty() || units == "-") continue;
    if (!columns_[i].units.empty() && find_unit(columns_[i].units) != find_unit(units))
      refuse_column(i, "has other units in the row beside it: " + in_quotes(units));
    columns_[i].units = units;
  }
}

bool TextTable::is_skipped() const {
  if ((cells_.size() == 1 && cells_[0].empty()) || is_comment(cells_)) return true;
  const auto is_number = [](const auto& cell) {
    return read_cell(cell).kind == CellValue::Kind::number;
  };
  if (std::ranges::any_of(cells_, is_number)) return false;
  const Names words = as_headings(cells_, outline_.separator);
  if (words.empty()) return false;
  if (words == outline_.header || words == outline_.units) return true;
  if (vocabulary_.is_in(words) || is_row_of_units(words, outline_.header))
    refuse_row("has other names or units than the header; give the file one header");
  return false;
}

void TextTable::check_length() {
  const std::size_t filled = as_headings(cells_, '\n').size();
  for (std::size_t i = columns_.size(); i < filled; ++i) {
    if (read_cell(cells_[i]).kind == CellValue::Kind::number || find_unit(cells_[i]))
      refuse_row(fmt::format("has {} cells, and the table has {}", filled,
                             counted(columns_.size(), "column")));
  }
  // Between spaces, nothing shows which cell is missing.
  if (outline_.separator == ' ' && filled < outline_.numbers) cells_.resize(1);
}

bool TextTable::next_row() {
  try {
    while (rows_.read_row(cells_)) {
      if (is_skipped()) continue;
      if (cells_.size() != columns_.size() || cells_.back().empty()) check_length();
      for (const std::string& cell : cells_) {
        // Two ditto marks make one quoted cell of all the rows between them.
        if (cell.find('\n') != std::string::npos &&
            std::ranges::count(cell, outline_.separator) + 1 >= std::ssize(columns_))
          refuse_row("has a quote that takes in the next row; remove it");
      }
      cells_.resize(columns_.size());
      return true;
    }
  } catch (const std::invalid_argument& error) {
    refuse_row(error.what());
  }
  check_whole();
  return false;
}

TextTable::Value TextTable::value(std::size_t column, std::string_view base) {
  const std::string& units = columns_[column].units;
  const std::optional<Unit> of_column = base.empty() ? std::nullopt : units_[column];
  if (!base.empty() && !units.empty() && (!of_column || of_column->base != base)) {
    refuse_column(column, fmt::format("has the units {}, which are not known for it; write {}",
                                      in_quotes(units), alternatives(units_for(base))));
  }
  const std::string& cell = cells_[column];
  auto [kind, number, own] = read_cell(cell);
  if (kind == CellValue::Kind::missing) return {not_a_number};
  if (kind == CellValue::Kind::text) {
    const bool is_grouped = std::ranges::count(cell, ',') + std::ranges::count(cell, '.') > 1 &&
                            cell.find(' ') == std::string::npos;
    refuse_cell(column,
                fmt::format("must be a plain number{}, got {}",
                            is_grouped ? ", with one decimal mark and no thousands separator" : "",
                            in_quotes(cell)));
  }
  if (own == Unit{"rad"} && base == "rad/s" && mentions_pi(cell)) own = Unit{"rad/s"};
  if (own && (own->base != base || own != of_column.value_or(*own)))
    refuse_cell(column, "has other units than its column, got " + in_quotes(cell));
  note_decimal_mark(column);

  const std::optional<Unit> unit = own ? own : of_column;
  if (!base.empty() && (unit ? !unit->is_base() : number != 0)) {
    UnitsSeen& seen = units_seen_[std::string(base)];
    std::string& first = unit ? seen.converted : seen.bare;
    if (first.empty()) first = place(column);
  }
  return {canonical(unit ? unit->in_base(number) : number), unit};
}

std::vector<double> TextTable::read(const std::vector<std::pair<std::size_t, std::string>>& wanted,
                                    std::size_t most_rows) {
  std::vector<double> values;
  const auto has = [&](CellValue::Kind kind) {
    return std::ranges::any_of(
        wanted, [&](const auto& each) { return read_cell(cells_.at(each.first)).kind == kind; });
  };
  for (std::size_t rows = 0; next_row();) {
    if (!has(CellValue::Kind::number) && has(CellValue::Kind::text)) continue;
    if (++rows > most_rows) refuse("it is too long: the limit is " + counted(most_rows, "row"));
    for (const auto& [column, base] : wanted) values.push_back(value(column, base).number);
  }
  return values;
}

void TextTable::note_decimal_mark(std::size_t column) {
  const std::string& cell = cells_[column];
  const std::size_t at = cell.find_first_of(".,");
  has_whole_numbers_ |= at == std::string::npos;
  if (at == std::string::npos) return;
  Mark& mark = cell[at] == ',' ? comma_ : point_;
  if (mark.count++ == 0) mark.first = fmt::format("{} has {}", place(column), in_quotes(cell));
  if (mark.is_sure) return;
  const std::size_t first = cell.find_first_of("0123456789");
  const std::size_t end = std::min(cell.find_first_not_of("0123456789", at + 1), cell.size());
  const bool has_exponent = cell.find("10^") != std::string::npos ||
                            (end < cell.size() && (cell[end] == 'e' || cell[end] == 'E'));
  mark.is_sure =
      first > at || at - first > 3 || cell[first] == '0' || end != at + 4 || has_exponent;
}

void TextTable::check_whole() const {
  if (comma_.count > 0 && point_.count > 0)
    refuse(comma_.first +
           ", and other cells have points; use one decimal mark, and no thousands separator");
  // Files with semicolons come from where the point groups thousands, and others from where the
  // comma does. Among many grouped numbers, some would be below a thousand.
  const Mark& doubtful = outline_.separator == ';' ? point_ : comma_;
  if (doubtful.count > 0 && !doubtful.is_sure && (has_whole_numbers_ || doubtful.count < 100))
    refuse(doubtful.first +
           ", which may be thousands; write it with a fourth decimal, or with no separator");
  for (const auto& [base, seen] : units_seen_) {
    if (!seen.bare.empty() && !seen.converted.empty())
      refuse(fmt::format("{} has no units, while {} is not in {}; give both their units", seen.bare,
                         seen.converted, base));
  }
}

std::string TextTable::place(std::size_t column) const {
  const std::string& heading = columns_[column].text;
  return fmt::format("row {}, column {}{}", rows_.line(), column + 1,
                     heading.empty() ? "" : " (" + in_quotes(heading) + ")");
}

void TextTable::refuse(const std::string& cause) const {
  throw InputError(
      fmt::format("{}: {}{}", source_, cause,
                  is_utf8(text_) ? "" : ". The file is not UTF-8; save it as CSV UTF-8"));
}

void TextTable::refuse_row(const std::string& cause) const {
  refuse(fmt::format("row {} {}", rows_.line(), cause));
}

void TextTable::refuse_column(std::size_t column, const std::string& cause) const {
  refuse(fmt::format("column {} ({}) {}", column + 1, in_quotes(columns_[column].text), cause));
}

void TextTable::refuse_cell(std::size_t column, const std::string& cause) const {
  refuse(place(column) + " " + cause);
}

}  // namespace dpchaos::detail
