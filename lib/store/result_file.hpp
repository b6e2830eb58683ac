// Users cut, sort, mask and transpose results with xarray and save them again. So the axes and the
// variables are read from the file itself, and the stored config gives only their order.
#pragma once

#include <filesystem>

#include "store/stored_result.hpp"

namespace dpchaos::detail {

class ResultFile final : public StoredResult {
 public:
  /// Throws InputError if the file is not a whole result that this version can read.
  explicit ResultFile(const std::filesystem::path& path);
  ~ResultFile() override;

  [[nodiscard]] std::vector<double> read(const StoredVariable& variable,
                                         const Box& box) const override;

 private:
  void list_contents();
  void add_variable(const std::string& name, const Variable* declared, const Names& points);

  struct Open;
  std::unique_ptr<Open> open_;
};

}  // namespace dpchaos::detail
