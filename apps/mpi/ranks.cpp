#include "mpi/ranks.hpp"

#include <fmt/format.h>

#include <sstream>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "store/build_info.hpp"
#include "store/tile_record.hpp"

namespace dpchaos::mpi {

using namespace detail;

namespace {

using Clock = std::chrono::steady_clock;

}  // namespace

Ranks::Ranks() {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm machine{};
  int neighbours = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &neighbours);
  MPI_Comm_free(&machine);
  const std::size_t share = std::max(std::thread::hardware_concurrency() / neighbours, 1U);
  threads_ = std::getenv("OMP_NUM_THREADS") != nullptr ? default_threads()
                                                       : std::min(default_threads(), share);
}

void Ranks::work(const Plan& plan, EngineOptions options, const RecordStamp& stamp) {
  if (options.threads == 0) options.threads = threads_;
  options.on_progress = [this](double /*progress*/) { return !channel_.closed; };
  options.tiles = [this]() -> std::optional<std::size_t> {
    channel_.send(0, Tag::want_tile, "");
    const std::string number = channel_.receive(Tag::tile_number);
    return number.empty() ? std::nullopt : std::optional(std::stoul(number));
  };
  const EngineReport report = compute_records(plan, options, stamp, [&](const Record& record) {
    channel_.send(0, Tag::tile, record.bytes);
  });
  channel_.send(
      0, Tag::report,
      fmt::format("{} {} {} {}", report.isa, report.threads, report.steps, report.lanes_busy));
}

void Ranks::help() {
  std::istringstream job(channel_.receive(Tag::job));
  EngineOptions options;
  RecordStamp stamp;
  std::string source;
  std::string config;
  job >> source >> options.threads >> options.isa >> stamp.key >> stamp.earlier_seconds;
  if (!std::getline(job, config, '\0')) return;
  if (source != build_info.source)
    throw std::runtime_error(fmt::format("rank {} runs another version of dpchaos", rank));
  const std::string table = channel_.receive(Tag::table);
  Origin origin{.table_values = std::vector<double>(table.size() / sizeof(double)), .stored = true};
  table.copy(reinterpret_cast<char*>(origin.table_values.data()), table.size());
  work(Plan(parse_config(config, "the config from rank 0", {}, origin).run), options, stamp);
}

EngineReport Ranks::compute(const Plan& plan, const EngineOptions& options,
                            const RecordStamp& stamp, const RecordSink& consume) {
  const Clock::time_point began = Clock::now();
  started_ = true;
  const std::string job =
      fmt::format("{} {} {} {} {}\n{}", build_info.source, options.threads, options.isa, stamp.key,
                  stamp.earlier_seconds, resolved_yaml(plan.run()));
  const std::vector<double>& table = plan.run().table.values;
  for (int other = 1; other < size; ++other) {
    channel_.send(other, Tag::job, job);
    channel_.send(other, Tag::table,
                  {reinterpret_cast<const char*>(table.data()), table.size() * sizeof(double)});
  }
  const std::jthread own([&](const std::stop_token& leaving) {
    const std::stop_callback close(leaving, [&] { channel_.closed = true; });
    try {
      work(plan, options, stamp);
    } catch (const std::exception& error) {
      if (channel_.closed) return;
      fmt::print(stderr, "{}\n", error.what());
      std::_Exit(1);
    }
  });

  EngineReport report;
  std::size_t dealt = 0;
  std::size_t received = 0;
  int working = size;
  while (working > 0 || received < dealt) {
    if (!options.on_progress(static_cast<double>(received) /
                             static_cast<double>(plan.tile_count())))
      return report;
    // Finished tiles come first, so that they cannot pile up here when the writer is the limit.
    const std::optional<Message> message = channel_.poll({Tag::tile, Tag::want_tile, Tag::report});
    if (!message) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } else if (message->tag == Tag::want_tile) {
      const std::optional<std::size_t> number = options.tiles();
      dealt += number ? 1 : 0;
      channel_.send(message->sender, Tag::tile_number, number ? std::to_string(*number) : "");
    } else if (message->tag == Tag::tile) {
      const std::optional<Record> record = from_record(message->bytes, stamp.key);
      if (!record)
        throw std::runtime_error(fmt::format("a tile from rank {} is damaged", message->sender));
      consume(*record);
      ++received;
    } else {
      EngineReport part;
      std::istringstream(message->bytes) >> part.isa >> part.threads >> part.steps >>
          part.lanes_busy;
      report.add(part);
      --working;
    }
  }
  report.complete = finished_ = true;
  report.seconds = std::chrono::duration<double>(Clock::now() - began).count();
  return report;
}

bool Ranks::dismiss() {
  for (int other = 1; other < size && !started_; ++other) channel_.send(other, Tag::job, "");
  return finished_ || !started_;
}

}  // namespace dpchaos::mpi
