// Rectangular pieces of an array whose last index runs fastest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

namespace dpchaos::detail {

using Index = std::vector<std::size_t>;

inline std::size_t product(const Index& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

struct Box {
  Index offset;
  Index count;

  static Box whole(const Index& shape) { return {Index(shape.size(), 0), shape}; }

  [[nodiscard]] std::size_t size() const { return product(count); }

  [[nodiscard]] bool contains(const Box& other) const {
    for (std::size_t d = 0; d < count.size(); ++d) {
      if (other.offset[d] < offset[d] || other.count[d] > count[d] ||
          other.offset[d] - offset[d] > count[d] - other.count[d])
        return false;
    }
    return true;
  }

  /// Where the box's `cell`th cell lies in the whole array.
  [[nodiscard]] Index index_of(std::size_t cell) const {
    Index index = offset;
    for (std::size_t d = count.size(); d-- > 0; cell /= count[d]) index[d] += cell % count[d];
    return index;
  }

  void append(std::size_t first, std::size_t length) {
    offset.push_back(first);
    count.push_back(length);
  }
};

/// Calls `visit(in_box, in_array, length)` for each run of a box's cells that follow each other in
/// an array of this shape.
template <class Visit>
void for_each_run(const Box& box, const Index& shape, const Visit& visit) {
  const std::size_t length = box.count.empty() ? 1 : box.count.back();
  for (std::size_t first = 0, size = box.size(); first < size; first += length) {
    const Index index = box.index_of(first);
    std::size_t place = 0;
    for (std::size_t d = 0; d < shape.size(); ++d) place = place * shape[d] + index[d];
    visit(first, place, length);
  }
}

/// Cuts a box into pieces of at most `cells` cells that follow each other in storage order.
class Tiling {
 public:
  Tiling() = default;
  Tiling(Box whole, std::size_t cells) : whole_(std::move(whole)), piece_(whole_.count) {
    Index pieces = piece_;
    for (std::size_t d = piece_.size(); d-- > 0; cells /= whole_.count[d]) {
      const std::size_t most = std::max<std::size_t>(cells, 1);
      pieces[d] = (whole_.count[d] + most - 1) / most;
      piece_[d] = (whole_.count[d] + pieces[d] - 1) / pieces[d];
    }
    grid_ = Box::whole(pieces);
  }

  [[nodiscard]] std::size_t size() const { return grid_.size(); }

  [[nodiscard]] Box operator[](std::size_t i) const {
    Box box;
    const Index position = grid_.index_of(i);
    for (std::size_t d = 0; d < piece_.size(); ++d) {
      const std::size_t first = position[d] * piece_[d];
      box.append(whole_.offset[d] + first, std::min(piece_[d], whole_.count[d] - first));
    }
    return box;
  }

 private:
  Box whole_;
  Index piece_;
  Box grid_;
};

}  // namespace dpchaos::detail
