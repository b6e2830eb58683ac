#include "sweep/dispatcher.hpp"

namespace dpchaos::detail {
namespace {

constexpr std::size_t values_per_thread = std::size_t{6} << 20U;  // 48 MB

}  // namespace

TileSource all_tiles(const Plan& plan) {
  constexpr std::size_t bands = 64;
  constexpr std::size_t stride = 39;  // Near the golden section, and odd, so it meets every band.
  const std::size_t count = plan.tile_count();
  const std::size_t band_size = (count + bands - 1) / bands;
  return [=, turn = std::size_t{0}]() mutable -> std::optional<std::size_t> {
    while (turn < bands * band_size) {
      const std::size_t tile = turn / band_size * stride % bands * band_size + turn % band_size;
      ++turn;
      if (tile < count) return tile;
    }
    return std::nullopt;
  };
}

Dispatcher::Dispatcher(const Plan& plan, TileSource source, std::size_t threads,
                       TileWork on_computed)
    : plan_(plan),
      source_(std::move(source)),
      threads_(threads),
      on_computed_(std::move(on_computed)) {}

bool Dispatcher::may_open() const {
  return rows_held_ * plan_.layout().values_per_start() < threads_ * values_per_thread &&
         finished_.size() < 8 + threads_;
}

void Dispatcher::open(std::size_t number) {
  Tile& tile = *(open_[number] = plan_.make_tile(number, plan_.box(number)));
  tile.table.on_complete = [this, number, &tile] {
    for (Table::Column& column : tile.table.columns) {
      for (double& value : column.values) value = canonical(value);
    }
    try {
      if (on_computed_) on_computed_(tile, stopped_);
    } catch (const Abandoned&) {
      return;
    }
    const std::lock_guard lock(mutex_);
    finished_.push_back(std::move(open_.extract(number).mapped()));
    news_.notify_one();
  };
  rows_held_ += tile.box.size();
  unclaimed_ = {&tile, 0, tile.box.size()};
}

Dispatcher::Claim Dispatcher::claim(bool wait) {
  std::unique_lock lock(mutex_);
  while (unclaimed_.first == unclaimed_.end) {
    if (stopped_ || exhausted_) return {};
    if (asking_ || !may_open()) {
      if (!wait) return {};
      room_.wait(lock);
      continue;
    }
    // The source may wait for another machine, and the other threads must work on meanwhile.
    asking_ = true;
    lock.unlock();
    const std::optional<std::size_t> number = source_();
    lock.lock();
    asking_ = false;
    exhausted_ = !number;
    if (number) open(*number);
    room_.notify_all();
  }
  Claim claim = unclaimed_;
  claim.end = unclaimed_.first = std::min(claim.end, claim.first + rows_per_claim);
  return claim;
}

std::unique_ptr<Tile> Dispatcher::take_finished(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  news_.wait_for(lock, timeout, [this] { return workers_done_ || !finished_.empty(); });
  if (finished_.empty()) return nullptr;
  std::unique_ptr<Tile> tile = std::move(finished_.front());
  finished_.pop_front();
  rows_held_ -= tile->box.size();
  room_.notify_all();
  return tile;
}

void Dispatcher::stop(std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = std::move(error);
  stopped_ = true;
  room_.notify_all();
}

void Dispatcher::workers_done() {
  const std::lock_guard lock(mutex_);
  workers_done_ = true;
  news_.notify_one();
}

bool Dispatcher::drained() {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  return workers_done_ && finished_.empty();
}

}  // namespace dpchaos::detail
