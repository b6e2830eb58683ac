#include "dpchaos/run.hpp"

#include "api/run_in_memory.hpp"
#include "api/run_to_file.hpp"
#include "config/config.hpp"
#include "report/summary.hpp"
#include "store/result_file.hpp"

namespace dpchaos {
namespace {

void pass_on(const detail::Names& warnings, const RunOptions& options) {
  for (const std::string& warning : warnings) {
    if (options.on_warning) {
      options.on_warning(warning);
    } else {
      std::fprintf(stderr, "warning: %s\n", warning.c_str());
    }
  }
}

detail::Config read_config(const std::string& yaml, const RunOptions& options) {
  detail::Config config = detail::parse_config(yaml, "config", options.overrides);
  pass_on(config.warnings, options);
  return config;
}

detail::EngineOptions engine_options(const RunOptions& options) {
  return {.threads = options.threads, .on_progress = options.on_progress};
}

}  // namespace

struct Result::Contents {
  std::shared_ptr<const detail::StoredResult> stored;
};

Result::Result(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

Result::Result(const std::filesystem::path& path)
    : Result(
          std::make_shared<const Contents>(Contents{std::make_shared<detail::ResultFile>(path)})) {}

std::vector<std::string> Result::names() const {
  std::vector<std::string> all;
  for (const detail::StoredVariable& variable : contents_->stored->variables())
    all.push_back(variable.name);
  return all;
}

Array Result::operator[](const std::string& name) const {
  for (const detail::Dimension& axis : contents_->stored->axes()) {
    if (axis.name == name && axis.labels.empty())
      return {{name}, {axis.size()}, axis.values, axis.units};
  }
  const detail::StoredVariable& variable = contents_->stored->variable(name);
  Array array{{},
              variable.shape(),
              contents_->stored->read(variable, detail::Box::whole(variable.shape())),
              variable.units};
  for (const detail::Dimension* axis : variable.axes) array.axes.push_back(axis->name);
  return array;
}

std::vector<std::string> Result::cases() const {
  const auto axis = std::ranges::find(contents_->stored->axes(), "case", &detail::Dimension::name);
  return axis == contents_->stored->axes().end() ? std::vector<std::string>() : axis->labels;
}

std::string Result::config() const { return contents_->stored->provenance().config; }

std::string Result::summary() const { return detail::summary(*contents_->stored); }

Result run(const std::string& yaml, const RunOptions& options) {
  const auto stored =
      detail::run_in_memory(read_config(yaml, options).run, engine_options(options));
  if (!stored) throw Cancelled("the run was cancelled");
  pass_on(detail::failure_warnings(*stored), options);
  return Result(std::make_shared<const Result::Contents>(Result::Contents{stored}));
}

Result run(const std::string& yaml, const std::filesystem::path& output,
           const RunOptions& options) {
  const detail::Config config = read_config(yaml, options);
  const detail::Destination destination{
      .path = output, .inputs = config.files, .force = options.force};
  if (!detail::run_to_file(config.run, destination, engine_options(options), {}).complete)
    throw Cancelled("the run was cancelled; the same call goes on from its checkpoint");
  pass_on(detail::failure_warnings(detail::ResultFile(output)), options);
  return Result(output);
}

}  // namespace dpchaos
