// Random starts around each cell of a sweep.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sweep/ties.hpp"

namespace dpchaos::detail {

struct Ensemble {
  std::size_t count = 0;  ///< 0 for no ensemble.
  std::uint64_t seed = 0;
  /// For a cloud: each key's standard deviation, or its half-width if the cloud is uniform.
  std::vector<Offset> spread;
  bool uniform = false;
  bool independent = false;  ///< Whether each cell has random numbers of its own.
  std::optional<Key> shell;  ///< For a shell: the key that gives its energy.
  /// For Sobol' indices. The members then come in blocks of this size: two independent clouds A and
  /// B, and for each key of the spread, A with that key's numbers from B.
  std::size_t base_sample = 0;

  explicit operator bool() const { return count > 0; }
  /// Null if the key has none.
  [[nodiscard]] const Offset* spread_of(Key key) const;
  /// How far a draw usually strays from its centre: three standard deviations, or the half-width.
  [[nodiscard]] double reach(const Offset& width, double center) const {
    return (uniform ? 1 : 3) * width.beside(center);
  }
  [[nodiscard]] bool draws(Key key) const;

  /// Turns a cell's setup into a member's. Unless `independent`, a member has the same random
  /// numbers in every cell, so cells differ by their own settings alone. A larger ensemble contains
  /// a smaller one. The ties, which must be in order, follow the keys that are drawn.
  void draw(Setup& setup, std::size_t member, std::size_t cell = 0, const Ties& ties = {}) const;

 private:
  void draw_key(Setup& setup, const Offset& width, std::uint64_t own_seed, std::size_t member,
                std::uint64_t attempt) const;
};

}  // namespace dpchaos::detail
