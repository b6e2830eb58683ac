// The one reader of tables, for starts and for measured motion. docs/tables.md lists what it reads.
#pragma once

#include <filesystem>
#include <map>

#include "text/delimited.hpp"
#include "text/table_outline.hpp"

namespace dpchaos::detail {

struct TextColumn : Heading {
  std::string track{};  ///< The name above it, where a file has several tracks.
};

/// Throws InputError if the file cannot be read, is larger than that, or is no text.
std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes);

/// Reads row by row. Whatever is wrong or ambiguous throws InputError, with its row and column.
class TextTable {
 public:
  struct Value {
    double number = 0;
    std::optional<Unit> unit{};  ///< That it had in the file, in its cell or in its heading.
  };

  /// The text must outlive it. `source` names it in messages.
  TextTable(std::string_view text, std::string source, Vocabulary vocabulary);

  /// Their headings are empty if the file has no header, or one of another length than the rows.
  [[nodiscard]] const std::vector<TextColumn>& columns() const { return columns_; }
  /// In that second case, what is wrong. Otherwise it is empty.
  [[nodiscard]] const std::string& misfit() const { return misfit_; }

  /// The cells of each line above the header.
  [[nodiscard]] const std::vector<Names>& titles() const { return outline_.titles; }

  /// Skips blank lines, comments and repeats of the header. False at the end, where it also refuses
  /// decimal marks and units that leave the values in doubt.
  bool next_row();
  [[nodiscard]] const std::string& cell(std::size_t column) const { return cells_[column]; }

  /// The cell's number in the unit `base`, or NaN if it has no value. Without a base it is the
  /// number as written, whatever the heading says.
  Value value(std::size_t column, std::string_view base);

  /// The values of all further rows, for columns that are each given with their base. A row of mere
  /// words is left out.
  std::vector<double> read(const std::vector<std::pair<std::size_t, std::string>>& wanted,
                           std::size_t most_rows);

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_row(const std::string& cause) const;
  [[noreturn]] void refuse_column(std::size_t column, const std::string& cause) const;
  [[noreturn]] void refuse_cell(std::size_t column, const std::string& cause) const;

 private:
  /// What the cells with one decimal mark have shown.
  struct Mark {
    std::string first{};
    std::size_t count = 0;
    bool is_sure = false;  ///< That it does not group thousands.
  };
  /// The first values of one base unit that had no units, and that had other ones.
  struct UnitsSeen {
    std::string bare{};
    std::string converted{};
  };

  void name_columns();
  void add_units(const Names& row);
  [[nodiscard]] bool is_skipped() const;
  void check_length();
  void note_decimal_mark(std::size_t column);
  void check_whole() const;
  [[nodiscard]] std::string place(std::size_t column) const;

  std::string_view text_;
  std::string source_;
  Vocabulary vocabulary_;
  TableOutline outline_;
  DelimitedText rows_;
  std::vector<TextColumn> columns_;
  std::vector<std::optional<Unit>> units_;
  std::string misfit_;
  Names cells_;
  Mark comma_;
  Mark point_;
  bool has_whole_numbers_ = false;
  std::map<std::string, UnitsSeen> units_seen_;
};

}  // namespace dpchaos::detail
