// The axes and variables that a result file holds. Users cut, sort, mask and transpose results with
// xarray and save them again, so all of it is read from the file. The stored config gives only the
// order.
#pragma once

#include "io/input_file.hpp"
#include "io/result_file.hpp"

namespace dpchaos::detail {

/// How a variable's values lie in the file.
struct Storage {
  H5::DataSet dataset;
  /// For each of the dataset's dimensions, its place among the variable's axes. An axis that was
  /// cut to one point has no dimension.
  Index places;
  // The netCDF conventions for missing and packed values.
  double fill = not_a_number;
  double scale = 1;
  double offset = 0;

  /// In the order of the variable's axes.
  [[nodiscard]] std::vector<double> read(const Box& box) const;
};

/// Throws InputError or H5::Exception.
struct ResultContents {
  explicit ResultContents(const InputFile& input);
  ResultContents(const ResultContents&) = delete;

  std::vector<Dimension> axes;  ///< Those of the starts first.
  std::size_t start_rank = 0;   ///< How many of those there are.
  std::vector<StoredVariable> variables;
  std::map<std::string, Storage> storage;
  bool as_computed = true;  ///< See ResultFile.
};

}  // namespace dpchaos::detail
