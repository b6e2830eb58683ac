#include "command_line.hpp"
#include "commands.hpp"
#include "config/declarations.hpp"
#include "report/help.hpp"
#include "store/build_info.hpp"

namespace dpchaos::command {
namespace {

void add_config_options(CLI::App& command, ConfigArguments& to) {
  command
      .add_option("CONFIG", to.config, "A YAML config, or a result whose config is to run again")
      ->required()
      ->type_name("");
  command
      .add_option("--set", to.overrides,
                  "Change a key, as in --set sweep.theta1.count=256; null removes it")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command
      .add_option("--threads", to.engine.threads,
                  "Threads to use (default: all cores, or OMP_NUM_THREADS)")
      ->type_name("N")
      ->transform(whole_number(1, 4096));
  command
      .add_option("--isa", to.engine.isa,
                  "auto (default), avx512, avx2, neon or scalar; all give the same bits")
      ->type_name("NAME");
}

void add_result(CLI::App& command, std::string& to) {
  command.add_option("FILE.h5", to, "A result")->required()->type_name("");
}

void add_image_options(CLI::App& command, detail::ImageOptions& to) {
  command.add_option("--variable", to.variable, "What to draw (default: the first)")
      ->type_name("NAME");
  command
      .add_option("--colors", to.colors,
                  "magma (default), inferno, plasma, viridis or heyl, with _r to reverse it; a "
                  "list such as '#001,#f80,#fff'; or angles")
      ->type_name("NAME");
  command
      .add_option("--code-colors", to.code_colors,
                  "Colours for cells without a value, as in 'impossible=#000'")
      ->type_name("CODE=COLOR,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--color-range", to.color_range, "The values at the two ends of the colour map")
      ->type_name("LOW,HIGH")
      ->expected(2)
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--slice", to.slices,
                  "Cut a further axis at its nearest value, as in --slice m2=0.5")
      ->type_name("AXIS=VALUE")
      ->allow_extra_args(false);
  command.add_option("--downsample", to.downsample, "Average K x K cells into each pixel")
      ->type_name("K")
      ->transform(whole_number(1, 10'000'000));
  command.add_flag("--mark-untrusted", to.mark_untrusted, "Paint the flips that fail verify grey");
}

}  // namespace

