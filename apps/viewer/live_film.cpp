#include "viewer/live_film.hpp"

#include "measures/registry.hpp"
#include "report/history_frames.hpp"
#include "viewer/map_worker.hpp"

namespace dpchaos::viewer {

LiveFilm::LiveFilm(detail::Run view)
    : side(view.axes[0].values.size()),
      thread_([this, run = std::move(view)](const std::stop_token& leaving) {
        try {
          work(run, leaving);
        } catch (...) {
          const std::lock_guard lock(mutex_);
          error_ = std::current_exception();
        }
      }) {}

void LiveFilm::work(detail::Run view, const std::stop_token& leaving) {
  constexpr std::size_t batch = 10;
  yield_to_window();
  view.requests = {detail::default_request("trajectory", 1)};
  view.requests[0].times = {1};
  view.requests[0].options.at("variables") = detail::Names{"theta1", "theta2"};
  detail::HistoryFrames frames(view, {view, detail::Layout(view).variables, {.colors = "angles"}},
                               side, 0);
  std::vector<std::uint8_t> rgb(batch * frames.frame_bytes());
  std::vector<double> times(batch);
  for (double count = 0;;) {
    for (double& time : times) time = count++ / frames_per_second;
    if (!frames.paint(times, rgb,
                      {.on_progress = [&](double /*done*/) { return !leaving.stop_requested(); }}))
      return;
    std::unique_lock lock(mutex_);
    for (std::size_t i = 0; i < batch; ++i) {
      const auto bytes = std::span(rgb).subspan(i * frames.frame_bytes(), frames.frame_bytes());
      ready_.push_back({times[i], {bytes.begin(), bytes.end()}});
    }
    wake_.wait(lock, leaving, [this] { return ready_.size() < 2 * batch; });
    if (leaving.stop_requested()) return;
  }
}

void LiveFilm::advance(double seconds) {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  clock_ = std::min(clock_ + seconds, ready_.empty() ? shown_.time : ready_.back().time);
  for (; !ready_.empty() && ready_.front().time <= clock_; ready_.pop_front())
    shown_ = std::move(ready_.front());
  wake_.notify_one();
}

}  // namespace dpchaos::viewer
