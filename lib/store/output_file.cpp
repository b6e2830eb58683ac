#include "store/output_file.hpp"

#include "process/system.hpp"

#include <hdf5_hl.h>

#include "config/limits.hpp"

namespace dpchaos::detail {

namespace {

/// With a checksum over the values. A single number lies in its header, which has one.
H5::DSetCreatPropList dataset_options(const Index& chunk, bool is_compressed) {
  H5::DSetCreatPropList options;
  hdf5::check(H5Pset_obj_track_times(options.getId(), false));
  // Past eight, attributes would otherwise get a heap and an index, of some kilobytes.
  hdf5::check(H5Pset_attr_phase_change(options.getId(), 32, 6));
  if (chunk.empty()) {
    options.setLayout(H5D_COMPACT);
    return options;
  }
  options.setChunk(static_cast<int>(chunk.size()), hdf5::sizes(chunk).data());
  if (is_compressed) {
    options.setShuffle();
    options.setDeflate(1);
  }
  options.setFletcher32();
  return options;
}

constexpr std::size_t plain_chunk = 1U << 16U;  // In values.

}  // namespace

OutputFile::OutputFile(const Destination& destination) : replacement_(destination) {
  guarded([&] {
    const H5::FileAccPropList access = hdf5::file_access();
    // From this version of the format on, each of HDF5's own structures has a checksum.
    access.setLibverBounds(H5F_LIBVER_V110, H5F_LIBVER_V110);
    const H5::FileCreatPropList options;
    // Readers list the variables in the order in which the measures declare them.
    hdf5::check(
        H5Pset_link_creation_order(options.getId(), H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    // Whatever is added goes to the end of the file, so no text can land in a gap of the bulk.
    options.setFileSpaceStrategy(H5F_FSPACE_STRATEGY_NONE, false, 1);
    open_ = std::make_unique<Open>(
        Open{{replacement_.partial().string(), H5F_ACC_TRUNC, options, access}});
  });
}

OutputFile::~OutputFile() {
  if (open_ && H5Fflush(open_->file.getId(), H5F_SCOPE_GLOBAL) < 0) abandon();
}

void OutputFile::guarded(const std::function<void()>& use) {
  try {
    errno = 0;
    use();
  } catch (const H5::Exception&) {
    abandon();
    replacement_.fail();
  }
}

// Closing a file that cannot be written crashes HDF5. So the file stays open, and at exit the
// process ends before HDF5's own handler can try.
void OutputFile::abandon() {
  [[maybe_unused]] const Open* leaked = open_.release();
  const int cause = errno;
  skip_earlier_exit_handlers();
  errno = cause;
}

std::uint64_t OutputFile::size() const {
  haddr_t end = 0;
  hdf5::check(H5Fget_eoa(open_->file.getId(), &end));
  return end;
}

void OutputFile::describing(const std::function<void()>& use) {
  guarded([&] {
    if (bulk_.first > 0 && bulk_.end == 0) bulk_.end = size();
    use();
  });
}

void OutputFile::with_values(const std::string& name,
                             const std::function<void(const H5::DataSet&)>& use) {
  guarded([&] {
    if (bulk_.first == 0) bulk_.first = size();
    use(open_->datasets.at(name));
  });
}

// After H5Dwrite_chunk, HDF5 1.10 remembers the wrong filters for a dataset of one chunk, and would
// read it back as garbage. Opening the dataset again makes it forget.
void OutputFile::settle(const std::string& name) {
  guarded([&] {
    H5::DataSet& dataset = open_->datasets.at(name);
    hdf5::check(H5Dflush(dataset.getId()));
    dataset.close();
    dataset = open_->file.openDataSet(name);
  });
}

void OutputFile::add_axis(const Dimension& axis, const Attributes& attributes) {
  describing([&] {
    const Index shape{axis.size()};
    H5::DataSet& scale = open_->datasets[axis.name];
    if (axis.labels.empty()) {
      scale = open_->file.createDataSet(
          axis.name, hdf5::stored_type(axis.whole_numbers ? ValueType::int64 : ValueType::float64),
          hdf5::space(shape), dataset_options(piece_of(shape, plain_chunk), false));
      hdf5::write(scale, Box::whole(shape), axis.values);
    } else {
      std::vector<const char*> labels;
      for (const std::string& label : axis.labels) labels.push_back(label.c_str());
      scale = open_->file.createDataSet(axis.name, hdf5::text_type(), hdf5::space(shape));
      scale.write(labels.data(), hdf5::text_type());
    }
    hdf5::check(H5DSset_scale(scale.getId(), axis.name.c_str()));
    hdf5::annotate(scale, attributes);
  });
}

void OutputFile::add_variable(const std::string& name, ValueType type, const Names& axes,
                              const Index& chunk, const Attributes& attributes) {
  describing([&] {
    Index shape;
    for (const std::string& axis : axes)
      shape.push_back(open_->datasets.at(axis).getSpace().getSimpleExtentNpoints());
    const H5::DSetCreatPropList options = dataset_options(chunk, true);
    if (type == ValueType::float64)
      options.setFillValue(H5::PredType::NATIVE_DOUBLE, &not_a_number);
    H5::DataSet& dataset = open_->datasets[name] =
        open_->file.createDataSet(name, hdf5::stored_type(type), hdf5::space(shape), options);
    hdf5::annotate(dataset, attributes);
    for (unsigned d = 0; d < axes.size(); ++d)
      hdf5::check(H5DSattach_scale(dataset.getId(), open_->datasets[axes[d]].getId(), d));
  });
}

void OutputFile::add_bytes(const std::string& name) {
  describing([&] {
    const hsize_t chunk = 1U << 14U;
    const hsize_t none = 0;
    const hsize_t unlimited = H5S_UNLIMITED;
    H5::DSetCreatPropList options;
    options.setChunk(1, &chunk);
    open_->datasets[name] = open_->file.createDataSet(name, H5::PredType::STD_U8LE,
                                                      H5::DataSpace(1, &none, &unlimited), options);
  });
}

void OutputFile::add_table(const StartTable& table) {
  if (table.rows <= limits::written_starts || table.values.empty()) return;
  const Index shape{table.rows, table.keys.size()};
  describing([&] {
    // In a group of its own, where xarray does not look for variables.
    open_->datasets["table/values"] =
        open_->file.createGroup(hdf5::table_group)
            .createDataSet(hdf5::table_values, H5::PredType::IEEE_F64LE, hdf5::space(shape),
                           dataset_options(piece_of(shape, plain_chunk), false));
  });
  with_values("table/values", [&](const H5::DataSet& dataset) {
    hdf5::write(dataset, Box::whole(shape), table.values);
  });
}

void OutputFile::finish(const Attributes& root) {
  describing([&] {
    hdf5::annotate(open_->file, root);
    open_->file.flush(H5F_SCOPE_GLOBAL);
    open_->datasets.clear();
    open_->file.close();
    open_.reset();
  });
  if (!seal(replacement_.partial(), bulk_)) replacement_.fail();
  replacement_.commit();
}

}  // namespace dpchaos::detail
