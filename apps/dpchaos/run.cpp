#include <csignal>

#include "api/load.hpp"
#include "commands.hpp"
#include "dpchaos/errors.hpp"
#include "launcher.hpp"
#include "process/signals.hpp"
#include "progress_bar.hpp"

namespace dpchaos::command {
namespace {

namespace fs = std::filesystem;

detail::Shard parse_shard(const std::string& text) {
  detail::Shard shard;
  int length = 0;
  std::sscanf(text.c_str(), "%9zu/%9zu%n", &shard.index, &shard.count, &length);
  if (length == std::ssize(text) && shard.index < shard.count && shard.count <= detail::Shard::most)
    return shard;
  throw InputError(fmt::format("--shard {}: write I/N, with I from 0 to N - 1 and N at most {}",
                               detail::in_quotes(text), detail::grouped(detail::Shard::most)));
}

fs::path output_of(const RunArguments& arguments, detail::Shard shard) {
  if (!arguments.output.empty()) return arguments.output;
  return detail::with_ending(fs::path(arguments.config).filename(),
                             shard ? fmt::format(".{}-of-{}.h5", shard.index, shard.count) : ".h5");
}

}  // namespace

int run(const RunArguments& arguments, const detail::Computer& computer) {
  std::signal(SIGPIPE, SIG_IGN);
  const detail::Config config =
      detail::load_config_or_result(arguments.config, arguments.overrides);
  const detail::Shard shard = arguments.shard ? parse_shard(*arguments.shard) : detail::Shard();
  const fs::path output = output_of(arguments, shard);
  const detail::Destination destination{
      .path = output, .inputs = config.files, .force = arguments.force};
  if (!shard) check_picture(destination, config.run);
  warn(config.warnings);
  if (!shard) warn(binding_warnings(arguments.engine.threads));

  if (arguments.engine.threads > 0) detail::set_default_threads(arguments.engine.threads);
  ProgressBar bar(!arguments.quiet);
  detail::EngineOptions options = arguments.engine;
  options.on_progress = [&](double done) {
    bar.show(done);
    return detail::caught_signal() == 0;
  };
  const auto on_note = [&](const std::string& line) {
    bar.reset();
    say(stderr, "{}\n", line);
  };
  const auto on_published = [&](const detail::EngineReport& report) {
    detail::leave_on_signals();
    bar.reset();
    const std::string how =
        fmt::format("in {}, {} with {}", detail::rough_duration(report.seconds),
                    detail::counted(static_cast<double>(report.threads), "thread"), report.isa);
    if (!shard) return present(destination, how, arguments.quiet);
    if (!arguments.quiet)
      on_note(fmt::format("Wrote {}: shard {} of {} {}", output.string(), shard.index, shard.count,
                          how));
  };
  detail::wind_down_on_signals();
  const detail::FileOptions file{.checkpointed = !arguments.no_checkpoint,
                                 .shard = shard,
                                 .computer = computer,
                                 .on_note = on_note,
                                 .on_published = on_published};
  if (!detail::run_to_file(config.run, destination, options, file).complete) {
    on_note(fmt::format("interrupted; {} was not written", output.string()));
  }
  return detail::caught_signal() == 0 ? 0 : 128 + detail::caught_signal();
}

}  // namespace dpchaos::command
