#include "config/table_file.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cstring>
#include <fstream>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "config/table_header.hpp"
#include "dpchaos/errors.hpp"
#include "text/delimited.hpp"

namespace dpchaos::detail {
namespace {

namespace fs = std::filesystem;

std::string text_of_file(const fs::path& path, const Field& named_by) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  std::ifstream file;
  if (!error) file.open(path, std::ios::binary);
  if (!file.is_open())
    named_by.refuse(fmt::format("names {}, which cannot be read: {}", in_quotes(path.string()),
                                error ? error.message() : std::strerror(errno)));
  if (size > limits::table_bytes)
    named_by.refuse(fmt::format("names a file of more than {} GiB", limits::table_bytes >> 30U));
  std::string text(size, '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
  if (text.find('\0') != std::string::npos)
    named_by.refuse(fmt::format("names {}, which is not UTF-8 text; save it as CSV UTF-8",
                                in_quotes(path.string())));
  return text.starts_with("\ufeff") ? text.substr(3) : text;
}

/// Where spaces separate the cells, a comment sign and units in brackets are cells of their own.
void rejoin_header(Names& cells) {
  std::erase_if(cells, [](const std::string& cell) { return cell.empty() || cell == "#"; });
  for (std::size_t i = cells.size(); i-- > 1;) {
    if (cells[i][0] != '(' && cells[i][0] != '[') continue;
    cells[i - 1] += cells[i];
    cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

struct Header {
  std::string_view from_here;
  std::size_t line = 0;
  char separator = ',';
  std::size_t keys = 0;
  Names cells{};
};

/// Of the first lines, the one that names the most keys, under the separator that shows the most.
Header find_header(std::string_view text) {
  Header best;
  for (std::size_t line = 1; line <= 100 && !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    for (const char separator : {'\t', ';', ',', '|', '\n', ' '}) {
      Header found{text, line, separator};
      try {
        DelimitedText(text.substr(0, end + 1000), separator).read_row(found.cells);
      } catch (const std::invalid_argument&) {
        continue;
      }
      if (separator == ' ') rejoin_header(found.cells);
      // Without its separator, the line is one column.
      if (found.cells.size() == 1 && separator != '\n') continue;
      for (const std::string& cell : found.cells) {
        const std::optional<Heading> heading = read_heading(cell);
        found.keys += heading && heading->divisor() ? 1 : 0;
      }
      // A title may mention as many keys as the header below it.
      if (found.keys > best.keys ||
          (found.keys == best.keys && found.keys > 0 && line > best.line &&
           found.cells != best.cells && separator != ' '))
        best = found;
    }
    if (best.keys > 0 && line > best.line &&
        text.find_first_of("0123456789") < std::min(end, text.find_first_not_of("\"+-., \t;|") + 1))
      break;
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return best;
}

class TableReader {
 public:
  TableReader(const fs::path& path, const Header& header, Shape shape, bool is_driven,
              const Field& named_by)
      : name_(path.string()),
        header_(header),
        rows_(header.from_here, header.separator, header.line),
        named_by_(named_by),
        is_driven_(is_driven || std::ranges::any_of(header.cells, is_amplitude)) {
    rows_.read_row(header_row_);
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      const std::optional<Heading> heading = heading_of(header.cells[i]);
      if (!heading || !heading->divisor()) continue;
      if (table_.sets(heading->key))
        refuse(i, fmt::format("is the second column of {}", quantity(heading->key).name));
      if (quantity(heading->key).group == Group::rigid && shape != Shape::rigid)
        refuse(i, "needs pendulum.shape: rigid");
      table_.keys.push_back(heading->key);
      columns_.push_back({i, *heading});
    }
    check_other_columns();
  }

  StartTable read() {
    try {
      for (Names cells; rows_.read_row(cells);) {
        if (std::ranges::all_of(cells, &std::string::empty) || is_comment(cells[0]) ||
            cells == header_row_)
          continue;
        if (table_.rows > 0 || !read_units(cells)) read_row(cells);
      }
    } catch (const std::invalid_argument& error) {
      refuse_row(error.what());
    }
    if (!table_) throw InputError(name_ + ": there are no rows below the header");
    check_decimal_marks();
    return std::move(table_);
  }

 private:
  struct Column {
    std::size_t index;
    Heading heading;
    double divisor = heading.divisor().value_or(1);
    bool has_warned = false;
  };
  /// The first cell with this decimal mark, and whether any shows that it does not group thousands.
  struct Mark {
    std::string first_place{};
    bool is_sure = false;
  };

  static bool is_amplitude(const std::string& cell) {
    const std::optional<Heading> heading = read_heading(cell);
    return heading && std::ranges::count(amplitude_keys, heading->key) > 0;
  }

  /// Where nothing drives, a column called phase or frequency holds notes.
  [[nodiscard]] std::optional<Heading> heading_of(const std::string& cell) const {
    const std::optional<Heading> heading = read_heading(cell);
    return heading && quantity(heading->key).group == Group::drive && !is_driven_ ? std::nullopt
                                                                                  : heading;
  }

  /// A label such as #3 is none, and nor is what a spreadsheet shows for a broken formula, such as
  /// #N/A.
  static bool is_comment(const std::string& cell) { return cell == "#" || cell.starts_with("# "); }

  [[nodiscard]] std::string place(std::size_t column) const {
    return fmt::format("{}: row {}, column {} ({})", name_, rows_.line(), column + 1,
                       in_quotes(header_.cells[column]));
  }
  [[noreturn]] void refuse(std::size_t column, const std::string& cause) const {
    throw InputError(place(column) + " " + cause);
  }
  [[noreturn]] void refuse_row(const std::string& cause) const {
    throw InputError(fmt::format("{}: row {} {}", name_, rows_.line(), cause));
  }

  /// A column of notes is left out, but not one that may have been meant for a key.
  void check_other_columns() const {
    Names missing =
        is_driven_ ? settable_keys() : keys_of({Group::start, Group::pendulum, Group::rigid});
    for (const Key key : table_.keys) std::erase(missing, quantity(key).name);
    Names unused;
    for (std::size_t i = 0; i < header_.cells.size(); ++i) {
      const std::string& cell = header_.cells[i];
      if (cell.empty() || std::ranges::count(columns_, i, &Column::index) > 0) continue;
      unused.push_back(in_quotes(cell));
      const std::optional<Heading> heading = heading_of(cell);
      if (heading && (table_.sets(heading->key) || heading->is_uncertainty())) continue;
      if (heading)
        refuse(i, fmt::format("has units that are not known; write them as {}{}",
                              quantity(heading->key).units,
                              quantity(heading->key).group == Group::start ? " or in deg" : ""));
      const std::string name(trimmed(cell.substr(0, cell.find_first_of("([/"))));
      if (const std::string advice = suggestion(name, missing);
          name.size() >= 4 && advice.starts_with("did you mean"))
        refuse(i, "is an unknown key; " + advice);
    }
    if (!unused.empty())
      named_by_.warn(fmt::format("has columns that name no key, and are not used: {}",
                                 alternatives(unused, "and")));
  }

  /// Returns whether this row gives the columns' units.
  bool read_units(const Names& cells) {
    std::vector<Column> with_units = columns_;
    bool has_any = false;
    for (Column& column : with_units) {
      if (column.index >= cells.size() || cells[column.index].empty() || cells[column.index] == "-")
        continue;
      const std::optional<double> divisor =
          Heading{column.heading.key, plain_units(cells[column.index])}.divisor();
      if (!divisor || (!column.heading.units.empty() && *divisor != column.divisor)) return false;
      column.heading.units = plain_units(cells[column.index]);
      column.divisor = *divisor;
      has_any = true;
    }
    if (has_any) columns_ = with_units;
    return has_any;
  }

  void read_row(Names& cells) {
    while (cells.back().empty()) cells.pop_back();
    const auto named = static_cast<std::size_t>(
        header_.cells.rend() - std::ranges::find_if_not(header_.cells.rbegin(),
                                                        header_.cells.rend(), &std::string::empty));
    if (cells.size() > named) {
      refuse_row(fmt::format(
          "has {} cells, and the header has {}{}", cells.size(), named,
          header_.separator == ','   ? "; with decimal commas, separate the cells by semicolons"
          : header_.separator == ' ' ? "; give every column a name, also that of the rows' numbers"
                                     : ""));
    }
    if (cells.size() == 1 && columns_.size() > 1 &&
        cells[0].find_first_of(",;\t|") != std::string::npos)
      refuse_row("has one cell; use the same separator in the header and the rows");
    cells.resize(header_.cells.size());
    if (static_cast<double>(++table_.rows) > limits::axis_values)
      refuse_row("is past the limit of " + counted(limits::axis_values, "start"));
    for (Column& column : columns_) table_.values.push_back(read_cell(column, cells[column.index]));
  }

  double read_cell(Column& column, std::string& cell) {
    const Quantity& of = quantity(column.heading.key);
    if (cell.empty()) refuse(column.index, "is empty");
    if (std::ranges::count(cell, ',') + std::ranges::count(cell, '.') > 1)
      refuse(column.index,
             "must have one decimal mark and no thousands separator, got " + in_quotes(cell));
    note_decimal_mark(column.index, cell);
    std::ranges::replace(cell, ',', '.');
    TypedNumber number;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number.value);
    if (error != std::errc() || end != cell.data() + cell.size()) number = read_typed(column, cell);
    const double value =
        canonical(!number.bare                          ? number.value
                  : column.divisor == 0                 ? from_degrees(number.value)
                  : column.divisor == Heading::of_hertz ? number.value * (2 * pi)
                                                        : number.value / column.divisor);
    if (const std::string fault = number_fault(value, of.units, of.sign); !fault.empty())
      refuse(column.index, fault);
    table_.has_degrees = table_.has_degrees || number.in_degrees || column.divisor == 0;
    if (of.is_angle() && number.bare && column.heading.units.empty() && abs(value) > 6.3 &&
        !std::exchange(column.has_warned, true))
      named_by_.warn(fmt::format(
          "has {0} = {1} radians in row {2}; for degrees, name the column \"{0} (deg)\"", of.name,
          value, rows_.line()));
    return value;
  }

  [[nodiscard]] TypedNumber read_typed(const Column& column, const std::string& cell) const {
    TypedNumber number;
    const auto [end, failure] =
        std::from_chars(cell.data(), cell.data() + cell.size(), number.value);
    // These units keep their case: Mm is not mm.
    const std::string_view units = trimmed(std::string_view(end, cell.data() + cell.size()));
    const double divisor = Heading{column.heading.key, std::string(units)}.divisor().value_or(1);
    if (failure == std::errc() && divisor > 1 &&
        (column.heading.units.empty() || divisor == column.divisor)) {
      number.value /= divisor;
      number.bare = false;
      return number;
    }
    try {
      number = parse_number(cell, quantity(column.heading.key).units);
    } catch (const std::invalid_argument& error) {
      refuse(column.index, error.what());
    }
    // A spreadsheet may have turned a number into a date, which looks like a formula.
    const bool is_computed = std::ranges::any_of(
        number.formula.steps,
        [](const Formula::Step& step) { return step.operation > Operation::negate; });
    if ((number.bare && is_computed) || cell.starts_with('('))
      refuse(column.index, "must be a plain number, got " + in_quotes(cell));
    const bool repeats_units = column.divisor == 0 ? number.in_degrees
                                                   : column.divisor == Heading::of_hertz &&
                                                         lower_case(cell).ends_with("hz");
    if (!number.bare && column.divisor != 1 && !repeats_units)
      refuse(column.index, "has other units than its column, got " + in_quotes(cell));
    return number;
  }

  void note_decimal_mark(std::size_t column, const std::string& cell) {
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string::npos) return;
    Mark& mark = cell[at] == ',' ? comma_ : point_;
    if (mark.first_place.empty())
      mark.first_place = fmt::format("{} has {}", place(column), in_quotes(cell));
    const std::size_t first = cell.find_first_of("0123456789");
    const bool may_group = first < at && at - first <= 3 && cell[first] != '0' &&
                           cell.size() == at + 4 &&
                           cell.find_first_not_of("0123456789", at + 1) == std::string::npos;
    mark.is_sure = mark.is_sure || !may_group;
  }

  void check_decimal_marks() const {
    const bool has_commas = !comma_.first_place.empty();
    const bool has_points = !point_.first_place.empty();
    if (has_commas && has_points)
      throw InputError(
          comma_.first_place +
          ", and other cells have points; use one decimal mark, and no thousands separator");
    if (has_commas && !comma_.is_sure && header_.separator != ';')
      throw InputError(comma_.first_place +
                       ", which may be thousands; write a decimal point, or no separator");
    if (has_points && !point_.is_sure && header_.separator == ';')
      named_by_.warn("reads points as decimal marks, and not as thousands: " + point_.first_place);
  }

  std::string name_;
  const Header& header_;
  DelimitedText rows_;
  const Field& named_by_;
  bool is_driven_;
  Names header_row_;
  std::vector<Column> columns_;
  Mark comma_;
  Mark point_;
  StartTable table_;
};

}  // namespace

StartTable read_table_file(const fs::path& path, Shape shape, bool is_driven,
                           const Field& named_by) {
  const std::string text = text_of_file(path, named_by);
  const Header header = find_header(text);
  try {
    if (header.keys > 0) return TableReader(path, header, shape, is_driven, named_by).read();
    throw InputError(
        path.string() +
        ": no line names the columns; begin with a header of start, pendulum or drive keys, "
        "such as theta1 (deg),theta2 (deg)");
  } catch (const InputError& error) {
    if (boost::locale::conv::utf_to_utf<char>(text) == text) throw;
    throw InputError(std::string(error.what()) + ". The file is not UTF-8; save it as CSV UTF-8");
  }
}

}  // namespace dpchaos::detail
