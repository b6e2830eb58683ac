// Computes the tiles of a plan on all cores.
#pragma once

#include "kernel/isa.hpp"
#include "process/cores.hpp"
#include "sweep/dispatcher.hpp"

namespace dpchaos::detail {

struct EngineOptions {
  std::size_t threads = 0;  ///< 0 for OpenMP's default.
  std::string isa = "auto";
  /// Gets the fraction of the plan that is done, about 20 times a second. Returns whether to go on.
  std::function<bool(double)> on_progress{};
  TileSource tiles{};  ///< By default, all of the plan's.
  TileWork on_computed{};
};

using TileSink = std::function<void(const Tile&)>;

struct EngineReport {
  bool complete = false;
  std::string isa;
  std::size_t threads = 0;
  double seconds = 0;
  double progress = 0;
  double steps = 0;       ///< Taken for starts, over all measures.
  double lanes_busy = 0;  ///< The fraction of the lanes' steps that were taken for a start.

  /// Takes in a part of the run that was computed beside this one.
  void add(const EngineReport& part) {
    isa = isa.empty() || isa == part.isa ? part.isa : "mixed";
    threads += part.threads;
    seconds = larger(seconds, part.seconds);
    const auto possible = [](const EngineReport& each) {
      return each.steps > 0 ? each.steps / each.lanes_busy : 0;
    };
    const double all = possible(*this) + possible(part);
    steps += part.steps;
    lanes_busy = all > 0 ? steps / all : 1;
  }
};

/// Hands each finished tile to `consume`, in no fixed order; Plan::mirror gives the rest.
///
/// `consume` and `on_progress` run on the calling thread alone, so they may use HDF5, which is not
/// thread-safe. Whatever they or the workers throw is thrown from here, once all threads are back.
EngineReport compute(const Plan& plan, const EngineOptions& options, const TileSink& consume);

struct Estimate {
  double seconds;
  bool is_lower_bound;  ///< If the trial showed no progress at all.
};

/// What `compute` would take, from a trial of at most five seconds on part of the starts.
Estimate estimate_time(const Plan& plan, const EngineOptions& options);

}  // namespace dpchaos::detail
