#pragma once

#include "store/hdf5.hpp"

namespace dpchaos::detail {

/// How a variable's values lie in a file, which another program may have saved again.
class StoredValues {
 public:
  /// `places` has, for each of the dataset's dimensions, its place among the variable's axes. An
  /// axis that was cut to one point has no dimension.
  StoredValues(const H5::DataSet& dataset, Index places)
      : dataset_(dataset),
        places_(std::move(places)),
        fill_(number("_FillValue", not_a_number)),
        scale_(number("scale_factor", 1)),
        offset_(number("add_offset", 0)) {}

  [[nodiscard]] bool has_fill_value() const { return !std::isnan(fill_); }

  /// In the order of the variable's axes.
  [[nodiscard]] std::vector<double> read(const Box& box) const {
    Box stored;
    for (const std::size_t place : places_) stored.append(box.offset[place], box.count[place]);
    std::vector<double> values = hdf5::read(dataset_, stored);
    if (!std::isnan(fill_) || scale_ != 1 || offset_ != 0) {
      for (double& value : values) value = value == fill_ ? not_a_number : value * scale_ + offset_;
    }
    if (std::ranges::is_sorted(places_)) return values;
    std::vector<double> ordered(values.size());
    for (std::size_t cell = 0; cell < ordered.size(); ++cell) {
      const Index index = box.index_of(cell);
      std::size_t source = 0;
      for (const std::size_t place : places_)
        source = source * box.count[place] + index[place] - box.offset[place];
      ordered[cell] = values[source];
    }
    return ordered;
  }

 private:
  [[nodiscard]] double number(const char* attribute, double otherwise) const {
    return dataset_.attrExists(attribute) ? hdf5::number_of(dataset_, attribute) : otherwise;
  }

  H5::DataSet dataset_;
  Index places_;
  // The netCDF conventions for missing and packed values.
  double fill_;
  double scale_;
  double offset_;
};

}  // namespace dpchaos::detail
