#include "store/input_file.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "store/checkpoint.hpp"
#include "store/seal.hpp"

namespace dpchaos::detail {

using hdf5::number_of;
using hdf5::text_of;

InputFile::InputFile(const std::filesystem::path& name) : path(name) {
  if (std::ifstream probe(path); probe.peek(), !probe.is_open() || probe.bad()) {
    const int cause = errno;
    const bool begun = cause == ENOENT && std::ifstream(checkpoint_path(path));
    refuse(begun ? "its run is unfinished" : std::strerror(cause));
  }
  try {
    const H5::FileAccPropList access = hdf5::file_access();
    // Python may have the file open through the same HDF5, which then refuses other settings unless
    // the driver differs too. With nothing to log, this is the default driver under another name.
    // Unlike stdio, it keeps no position in the file, which forked processes would share.
    hdf5::check(H5Pset_fapl_log(access.getId(), nullptr, 0, 0));
    if (!std::filesystem::is_regular_file(path)) refuse("it is not an ordinary file");
    if (has_broken_seal(path)) refuse();
    if (!is_hdf5(path)) refuse("it is not a dpchaos result");
    file.openFile(path.string(), H5F_ACC_RDONLY, access);
    if (text_of(file, "program") != "dpchaos")
      refuse("it is not a dpchaos result, or it has lost the attributes that say so");
    format = number_of(file, "format_version");
    if (format > newest_format) {
      refuse(fmt::format("its format_version is {}, and this dpchaos reads up to {}; upgrade it",
                         format, newest_format));
    }
    const auto count = [this](const char* attribute) {
      const double value = file.attrExists(attribute) ? number_of(file, attribute) : 0;
      if (!(value >= 0 && value < 1e9)) refuse();
      return static_cast<std::size_t>(value);
    };
    provenance = {.config = text_of(file, "config"),
                  .starts = text_of(file, "starts_digest"),
                  .report = {.isa = text_of(file, "instruction_set"),
                             .threads = count("threads"),
                             .seconds = number_of(file, "wall_time"),
                             .steps = number_of(file, "steps"),
                             .lanes_busy = number_of(file, "lanes_busy")},
                  .angles = text_of(file, "angles"),
                  .version = text_of(file, "version"),
                  .commit = text_of(file, "commit"),
                  .source = text_of(file, "source_digest"),
                  .compiler = text_of(file, "compiler"),
                  // A run's may have been saved with a part of it, which it no longer describes.
                  .summary = text_of(file, "kind").empty() ? "" : text_of(file, "summary")};
    shard = {count("shard_index"), count("shard_count")};
    if (shard && (shard.index >= shard.count || shard.count > Shard::most)) refuse();
  } catch (const H5::Exception&) {
    refuse();
  }
  run = parse_config(provenance.config, "the config in " + path.string(), {}, {.stored = true}).run;
}

std::vector<double> InputFile::table_values() const {
  try {
    if (provenance.starts.empty() || !file.nameExists(hdf5::table_group)) return {};
    const H5::DataSet dataset = file.openGroup(hdf5::table_group).openDataSet(hdf5::table_values);
    Run whole{.table = run.table};
    whole.table.values = hdf5::read(dataset, Box::whole({run.table.rows, run.table.keys.size()}));
    if (starts_digest(whole) != provenance.starts) refuse();
    return std::move(whole.table.values);
  } catch (const H5::Exception&) {
    refuse();
  }
}

void InputFile::refuse(std::string_view cause) const {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

}  // namespace dpchaos::detail
