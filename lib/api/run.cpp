#include "dpchaos/run.hpp"

#include "io/config.hpp"
#include "io/run_to_file.hpp"
#include "io/summary.hpp"

namespace dpchaos {

struct Result::File : detail::ResultFile {
  using ResultFile::ResultFile;
};

Result::Result(const std::filesystem::path& path) : file_(std::make_shared<const File>(path)) {}

std::vector<std::string> Result::names() const {
  std::vector<std::string> all;
  for (const detail::StoredVariable& variable : file_->variables()) all.push_back(variable.name);
  return all;
}

Array Result::operator[](const std::string& name) const {
  for (const detail::Dimension& axis : file_->axes()) {
    if (axis.name == name && axis.labels.empty())
      return {{name}, {axis.size()}, axis.values, axis.units};
  }
  const detail::StoredVariable& variable = file_->variable(name);
  Array array{{},
              variable.shape(),
              file_->read(variable, detail::Box::whole(variable.shape())),
              variable.units};
  for (const detail::Dimension* axis : variable.axes) array.axes.push_back(axis->name);
  return array;
}

std::vector<std::string> Result::cases() const {
  const auto axis = std::ranges::find(file_->axes(), "case", &detail::Dimension::name);
  return axis == file_->axes().end() ? std::vector<std::string>() : axis->labels;
}

std::string Result::config() const { return file_->config(); }

std::string Result::summary() const { return detail::summary(*file_); }

Result run(const std::string& yaml, const std::filesystem::path& output,
           const RunOptions& options) {
  const detail::Config config = detail::parse_config(yaml, "config", options.overrides);
  const auto warn = [&](const detail::Names& warnings) {
    for (const std::string& warning : warnings) {
      if (options.on_warning) {
        options.on_warning(warning);
      } else {
        std::fprintf(stderr, "warning: %s\n", warning.c_str());
      }
    }
  };
  warn(config.warnings);
  detail::run_to_file(config.run, output, {.threads = options.threads}, {.force = options.force});
  warn(detail::failure_warnings(detail::ResultFile(output)));
  return Result(output);
}

}  // namespace dpchaos
