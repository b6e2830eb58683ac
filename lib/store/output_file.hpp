// What writing a result and writing a shard share.
#pragma once

#include "store/hdf5.hpp"
#include "store/replacement.hpp"
#include "store/writer.hpp"

namespace dpchaos::detail {

/// An HDF5 file that takes its name once it is whole, and leaves nothing behind otherwise.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();

  /// Every use of `file` and `datasets` goes through this. It turns HDF5's errors into one line.
  void guarded(const std::function<void()>& use);
  H5::H5File& file() { return open_->file; }
  std::map<std::string, H5::DataSet>& datasets() { return open_->datasets; }

  /// Stores a table that is too long for the config to repeat.
  void add_table(const StartTable& table);

  void finish(int format, const Provenance& provenance, Existing existing);

 private:
  struct Open {
    H5::H5File file;
    std::map<std::string, H5::DataSet> datasets{};
  };
  void abandon();

  Replacement replacement_;
  std::unique_ptr<Open> open_;
};

}  // namespace dpchaos::detail
