#pragma once

#include <algorithm>
#include <vector>

#include "numeric/random.hpp"
#include "numeric/rank.hpp"

namespace dpchaos::detail {

/// The percentiles of a stream of values, in bounded memory. They are exact for up to two million
/// values, and past that come from a seeded random sample; the least and the most are always exact.
class Distribution {
 public:
  void add(double value) {
    if (std::isnan(value)) {
      ++missing;
      return;
    }
    least = smaller(least, value);
    most = larger(most, value);
    if (++count <= capacity) return sample_.push_back(value);
    // Reservoir sampling. Every kth value would see only one point of an axis whose length divides
    // k.
    const auto place = static_cast<std::size_t>(random_.uniform() * static_cast<double>(count));
    if (place < capacity) sample_[place] = value;
  }

  /// The least value that has this fraction of all at or below it. Add no more values afterwards.
  double percentile(double fraction) {
    if (sample_.empty()) return not_a_number;
    const auto at =
        sample_.begin() + static_cast<std::ptrdiff_t>(percentile_rank(fraction, sample_.size()));
    std::nth_element(sample_.begin(), at, sample_.end());
    return *at;
  }

  [[nodiscard]] bool is_exact() const { return count <= capacity; }

  std::size_t count = 0;    ///< Of the values that are numbers.
  std::size_t missing = 0;  ///< Of the NaNs.
  double least = infinity;
  double most = -infinity;

 private:
  static constexpr std::size_t capacity = std::size_t{1} << 21U;
  std::vector<double> sample_;
  Random random_{0};
};

}  // namespace dpchaos::detail
