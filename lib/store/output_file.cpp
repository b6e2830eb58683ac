#include "store/output_file.hpp"

#include "config/limits.hpp"

namespace dpchaos::detail {

OutputFile::OutputFile(const std::filesystem::path& path) : replacement_(path) {
  guarded([&] {
    const H5::FileAccPropList access = hdf5::file_access();
    const H5::FileCreatPropList options;
    // Readers list the variables in the order in which the measures declare them.
    hdf5::check(
        H5Pset_link_creation_order(options.getId(), H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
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
  on_exit(
      [](int status, void* /*unused*/) {
        std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
  errno = cause;
}

void OutputFile::add_table(const StartTable& table) {
  if (table.rows <= limits::written_starts || table.values.empty()) return;
  guarded([&] {
    // In a group of its own, where xarray does not look for variables.
    const Index shape{table.rows, table.keys.size()};
    const H5::Group group = file().createGroup(hdf5::table_group);
    hdf5::write(
        group.createDataSet(hdf5::table_values, H5::PredType::IEEE_F64LE, hdf5::space(shape)),
        Box::whole(shape), table.values);
  });
}

void OutputFile::finish(int format, const Provenance& provenance, Existing existing) {
  guarded([&] {
    H5::H5File& root = file();
    hdf5::annotate(root, attributes_of(provenance, format));
    root.flush(H5F_SCOPE_GLOBAL);
    datasets().clear();
    root.close();
    open_.reset();
  });
  replacement_.commit(existing);
}

}  // namespace dpchaos::detail
