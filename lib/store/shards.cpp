#include "store/shards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <sstream>

#include "config/config.hpp"
#include "config/limits.hpp"
#include "dpchaos/errors.hpp"
#include "store/format_1.hpp"
#include "store/input_file.hpp"
#include "store/output_file.hpp"

namespace dpchaos::detail {

namespace fs = std::filesystem;
using H5::PredType;

namespace {

constexpr const char* records = "tile_records";

std::string variable_names(const Plan& plan) {
  Names names;
  for (const Variable& variable : plan.layout().variables) names.push_back(variable.name);
  return fmt::format("{}", fmt::join(names, " "));
}

class ShardWriter final : public Writer {
 public:
  ShardWriter(const Destination& destination, const Plan& plan, Shard shard,
              std::uint32_t record_key)
      : output_(destination),
        attributes_{{"shard_index", static_cast<std::int32_t>(shard.index)},
                    {"shard_count", static_cast<std::int32_t>(shard.count)},
                    {"record_key", std::int64_t{record_key}},
                    {"computed_starts", static_cast<std::int64_t>(plan.computed().size())},
                    {"tile_variables", variable_names(plan)}} {
    output_.add_bytes(records);
    if (shard.index == 0) output_.add_table(plan.run().table);
  }

  void write(const Record& record) override {
    const std::string_view bytes = record.bytes;
    const Box box{{size_}, {bytes.size()}};
    size_ += bytes.size();
    output_.with_values(records, [&](const H5::DataSet& dataset) {
      dataset.extend(hdf5::sizes({size_}).data());
      dataset.write(bytes.data(), PredType::NATIVE_UINT8, hdf5::space(box.count),
                    hdf5::selection(dataset, box));
    });
  }

  void finish(const Provenance& provenance) override {
    std::ranges::copy(attributes_of(provenance, shard_format), std::back_inserter(attributes_));
    output_.finish(attributes_);
  }

