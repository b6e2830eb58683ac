#include "dpchaos/run.hpp"

#include "api/run_in_memory.hpp"
#include "api/run_to_file.hpp"
#include "config/config.hpp"
#include "config/limits.hpp"
#include "config/rules.hpp"
#include "numeric/default_arithmetic.hpp"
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

detail::Config config_of(const std::string& yaml, const RunOptions& options) {
  detail::Config config = detail::parse_config(yaml, "config", options.overrides);
  pass_on(config.warnings, options);
  return config;
}

detail::Config config_of(const RunConfig& config, const RunOptions& options) {
  if (!options.overrides.empty())
    throw InputError("overrides are for YAML; change the RunConfig itself");
  detail::Remarks remarks;
  detail::Config made{detail::make_run(config, &remarks)};
  if (!remarks.doubts.empty()) throw InputError(remarks.doubts[0]);
  pass_on(remarks.warnings, options);
  return made;
}

Result in_memory(const detail::Config& config, const RunOptions& options) {
  const auto stored = detail::run_in_memory(
      config.run, {.threads = options.threads, .on_progress = options.on_progress});
  if (!stored) throw Cancelled("the run was cancelled");
  pass_on(detail::failure_warnings(*stored), options);
  return Result(stored);
}

Result in_file(const detail::Config& config, const std::filesystem::path& output,
               const RunOptions& options) {
  if (!detail::run_to_file(config.run,
                           {output, detail::Content::result, config.files, options.force},
                           {.threads = options.threads, .on_progress = options.on_progress}, {})
           .complete)
    throw Cancelled("the run was cancelled; the same call goes on from its checkpoint");
  const auto stored = std::make_shared<const detail::ResultFile>(output);
  pass_on(detail::failure_warnings(*stored), options);
  return Result(stored);
}

}  // namespace

Result::Result(const std::filesystem::path& path)
    : stored_(std::make_shared<detail::ResultFile>(path)) {}

std::vector<std::string> Result::names() const {
  std::vector<std::string> all;
  for (const detail::StoredVariable& variable : stored_->variables()) all.push_back(variable.name);
  return all;
}

Array Result::operator[](const std::string& name) const {
  for (const detail::Dimension& axis : stored_->axes()) {
    if (axis.name == name && axis.labels.empty())
      return {{name}, {axis.size()}, axis.values, axis.units};
  }
  const detail::StoredVariable& variable = stored_->variable(name);
  Array array{{},
              variable.shape(),
              stored_->read(variable, detail::Box::whole(variable.shape())),
              variable.units};
  for (const detail::Dimension* axis : variable.axes) array.axes.push_back(axis->name);
  return array;
}

std::vector<std::string> Result::cases() const {
  const auto axis = std::ranges::find(stored_->axes(), "case", &detail::Dimension::name);
  return axis == stored_->axes().end() ? std::vector<std::string>() : axis->labels;
}

std::string Result::config() const { return stored_->provenance().config; }

std::string Result::summary() const { return detail::summary(*stored_); }

std::vector<double> evenly(double from, double to, std::size_t count) {
  const detail::DefaultArithmetic arithmetic;
  detail::Field()["count"].check_whole(static_cast<double>(count), 2, detail::limits::axis_values);
  return detail::spaced_values(detail::Axis::Form::range, from, to, count);
}

Result run(const std::string& yaml, const RunOptions& options) {
  return in_memory(config_of(yaml, options), options);
}
Result run(const RunConfig& config, const RunOptions& options) {
  return in_memory(config_of(config, options), options);
}

Result run(const std::string& yaml, const std::filesystem::path& output,
           const RunOptions& options) {
  return in_file(config_of(yaml, options), output, options);
}
Result run(const RunConfig& config, const std::filesystem::path& output,
           const RunOptions& options) {
  return in_file(config_of(config, options), output, options);
}

}  // namespace dpchaos
