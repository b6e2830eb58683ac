// A map's history as the frames of a film, a few at a time.
#pragma once

#include "report/coloring.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::detail {

/// Each batch of frames goes on from where the last one left the orbits, with their error bounds
/// and digits, so no history is kept. Only a trajectory is nothing but its orbit. Anything else,
/// and an RK4 that is checked, is computed from time 0 for each batch.
class HistoryFrames {
 public:
  /// The run has one measure, and its starts form one map of this width. The colouring has its
  /// range. The film is expected to end at `last_time`, or at any time if that is 0.
  HistoryFrames(Run run, Coloring coloring, std::size_t width, double last_time);

  [[nodiscard]] std::size_t frame_bytes() const { return 3 * cells_.size(); }
  [[nodiscard]] std::size_t failures() const {
    return std::ranges::count(cells_, true, &Cell::has_failed);
  }

  /// Fills a frame, from its top row down, for each time. The times rise from call to call, and the
  /// first call needs one above 0. Returns false if it was stopped.
  bool paint(std::vector<double> times, std::span<std::uint8_t> rgb, EngineOptions options);

 private:
  struct Cell {
    std::unique_ptr<Progress> progress;  ///< Null for a mirror image.
    bool has_failed = false;
    float energy_error = 0;  ///< Added up over the batches.
  };
  /// A computed start, and the cell of its mirror image if no tile computes that.
  struct Places {
    std::size_t own = 0;
    std::optional<std::size_t> mirrored{};
  };

  static Places places_of(const Plan& plan, const Box& box, std::size_t row);
  void keep_state(const Tile& tile, std::size_t row, const Places& places);
  void paint_tile(const Plan& plan, const Tile& tile, std::span<std::uint8_t> rgb);

  Run run_;
  Coloring coloring_;
  std::vector<std::array<std::uint8_t, 3>> palette_;
  std::size_t width_;
  std::vector<Cell> cells_;
  bool continues_;
  double last_time_;
  std::size_t tile_size_ = 0;  ///< The same in all batches, so that they compute the same cells.
};

}  // namespace dpchaos::detail
