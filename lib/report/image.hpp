#pragma once

#include <filesystem>

#include "report/coloring.hpp"
#include "report/slice.hpp"
#include "store/destination.hpp"

namespace dpchaos::detail {

/// A map of a result in colours, with one pixel for each cell or for each K x K cells. The last row
/// of cells is at the top.
class Picture {
 public:
  /// The result must outlive it. Throws InputError.
  Picture(const StoredResult& result, const ImageOptions& options);

  [[nodiscard]] std::size_t width() const { return (columns_ - 1) / k_ + 1; }
  [[nodiscard]] std::size_t height() const { return (rows_ - 1) / k_ + 1; }
  /// The values of a variable at the map's cells, from the bottom row up.
  [[nodiscard]] std::vector<double> values_of(const std::string& name) const {
    return read(name, slice_.box);
  }
  [[nodiscard]] const Coloring& coloring() const { return coloring_; }

  /// Fills whole lines of pixels, from this one down. Several threads may call it at once.
  void fill(std::size_t first_line, std::span<std::uint8_t> rgb) const;
  /// Returns a line that tells how to read it.
  [[nodiscard]] std::string write(const Destination& destination,
                                  const std::function<void(double)>& on_progress) const;

 private:
  [[nodiscard]] std::vector<double> read(const std::string& name, Box box) const;
  [[nodiscard]] std::vector<Color> paint(std::size_t first_row, std::size_t end) const;
  [[nodiscard]] std::size_t rows_at_once() const {
    return std::max<std::size_t>((1U << 18U) / columns_, 1);
  }

  const StoredResult& result_;
  Coloring coloring_;
  const StoredVariable& variable_;
  Slice slice_;
  std::size_t columns_, rows_, k_;
};

}  // namespace dpchaos::detail
