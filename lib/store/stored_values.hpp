#pragma once

#include <mutex>

#include "store/hdf5.hpp"

// HDF5 2 gave H5Dread_chunk another argument, and kept the old form under this name.
#if H5_VERS_MAJOR < 2
#define H5Dread_chunk1 H5Dread_chunk
#endif

namespace dpchaos::detail {

/// How a variable's values lie in a file, which another program may have saved again.
class StoredValues {
 public:
  /// `places` has, for each of the dataset's dimensions, its place among the variable's axes. An
  /// axis that was cut to one point has no dimension. Readers hold the file's `mutex` while they
  /// are in HDF5.
  StoredValues(const H5::DataSet& dataset, Index places, std::mutex& mutex)
      : mutex_(mutex),
        dataset_(dataset),
        places_(std::move(places)),
        fill_(number("_FillValue", not_a_number)),
        scale_(number("scale_factor", 1)),
        offset_(number("add_offset", 0)) {
    find_own_chunks();
  }

  [[nodiscard]] bool has_fill_value() const { return !std::isnan(fill_); }

  /// In the order of the variable's axes.
  [[nodiscard]] std::vector<double> read(const Box& box) const {
    Box stored;
    for (const std::size_t place : places_) stored.append(box.offset[place], box.count[place]);
    std::vector<double> values = read_stored(stored);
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

  void find_own_chunks() {
    const H5::DSetCreatPropList options = dataset_.getCreatePlist();
    std::vector<H5Z_filter_t> filters(static_cast<std::size_t>(options.getNfilters()));
    for (unsigned i = 0; i < filters.size(); ++i)
      filters[i] =
          H5Pget_filter2(options.getId(), i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (filters != std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE, H5Z_FILTER_FLETCHER32})
      return;
    for (const ValueType type : {ValueType::float64, ValueType::int64, ValueType::int8}) {
      if (dataset_.getDataType() == hdf5::stored_type(type)) type_ = type;
    }
    std::vector<hsize_t> chunk(places_.size());
    options.getChunk(static_cast<int>(chunk.size()), chunk.data());
    chunk_.assign(chunk.begin(), chunk.end());
  }

  /// Chunks that we packed are unpacked outside the lock. HDF5's cache is better for small parts of
  /// them, and HDF5 also has the last word on any that seems damaged.
  [[nodiscard]] std::vector<double> read_stored(const Box& box) const {
    if (type_ && box.size() > 0) {
      const std::vector<Box> chunks = blocks_over(box, chunk_);
      std::vector<double> values(box.size());
      const auto copy = [&](const Box& chunk) {
        const auto found = unpack_chunk(packed(chunk), *type_, chunk.size());
        if (found) copy_shared(chunk, *found, box, values);
        return found.has_value();
      };
      if (chunks.size() * product(chunk_) <= 4 * box.size() && std::ranges::all_of(chunks, copy))
        return values;
    }
    const std::lock_guard lock(mutex_);
    H5::Exception::dontPrint();
    return hdf5::read(dataset_, box);
  }

  /// Empty unless the chunk is stored with all filters.
  [[nodiscard]] std::string packed(const Box& chunk) const {
    const std::vector<hsize_t> offset = hdf5::sizes(chunk.offset);
    const std::lock_guard lock(mutex_);
    H5::Exception::dontPrint();  // A thread-safe HDF5 has this setting for each thread.
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset_.getId(), offset.data(), &size) < 0 || size == 0)
      return "";
    std::string bytes(size, '\0');
    std::uint32_t skipped = 0;
    const bool found =
        H5Dread_chunk1(dataset_.getId(), H5P_DEFAULT, offset.data(), &skipped, bytes.data()) >= 0;
    return found && skipped == 0 ? bytes : "";
  }

  std::mutex& mutex_;
  std::optional<ValueType> type_;  ///< Nothing unless the chunks are packed as ours are.
  Index chunk_;
  H5::DataSet dataset_;
  Index places_;
  // The netCDF conventions for missing and packed values.
  double fill_;
  double scale_;
  double offset_;
};

}  // namespace dpchaos::detail
