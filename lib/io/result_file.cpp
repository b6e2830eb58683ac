#include "io/result_file.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "io/result_contents.hpp"

namespace dpchaos::detail {

bool is_hdf5(const std::filesystem::path& path) {
  H5::Exception::dontPrint();
  return std::filesystem::is_regular_file(path) && H5Fis_hdf5(path.c_str()) > 0;
}

Index StoredVariable::shape() const {
  Index sizes;
  for (const Dimension* each : axes) sizes.push_back(each->size());
  return sizes;
}

struct ResultFile::Open : InputFile {
  using InputFile::InputFile;
  std::unique_ptr<const ResultContents> contents;
};

ResultFile::ResultFile(const std::filesystem::path& path) : open_(std::make_unique<Open>(path)) {
  if (const Shard shard = open_->shard) {
    open_->refuse(fmt::format("it is only shard {} of {}; join all of them with dpchaos merge",
                              shard.index, shard.count));
  }
  try {
    open_->contents = std::make_unique<ResultContents>(*open_);
  } catch (const H5::Exception&) {
    open_->refuse();
  }
}

ResultFile::~ResultFile() = default;

const std::filesystem::path& ResultFile::path() const { return open_->path; }
const std::string& ResultFile::config() const { return open_->provenance.config; }
const Run& ResultFile::run() const { return open_->run; }

std::string ResultFile::origin() const {
  const Provenance& made = open_->provenance;
  return fmt::format("dpchaos {} ({}), {}, {}, {}, {}", made.version, made.commit, made.compiler,
                     made.report.isa, counted(static_cast<double>(made.report.threads), "thread"),
                     rough_duration(made.report.seconds));
}

bool ResultFile::is_as_computed() const { return open_->contents->as_computed; }
const std::vector<Dimension>& ResultFile::axes() const { return open_->contents->axes; }
const std::vector<StoredVariable>& ResultFile::variables() const {
  return open_->contents->variables;
}

std::span<const Dimension> ResultFile::start_axes() const {
  return std::span(axes()).first(open_->contents->start_rank);
}

const StoredVariable* ResultFile::find(const std::string& name) const {
  const auto found = std::ranges::find(variables(), name, &Variable::name);
  return found == variables().end() ? nullptr : &*found;
}

const StoredVariable& ResultFile::variable(const std::string& name) const {
  if (const StoredVariable* found = find(name)) return *found;
  Names names;
  for (const StoredVariable& each : variables()) names.push_back(each.name);
  throw InputError(fmt::format("{} has no variable {}; {}", path().string(), in_quotes(name),
                               suggestion(name, names)));
}

const StoredVariable* ResultFile::find_for_each_start(const std::string& name) const {
  const StoredVariable* found = find(name);
  if (found == nullptr || found->axis.empty()) return found;
  open_->refuse(fmt::format(
      "another program has spread {} along the axis {}, so its starts cannot be counted", name,
      found->axis));
}

std::vector<double> ResultFile::read(const StoredVariable& variable, const Box& box) const {
  std::vector<double> values;
  try {
    values = open_->contents->storage.at(variable.name).read(box);
  } catch (const H5::Exception&) {
    open_->refuse();
  }
  const auto is_code = [&](double value) {
    return std::isnan(value) || (value >= 0 && value < static_cast<double>(variable.codes.size()) &&
                                 value == static_cast<int>(value));
  };
  if (!variable.codes.empty() && !std::ranges::all_of(values, is_code))
    open_->refuse(variable.name + " holds numbers that are not its codes, as after taking a mean");
  return values;
}

void ResultFile::scan(const StoredVariable& variable, const Box& box,
                      const std::function<void(const std::vector<double>&)>& visit) const {
  const Tiling pieces(box, 1U << 16U);
  for (std::size_t i = 0; i < pieces.size(); ++i) visit(read(variable, pieces[i]));
}

}  // namespace dpchaos::detail
