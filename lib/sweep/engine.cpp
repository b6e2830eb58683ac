#include "sweep/engine.hpp"

#include <omp.h>

#include <thread>

#include "numeric/default_arithmetic.hpp"
#include "sweep/worker.hpp"

namespace dpchaos::detail {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds progress_interval(50);

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Returns the number of threads, which OpenMP may have limited.
std::size_t run_workers(const Plan& plan, const Isa& isa, Dispatcher& dispatcher,
                        std::vector<Worker>& workers) {
  std::atomic<std::size_t> threads = 0;
#pragma omp parallel num_threads(static_cast <int>(workers.size()))
  {
    const DefaultArithmetic arithmetic;
    try {
      workers[static_cast<std::size_t>(omp_get_thread_num())].work(plan, isa, dispatcher);
    } catch (...) {
      dispatcher.stop(std::current_exception());
    }
    ++threads;
  }
  // ThreadSanitizer cannot see OpenMP's barrier, but it does see this count.
  const std::size_t count = threads;
  dispatcher.workers_done();
  return count;
}

}  // namespace

EngineReport compute(const Plan& plan, const EngineOptions& options, const TileSink& consume) {
  const Isa& isa = find_isa(options.isa);
  const Clock::time_point began = Clock::now();
  // A thread that can get no work would only spin, which doubles the time of a very short run.
  const std::size_t claims =
      (plan.computed().size() - 1) / Dispatcher::rows_per_claim + plan.tile_count();
  std::vector<Worker> workers(options.threads > 0 ? options.threads
                                                  : std::min(default_threads(), claims));
  const auto progress = [&] {
    double jobs = 0;
    for (const Worker& worker : workers) jobs += worker.jobs_done;
    return jobs / static_cast<double>(plan.computed().size() * plan.run().requests.size());
  };

  Dispatcher dispatcher(plan, options.tiles ? options.tiles : all_tiles(plan), workers.size(),
                        options.on_computed);
  std::size_t threads = 0;
  {
    const std::jthread host([&](const std::stop_token& leaving) {
      const std::stop_callback stop(leaving, [&] { dispatcher.stop(); });
      threads = run_workers(plan, isa, dispatcher, workers);
    });
    for (Clock::time_point reported = began; !dispatcher.drained();) {
      if (const std::unique_ptr<Tile> tile = dispatcher.take_finished(progress_interval)) {
        consume(*tile);
      }
      if (options.on_progress && Clock::now() - reported >= progress_interval) {
        reported = Clock::now();
        if (!options.on_progress(progress())) dispatcher.stop();
      }
    }
  }

  double useful = 0;
  double possible = 0;
  for (const Worker& worker : workers) {
    useful += static_cast<double>(worker.useful_steps);
    possible += static_cast<double>(worker.possible_steps);
  }
  return {.complete = dispatcher.complete(),
          .isa = isa.name,
          .threads = threads,
          .seconds = seconds_since(began),
          .progress = progress(),
          .steps = useful,
          .lanes_busy = possible > 0 ? useful / possible : 1};
}

Estimate estimate_time(const Plan& plan, const EngineOptions& options) {
  // What a start costs on the ladder shows only when it is done, so those samples run to their end.
  const bool climbs = plan.run().strictest_check() >= Verify::Mode::refine;
  const Clock::time_point began = Clock::now();
  EngineOptions trial = options;
  // Some measures show no progress until a start is done.
  trial.on_progress = [&](double progress) {
    return seconds_since(began) < (progress == 0 ? 5 : climbs ? 2 : 0.5);
  };
  for (double starts = climbs ? 64 : 4096;; starts *= 8) {
    const Plan sample(thinned(plan.run(), starts));
    const EngineReport report = compute(sample, trial, [](const Tile& /*tile*/) {});
    const auto size = static_cast<double>(sample.computed().size());
    const double scale = static_cast<double>(plan.computed().size()) / size;
    if (report.complete && report.seconds < 0.2 && scale > 1 && starts < 4096) continue;
    // Lanes that idle at the end of the trial would have work in the whole run.
    const double share = report.complete || report.progress == 0 ? 1 : report.progress;
    return {report.seconds / share * larger(scale * report.lanes_busy, 1.0),
            !report.complete && (report.progress == 0 || (climbs && size <= 16))};
  }
}

}  // namespace dpchaos::detail
