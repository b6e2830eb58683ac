#include "viewer/live_film.hpp"

#include "measures/registry.hpp"

namespace dpchaos::viewer {

FilmReel::FilmReel(const detail::Run& view)
    : frames_(view, {view, detail::Layout(view).variables, {.colors = "angles"}},
              view.axes[0].values.size(), 0) {}

std::vector<std::uint8_t> FilmReel::next(const detail::EngineOptions& options) {
  std::vector<std::uint8_t> rgb(batch * frames_.frame_bytes());
  std::vector<double> times(batch);
  for (double& time : times) time = count_++ / frames_per_second;
  if (!frames_.paint(times, rgb, options)) rgb.clear();
  return rgb;
}

LiveFilm::LiveFilm(detail::Run view) : side(view.axes[0].values.size()) {
  view.requests = {detail::default_request("trajectory", 1)};
  view.requests[0].times = {1};
  view.requests[0].options.at("variables") = detail::Names{"theta1", "theta2"};
  worker_ = make_film_worker(view);
}

void LiveFilm::advance(double seconds) {
  if (ready_.size() <= FilmReel::batch) {
    const std::vector<std::uint8_t> batch = worker_->take();
    const auto size = static_cast<std::ptrdiff_t>(3 * side * side);
    for (auto first = batch.begin(); first != batch.end(); first += size)
      ready_.push_back({count_++ / FilmReel::frames_per_second, {first, first + size}});
  }
  clock_ = std::min(clock_ + seconds, ready_.empty() ? shown_.time : ready_.back().time);
  for (; !ready_.empty() && ready_.front().time <= clock_; ready_.pop_front())
    shown_ = std::move(ready_.front());
}

}  // namespace dpchaos::viewer
