// The subcommands. arguments.cpp reads their arguments; each returns the exit status.
#pragma once

#include <filesystem>

#include "api/run_to_file.hpp"
#include "report/image.hpp"
#include "say.hpp"
#include "store/result_file.hpp"

namespace dpchaos::command {

using detail::Names;

struct ConfigArguments {
  std::string config;
  Names overrides;
  detail::EngineOptions engine;
};

struct RunArguments : ConfigArguments {
  std::string output;
  std::optional<std::string> shard;
  bool force = false;
  bool quiet = false;
  bool no_checkpoint = false;
};

int dispatch(int argc, char** argv, const detail::Computer& computer);

int run(const RunArguments& arguments, const detail::Computer& computer);
int merge(const Names& shards, const RunArguments& arguments);
int check(const ConfigArguments& arguments);
int examples(const std::string& name, bool all, bool force);
int info(const std::string& result, bool config_only);
/// The path of these two outputs may be empty.
int image(const std::string& result, const detail::ImageOptions& options,
          detail::Destination output);
int export_csv(const std::string& result, const Names& variables,
               const detail::Destination& output);

/// The summary, the warnings and the picture of a result that has just been written.
void present(const detail::Destination& result, const std::string& how_made, bool quiet);
/// Throws InputError if the run has a picture, and that may not be written beside the result.
void check_picture(const detail::Destination& result, const detail::Run& run);

void warn(const Names& warnings);

}  // namespace dpchaos::command
