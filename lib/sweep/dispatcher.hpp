// What the threads of a run share: the open tiles, and the finished ones on their way out.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "sweep/plan.hpp"

namespace dpchaos::detail {

/// Gives the number of the next tile to compute, or nothing at the end.
using TileSource = std::function<std::optional<std::size_t>()>;

/// Runs on the thread that finishes a tile. Long work throws Abandoned once `stopped` is set.
using TileWork = std::function<void(Tile&, const std::atomic<bool>& stopped)>;

struct Abandoned {};

/// Every tile once, in 64 bands that are taken from all over the run. That makes the pace so far a
/// fair guess at the pace to come.
TileSource all_tiles(const Plan& plan);

/// Threads claim a few rows at a time, so all of them work until the end however the cost is spread
/// over the tiles. A new tile opens only while the memory in use is within a budget.
class Dispatcher {
 public:
  static constexpr std::size_t rows_per_claim = 16;

  struct Claim {
    Tile* tile = nullptr;  ///< Null if there is nothing to claim.
    std::size_t first = 0;
    std::size_t end = 0;
  };

  Dispatcher(const Plan& plan, TileSource source, std::size_t threads, TileWork on_computed = {});

  /// With `wait`, an empty claim means that the run is over; without, perhaps only that memory is
  /// short until some tile is finished, or that the next tile is on its way.
  Claim claim(bool wait);

  /// Waits for a finished tile. Null on timeout, and once the workers are done and none is left.
  std::unique_ptr<Tile> take_finished(std::chrono::milliseconds timeout);

  void stop(std::exception_ptr error = nullptr);
  [[nodiscard]] bool stopped() const { return stopped_; }
  void workers_done();
  /// Whether all is taken. Throws the error that stopped a worker.
  bool drained();
  /// Whether every tile of the source was computed. Ask once the workers are done.
  [[nodiscard]] bool complete() const { return exhausted_ && open_.empty(); }

 private:
  [[nodiscard]] bool may_open() const;
  void open(std::size_t number);

  const Plan& plan_;
  TileSource source_;
  std::size_t threads_;
  TileWork on_computed_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable news_;
  std::map<std::size_t, std::unique_ptr<Tile>> open_;
  std::deque<std::unique_ptr<Tile>> finished_;
  Claim unclaimed_;
  std::size_t rows_held_ = 0;
  bool asking_ = false;  ///< Whether a thread is in the source.
  bool exhausted_ = false;
  bool workers_done_ = false;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr error_;
};

}  // namespace dpchaos::detail
