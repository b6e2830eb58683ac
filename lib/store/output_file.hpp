// What writing a result, a shard and a study's file share.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "store/hdf5.hpp"
#include "store/replacement.hpp"
#include "store/seal.hpp"
#include "store/writer.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

/// An HDF5 file that takes its name once it is whole, and leaves nothing behind otherwise. Failures
/// are std::runtime_error.
class OutputFile {
 public:
  explicit OutputFile(const Destination& destination);
  ~OutputFile();

  void add_axis(const Dimension& axis, const Attributes& attributes);
  /// On axes that have been added. With none, it is a single number.
  void add_variable(const std::string& name, ValueType type, const Names& axes, const Index& chunk,
                    const Attributes& attributes);
  /// A list of bytes that can grow.
  void add_bytes(const std::string& name);
  /// Stores a table that is too long for the config to repeat.
  void add_table(const StartTable& table);

  /// Lets `use` read and write the values of a dataset. Add all variables first: that keeps the
  /// values together, as the bulk that opening the file need not check.
  void with_values(const std::string& name, const std::function<void(const H5::DataSet&)>& use);

  /// Must come between writing whole chunks and reading them back.
  void settle(const std::string& name);

  void finish(const Attributes& root);

 private:
  struct Open {
    H5::H5File file;
    std::map<std::string, H5::DataSet> datasets{};
  };

  /// Every use of HDF5 goes through this, which turns its errors into one line.
  void guarded(const std::function<void()>& use);
  /// The same for a use that may store text, which ends the bulk.
  void describing(const std::function<void()>& use);
  [[nodiscard]] std::uint64_t size() const;
  void abandon();

  Replacement replacement_;
  std::unique_ptr<Open> open_;
  Bulk bulk_;
};

}  // namespace dpchaos::detail