 private:
  std::size_t size_ = 0;
  OutputFile output_;
  Attributes attributes_;
};

/// A plan with the variables that the shard's tiles hold.
Plan stored_plan(const InputFile& input) {
  Run run = input.run;
  if (run.table.values.empty()) run.table.values = input.table_values();
  if (input.format < 2) return Plan(std::move(run), format_1_options());
  const std::string stored = hdf5::text_of(input.file, "tile_variables");
  std::istringstream names(stored);
  Plan plan(std::move(run), {.variables = {std::istream_iterator<std::string>(names), {}}});
  if (variable_names(plan) != stored)
    input.refuse("its tiles are of a kind that this dpchaos does not know; upgrade it");
  return plan;
}

std::size_t whole_attribute(const InputFile& input, const char* name) {
  const double value = input.file.attrExists(name) ? hdf5::number_of(input.file, name) : -1;
  if (!(value >= 0 && value < 0x1p53)) input.refuse();
  return static_cast<std::size_t>(value);
}

void visit_records(const InputFile& input, const Plan& plan, const RecordSink& visit) {
  try {
    const H5::DataSet dataset = input.file.openDataSet(records);
    if (dataset.getSpace().getSimpleExtentNdims() != 1) input.refuse();
    const auto end = static_cast<std::size_t>(dataset.getSpace().getSimpleExtentNpoints());
    const auto read = [&](std::uint64_t offset, std::size_t size) {
      std::string bytes(offset < end ? std::min<std::uint64_t>(size, end - offset) : 0, '\0');
      if (bytes.empty()) return bytes;
      const Box box{{offset}, {bytes.size()}};
      dataset.read(bytes.data(), PredType::NATIVE_UINT8, hdf5::space(box.count),
                   hdf5::selection(dataset, box));
      return bytes;
    };
    const auto repack = [&](const Tile& tile) {
      visit(from_record(to_record(plan, tile, 0, 0), 0).value());
    };
    const auto pass_on = [&](const Record& record) {
      visit(record);
      return true;
    };
    const bool sound =
        input.format < 2
            ? read_format_1_tiles(plan, input.provenance.config, read, repack)
            : !scan_records(whole_attribute(input, "record_key"), read, 0, pass_on).damaged;
    if (!sound) input.refuse();
  } catch (const H5::Exception&) {
    input.refuse();
  }
}

/// "1,4-7", as Slurm's --array takes it.
std::string ranges_text(const Index& numbers) {
  Names parts;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    parts.push_back(first == last ? fmt::to_string(numbers[first])
                                  : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::format("{}", fmt::join(parts, ","));
}

/// What the shards of one run have in common.
struct RunMark {
  std::size_t config;  ///< Its hash.
  std::string starts;
  std::size_t count;
  std::string source;

  // NOLINTNEXTLINE(modernize-use-nullptr)
  auto operator<=>(const RunMark&) const = default;

  [[nodiscard]] const char* difference(const RunMark& other) const {
    if (config != other.config) return "config";
    if (source != other.source) return "version of dpchaos";
    return starts != other.starts ? "list of starts" : "number of shards";
  }
};

/// The run that most of the files belong to is taken for the one that was meant.
/// Returns the path of shard 0.
fs::path check_set(const std::vector<fs::path>& paths) {
  struct Entry {
    std::string name;
    Shard shard;
    RunMark run;
  };
  std::vector<Entry> entries;
  std::map<RunMark, std::size_t> votes;
  for (const fs::path& path : paths) {
    const InputFile input(path);
    if (!input.shard)
      throw InputError(
          fmt::format("cannot merge: {} is a whole result, not a shard", path.string()));
    const Provenance& made = input.provenance;
    entries.push_back(
        {path.string(),
         input.shard,
         {std::hash<std::string>()(made.config), made.starts, input.shard.count, made.source}});
    ++votes[entries.back().run];
  }
  const Entry& model =
      *std::ranges::max_element(entries, {}, [&](const Entry& each) { return votes[each.run]; });
  Names faults;
  Names holders(model.shard.count);
  for (const Entry& each : entries) {
    if (each.run != model.run) {
      faults.push_back(fmt::format("{} has another {} than {}", each.name,
                                   each.run.difference(model.run), model.name));
    } else if (std::string& holder = holders[each.shard.index]; holder.empty()) {
      holder = each.name;
    } else {
      faults.push_back(
          fmt::format("shard {} is repeated, in {} and {}", each.shard.index, holder, each.name));
    }
  }
  Index missing;
  for (std::size_t i = 0; i < holders.size(); ++i) {
    if (holders[i].empty()) missing.push_back(i);
  }
  if (!missing.empty())
    faults.push_back(fmt::format("of the shards 0 to {}, these are missing: {}", holders.size() - 1,
                                 ranges_text(missing)));
  if (!faults.empty()) throw InputError(fmt::format("cannot merge: {}", fmt::join(faults, "; ")));
  return holders[0];
}

}  // namespace

std::unique_ptr<Writer> shard_writer(const Destination& destination, const Plan& plan, Shard shard,
                                     std::uint32_t record_key) {
  return std::make_unique<ShardWriter>(destination, plan, shard, record_key);
}

std::optional<Unfinished> inspect_shard(const fs::path& path) {
  const InputFile input(path);
  if (!input.shard) return std::nullopt;
  return Unfinished{input.provenance.config, input.run, input.shard};
}

Names merge_shards(const Destination& output, const std::function<void(const Run&)>& on_begin,
                   const std::function<void(double)>& on_progress) {
  const Paths& shards = output.inputs;
  output.check();
  const InputFile first(check_set(shards));
  on_begin(first.run);
  const Plan plan = stored_plan(first);
  const std::unique_ptr<Writer> writer = result_writer(output, plan);

  Provenance provenance = first.provenance;
  provenance.report = {};
  // One version of dpchaos made all the shards, so tiles with other numbers do not overlap.
  std::unordered_set<std::size_t> seen;
  const std::size_t all =
      first.format < 2 ? product(format_1_shape(plan)) : whole_attribute(first, "computed_starts");
  std::size_t starts = 0;
  for (const fs::path& path : shards) {
    const InputFile input(path);
    visit_records(input, plan, [&](const Record& record) {
      if (!seen.insert(record.number).second) input.refuse();
      writer->write(record);
      starts += record.starts;
      on_progress(static_cast<double>(starts) / static_cast<double>(all));
    });
    provenance.report.add(input.provenance.report);
  }
  if (starts != all)
    throw InputError("cannot merge: a shard is cut short, for they hold only " +
                     part_of_all(starts, all, "start"));
  writer->finish(provenance);
  if (first.run.table.rows <= limits::written_starts || !provenance.starts.empty()) return {};
  return {"these shards are too old to show whether all were given the same list of starts"};
}

}  // namespace dpchaos::detail
