#pragma once

#include "store/stored_result.hpp"

namespace dpchaos::detail {

/// A result that has no file. It is filled as a file is, and then reads the same.
class MemoryResult final : public StoredResult {
 public:
  /// The plan must live until `finish`. Throws InputError if the machine's memory is too small.
  explicit MemoryResult(const Plan& plan);

  void write(const Tile& tile);
  void finish(Provenance provenance);

  [[nodiscard]] std::vector<double> read(const StoredVariable& variable,
                                         const Box& box) const override;
  /// All of a variable's values, without a copy.
  [[nodiscard]] std::span<double> values(const std::string& name) { return values_.at(name); }

 private:
  void write_tile(const Tile& tile);
  void write_box(const std::string& name, const Box& box, std::span<const double> values);

  const Plan& plan_;
  std::map<std::string, std::vector<double>> values_;
};

}  // namespace dpchaos::detail
