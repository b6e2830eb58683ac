// What reading a result and reading a shard share.
#pragma once

#include "store/hdf5.hpp"
#include "store/writer.hpp"

namespace dpchaos::detail {

/// One of our HDF5 files, in a format that this version reads. Throws InputError for any other.
struct InputFile {
  explicit InputFile(const std::filesystem::path& name);

  /// The values of a table that is too long for the config to repeat. Empty if the file has none.
  [[nodiscard]] std::vector<double> table_values() const;

  [[noreturn]] void refuse(std::string_view cause = "it is damaged or cut short") const;

  std::filesystem::path path;
  H5::H5File file;
  double format = 0;
  Provenance provenance;
  Run run;
  Shard shard;
};

}  // namespace dpchaos::detail
