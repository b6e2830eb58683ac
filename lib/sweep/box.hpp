// Rectangular pieces of an array whose last index runs fastest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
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

  bool operator==(const Box&) const = default;

  /// The cells that both have.
  [[nodiscard]] Box within(const Box& other) const {
    Box both;
    for (std::size_t d = 0; d < count.size(); ++d) {
      const std::size_t first = std::max(offset[d], other.offset[d]);
      const std::size_t end = std::min(offset[d] + count[d], other.offset[d] + other.count[d]);
      both.append(first, std::max(first, end) - first);
    }
    return both;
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

/// Calls `visit(in_a, in_b, length)` for each run of the cells that two boxes share, with the run's
/// place among the cells of each.
template <class Visit>
void for_each_shared_run(const Box& a, const Box& b, const Visit& visit) {
  const Box both = a.within(b);
  std::size_t length = 1;
  for (std::size_t d = both.count.size(); d-- > 0;) {
    length *= both.count[d];
    if (both.count[d] != a.count[d] || both.count[d] != b.count[d]) break;
  }
  for (std::size_t first = 0, size = both.size(); first < size; first += length) {
    std::size_t in_a = 0;
    std::size_t in_b = 0;
    for (std::size_t d = 0, stride = size; d < both.count.size(); ++d) {
      stride /= both.count[d];
      const std::size_t index = both.offset[d] + first / stride % both.count[d];
      in_a = in_a * a.count[d] + index - a.offset[d];
      in_b = in_b * b.count[d] + index - b.offset[d];
    }
    visit(in_a, in_b, length);
  }
}

/// Copies the cells that the two boxes share.
inline void copy_shared(const Box& from_box, std::span<const double> from, const Box& to_box,
                        std::span<double> to) {
  for_each_shared_run(from_box, to_box,
                      [&](std::size_t source, std::size_t target, std::size_t length) {
                        std::copy_n(&from[source], length, &to[target]);
                      });
}

/// The blocks of this shape, on a grid from index 0, that a box has cells in.
inline std::vector<Box> blocks_over(const Box& box, const Index& block) {
  Box grid;
  for (std::size_t d = 0; d < block.size(); ++d) {
    const std::size_t first = box.offset[d] / block[d];
    grid.append(first, (box.offset[d] + box.count[d] - 1) / block[d] + 1 - first);
  }
  std::vector<Box> blocks;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    Box& each = blocks.emplace_back(Box{grid.index_of(i), block});
    for (std::size_t d = 0; d < block.size(); ++d) each.offset[d] *= block[d];
  }
  return blocks;
}

/// The largest piece of at most `most` cells that cuts a length into pieces of like size.
inline std::size_t even_piece(std::size_t length, std::size_t most) {
  const std::size_t pieces = (length - 1) / std::max<std::size_t>(most, 1) + 1;
  return (length - 1) / pieces + 1;
}

/// The shape of pieces of at most `cells` cells that follow each other in storage order.
inline Index piece_of(Index shape, std::size_t cells) {
  for (std::size_t d = shape.size(); d-- > 0;) {
    const std::size_t length = std::exchange(shape[d], even_piece(shape[d], cells));
    cells /= length;
  }
  return shape;
}

/// Cuts a box into pieces.
class Tiling {
 public:
  Tiling() = default;
  Tiling(const Box& whole, std::size_t cells) : Tiling(whole, piece_of(whole.count, cells)) {}
  Tiling(Box whole, Index piece) : whole_(std::move(whole)), piece_(std::move(piece)) {
    for (std::size_t d = 0; d < piece_.size(); ++d)
      grid_.append(0, (whole_.count[d] - 1) / piece_[d] + 1);
  }

  [[nodiscard]] std::size_t size() const { return grid_.size(); }
  /// The last piece along an axis may be shorter.
  [[nodiscard]] const Index& piece() const { return piece_; }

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
