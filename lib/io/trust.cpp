#include "io/trust.hpp"

#include <fmt/format.h>

#include "io/describe.hpp"
#include "io/distribution.hpp"

namespace dpchaos::detail {
namespace {

struct Tally {
  double all = 0;
  double trusted = 0;

  /// Rounded down, so that 100% means all.
  [[nodiscard]] std::string text(std::string_view noun) const {
    return fmt::format("{} of {} ({:g}%)", grouped(trusted), counted(all, noun),
                       std::floor(1e4 * trusted / all) / 100);
  }
};

/// Each returns whether all can be believed.
bool report_flips(const ResultFile& file, std::string& text) {
  for (const char* name : {"flip_outcome", "flip_trusted", "flip_time"}) {
    const StoredVariable* found = file.find_for_each_start(name);
    if (found != nullptr && found->axes == file.variable("flip_outcome").axes) continue;
    text += fmt::format("Without {}, this file does not say which flips can be believed.\n", name);
    return true;
  }
  const StoredVariable& outcome = file.variable("flip_outcome");
  std::vector<Tally> by_code(outcome.codes.size());
  double earliest_doubt = infinity;
  const Tiling pieces(Box::whole(outcome.shape()), 1U << 16U);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const std::vector<double> codes = file.read(outcome, pieces[piece]);
    const std::vector<double> trusted = file.read(file.variable("flip_trusted"), pieces[piece]);
    const std::vector<double> times = file.read(file.variable("flip_time"), pieces[piece]);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (std::isnan(codes[i] + trusted[i])) continue;
      Tally& tally = by_code[static_cast<std::size_t>(codes[i])];
      tally.all += 1;
      tally.trusted += trusted[i];
      if (trusted[i] == 0) earliest_doubt = smaller(times[i], earliest_doubt);
    }
  }
  for (std::size_t code = 0; code < by_code.size(); ++code) {
    const Tally& tally = by_code[code];
    if (tally.all == 0) continue;
    if (outcome.codes[code] == "none_in_time")
      text += fmt::format("Of those that do not flip in time, {} can be believed.\n",
                          tally.text("start"));
    if (outcome.codes[code] != "flipped") continue;
    text += tally.text("flip time") + " can be believed";
    text += earliest_doubt < infinity
                ? fmt::format("; the earliest in doubt is at {:.3g} s.\n", earliest_doubt)
                : ".\n";
  }
  return std::ranges::all_of(by_code,
                             [](const Tally& tally) { return tally.trusted == tally.all; });
}

bool report_trajectories(const ResultFile& file, double duration, std::string& text) {
  const StoredVariable* until = file.find_for_each_start("trusted_until");
  if (until == nullptr) {
    text += "Without trusted_until, this file does not say how long its motion can be believed.\n";
    return true;
  }
  Distribution times;
  Tally whole;
  file.scan(*until, Box::whole(until->shape()), [&](const std::vector<double>& values) {
    for (const double value : values) times.add(value);
    whole.trusted += static_cast<double>(std::ranges::count(values, duration));
  });
  whole.all = static_cast<double>(times.count);
  if (whole.all == 0) return true;
  if (whole.trusted == whole.all) {
    text += whole.all == 1 ? "The whole trajectory can be believed.\n"
                           : "Every trajectory can be believed to its end.\n";
  } else if (whole.all == 1) {
    text += fmt::format("The trajectory can be believed until {:.4g} s of its {:g} s.\n",
                        times.least, duration);
  } else {
    text += fmt::format(
        "Every trajectory can be believed until {:.4g} s, half of them until {:.4g} s, and {} to "
        "the end.\n",
        times.least, times.percentile(0.5), whole.text("start"));
  }
  return whole.trusted == whole.all;
}

std::string remedy(const Run& run) {
  bool highest = true;
  bool improvable = false;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const Integrator integrator = run.integrator_of(i);
    highest = highest && (integrator.double_double || (run.verify && run.verify->refine));
    improvable = improvable || !integrator.is_adaptive() ||
                 integrator.tolerance > (integrator.double_double ? 1e-30 : 1e-13);
  }
  const std::string smaller_key = "a smaller " + accuracy_keys(run);
  if (!highest)
    return "To believe more, use " + (improvable ? smaller_key + ", or " : "") +
           "verify: refine.\n";
  if (improvable && run.integrator_of(0).double_double)
    return "To believe more, use " + smaller_key + ".\n";
  return "The rest outlasts even double-double precision, so use it only in statistics.\n";
}

}  // namespace

std::string trust_report(const ResultFile& file) {
  const Run& run = file.run();
  if (!run.verify) return "";
  std::string text;
  bool all = run.request("flip") == nullptr || report_flips(file, text);
  if (const Request* trajectory = run.request("trajectory"))
    all = report_trajectories(file, trajectory->duration, text) && all;
  if (!all) text += remedy(run);
  return text.empty() ? "" : "\n" + text;
}

}  // namespace dpchaos::detail