int dispatch(int argc, char** argv, const detail::Computer& computer) {
  CLI::App app("Research on the double pendulum's chaos.", "dpchaos");
  app.set_version_flag("--version", fmt::format("dpchaos {} ({})", detail::build_info.version,
                                                detail::build_info.commit));
  app.footer(
      "Start with: dpchaos examples flip-fractal && dpchaos run flip-fractal.yaml\nEach subcommand "
      "has its own --help.");
  app.require_subcommand(0, 1);
  int status = 0;
  const auto subcommand = [&](const char* name, const char* purpose, const char* example,
                              const auto& action) -> CLI::App& {
    return *app.add_subcommand(name, purpose)
                ->footer(fmt::format("Example: {}", example))
                ->callback([&status, action] { status = action(); });
  };

  RunArguments job;
  CLI::App& run_app =
      subcommand("run", "Compute a config into an HDF5 file, and a two-axis sweep also into a PNG",
                 "dpchaos run flip-fractal.yaml --set duration=30 -o quick.h5",
                 [&] { return run(job, computer); });
  add_config_options(run_app, job);
  run_app
      .add_option("-o,--output", job.output,
                  "The result (default: the config's name, in this folder)")
      ->type_name("FILE.h5");
  run_app.add_flag("-f,--force", job.force,
                   "Replace an existing result and picture; discard another run's checkpoint");
  run_app
      .add_option("--shard", job.shard,
                  "Compute only part I of N, counted from 0, for dpchaos merge")
      ->type_name("I/N");
  run_app.add_flag("--no-checkpoint", job.no_checkpoint, "Save the disk space that resuming needs");
  run_app.add_flag("-q,--quiet", job.quiet, "Print only warnings and errors");

  add_config_options(
      subcommand("check", "Validate a config; print it resolved, with estimates of time and size",
                 "dpchaos check flip-fractal.yaml", [&] { return check(job); }),
      job);

  std::string result;
  std::string output;
  const auto output_for = [&](detail::Content content) {
    return detail::Destination{output, content, {result}, job.force};
  };
  const char* const replace_any = "Replace a file that is not as dpchaos wrote it";
  bool config_only = false;
  CLI::App& info_app = subcommand("info", "Print a result's summary, or how far its run has come",
                                  "dpchaos info --config flip-fractal.h5 > again.yaml",
                                  [&] { return info(result, config_only); });
  add_result(info_app, result);
  info_app.add_flag("--config", config_only, "Print only the YAML that reproduces the file");

  detail::ImageOptions look;
  CLI::App& image_app =
      subcommand("image", "Draw a map as a PNG with one pixel for each cell",
                 "dpchaos image flip-fractal.h5 --colors viridis --downsample 2 -o smooth.png",
                 [&] { return image(result, look, output_for(detail::Content::image)); });
  add_result(image_app, result);
  image_app.add_option("-o,--output", output, "The image (default: FILE.png)")
      ->type_name("FILE.png");
  image_app.add_flag("-f,--force", job.force, replace_any);
  add_image_options(image_app, look);

  app.add_subcommand("plot", "Draw a result as a figure with axes and units, or animate it");
  app.add_subcommand("film", "Film a map as time runs, in a zoom, or along a third axis");
  app.add_subcommand("sensitivity", "Find which input of a spread matters most, by Sobol' indices");
  app.add_subcommand("compare", "Say how two results and their configs differ");
  app.add_subcommand("fit", "Fit the pendulum to measured motion, and test its predictions");
  app.add_subcommand("view", "Watch a pendulum in a window, and explore its maps");

  app.add_subcommand("page", "Write that window as one file for any browser");

  std::string word;
  bool all = false;
  CLI::App& examples_app =
      subcommand("examples", "List the ready configs, or write one into this folder",
                 "dpchaos examples flip-fractal", [&] { return examples(word, all, job.force); });
  CLI::Option* name = examples_app.add_option("NAME", word, "The one to write")->type_name("");
  examples_app
      .add_flag("--all", all, "Write all into the folder configs, where the manual's commands look")
      ->excludes(name);
  examples_app.add_flag("-f,--force", job.force, "Replace files that have been changed");

  const auto help = [&] {
    const auto commands =
        app.get_subcommands([&](const CLI::App* each) { return each->get_name() == word; });
    fmt::print("{}", commands.empty() ? detail::help_for(word)
                                      : fmt::format("{}\nFor its flags: dpchaos {} --help\n",
                                                    commands[0]->get_description(), word));
    return 0;
  };
  subcommand("help", "Explain a config's key, a measure or a variable", "dpchaos help tolerance",
             help)
      .add_option("WORD", word, "Without one, it lists the sections and the measures")
      ->type_name("");
  subcommand("schema", "Print a JSON Schema of configs, for editors",
             "dpchaos schema > dpchaos.schema.json", [] {
               fmt::print("{}", detail::json_schema());
               return 0;
             });

  Names variables;
  CLI::App& export_app =
      subcommand("export", "Write a result as CSV",
                 "dpchaos export swing.h5 --variable theta1,theta2 -o swing.csv",
                 [&] { return export_csv(result, variables, output_for(detail::Content::table)); });
  add_result(export_app, result);
  export_app
      .add_option("-o,--output", output, "The table, .csv or .tsv (default: standard output)")
      ->type_name("FILE.csv");
  export_app.add_flag("-f,--force", job.force, replace_any);
  export_app
      .add_option("--variable", variables,
                  "The columns (default: all that fit the first variable's rows)")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);

  Names shards;
  CLI::App& merge_app = subcommand("merge", "Join the shards of one run into its result",
                                   "dpchaos merge flip-fractal.*-of-8.h5 -o flip-fractal.h5",
                                   [&] { return merge(shards, job); });
  merge_app.add_option("SHARD", shards, "What run --shard wrote, in any order")
      ->required()
      ->type_name("");
  merge_app.add_option("-o,--output", job.output, "The result")->required()->type_name("FILE.h5");
  merge_app.add_flag("-f,--force", job.force, "Replace an existing result and picture");
  merge_app.add_flag("-q,--quiet", job.quiet, "Print only warnings and errors");

  if (!parse(app, argc, argv)) return 0;
  if (!app.get_subcommands().empty()) return status;
  fmt::print(stderr, "{}", app.help());
  return 2;
}

void warn(const Names& warnings) {
  for (const std::string& warning : warnings) say(stderr, "warning: {}\n", warning);
}

}  // namespace dpchaos::command
