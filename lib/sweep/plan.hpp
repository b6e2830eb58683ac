// A run cut into tiles. The cut does not depend on the machine.
#pragma once

#include <memory>

#include "kernel/kernel.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {

/// A box of starts within one case, and their values.
struct Tile {
  std::size_t number = 0;
  Box box;
  Table table;
  std::string record{};  ///< For `EngineOptions::on_computed` to fill.
};

struct PlanOptions {
  bool use_symmetry = true;  ///< If not, both halves of a symmetric sweep are computed.
  /// Empty for all. A plan that leaves some out can hold the tiles of an older shard, but cannot
  /// compute them.
  std::vector<std::string> variables{};
  std::size_t tile_size = 0;  ///< The most starts in a tile, or 0 for what suits the work.
  /// May change the job of each start, which it gets with its place in storage order.
  std::function<void(Job&, std::size_t)> adjust{};
};

class Plan {
 public:
  explicit Plan(Run run, const PlanOptions& options = {});

  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  [[nodiscard]] std::size_t tile_count() const { return run_.case_count() * tiling_.size(); }
  /// The starts in all tiles: about half of the run's, if the rest are mirror images.
  [[nodiscard]] const Box& computed() const { return computed_; }
  /// For each start axis, whether negating the starts reverses it. Empty without symmetry. Only the
  /// first half of the first such axis is computed.
  [[nodiscard]] const std::vector<bool>& reversed() const { return reversed_; }
  [[nodiscard]] const Index& tile_shape() const { return tiling_.piece(); }
  [[nodiscard]] Box box(std::size_t tile) const;
  [[nodiscard]] std::size_t case_of(const Tile& tile) const {
    return run_.cases.empty() ? 0 : tile.box.offset[0];
  }
  /// With every value still to be computed.
  [[nodiscard]] std::unique_ptr<Tile> make_tile(std::size_t number, Box box) const;

  [[nodiscard]] KernelSpec kernel_spec(std::size_t request, const Integrator& integrator) const;
  /// The job for one row of a tile, still to be aimed at a measure's columns. It records the start.
  [[nodiscard]] Job job(Tile& tile, std::size_t row) const;

  /// The tile of the negated starts, or null if this or another tile has them.
  [[nodiscard]] std::unique_ptr<Tile> mirror(const Tile& tile) const;

 private:
  Run run_;
  Layout layout_;
  std::function<void(Job&, std::size_t)> adjust_;
  std::vector<Setup> centers_;  ///< Of the cases.
  std::vector<Ties> ties_;      ///< Of the cases, in order.
  std::vector<Key> kept_in_center_;
  Forces forces_{};
  std::vector<bool> reversed_;
  Tiling tiling_;  ///< Of one case.
  Box computed_;
};

}  // namespace dpchaos::detail
