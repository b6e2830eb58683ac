// However a checkpoint is damaged, it gives back only tiles that are as they were computed.
#include "store/checkpoint.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"

using namespace dpchaos::detail;

namespace {

struct Sample {
  Sample() {
    {
      Checkpoint checkpoint(output, plan.run(), {});
      checkpoint.open({});
      compute_records(plan, {}, checkpoint.stamp(), [&](const Record& record) {
        checkpoint.add(record);
        records[record.number] = record.bytes;
      });
    }
    bytes = (std::ostringstream() << std::ifstream(checkpoint_path(output)).rdbuf()).str();
  }

  std::filesystem::path output =
      std::filesystem::temp_directory_path() / ("dpchaos-fuzz-" + std::to_string(getpid()));
  Plan plan{parse_config("{cases: {a: , b: {m1: 2}, c: {m1: 3}}, sweep: {theta1: [2, 3]}, "
                         "duration: 3, measure: flip}",
                         "")
                .run};
  std::map<std::size_t, std::string> records;
  std::string bytes;
};

}  // namespace

/// The input is a list of edits to a sound checkpoint: a kind, two bytes of place, and a value.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Sample sample;
  std::string bytes = sample.bytes;
  for (std::size_t i = 0; i + 4 <= size && !bytes.empty(); i += 4) {
    const std::size_t at = (data[i + 1] * 256U + data[i + 2]) % bytes.size();
    const std::uint8_t value = data[i + 3];
    if (data[i] % 4 == 0) bytes[at] = static_cast<char>(value);
    if (data[i] % 4 == 1) bytes.erase(at, value);
    if (data[i] % 4 == 2) bytes.insert(at, value, static_cast<char>(data[i] / 4));
    if (data[i] % 4 == 3) bytes += bytes.substr(at, value);
  }
  std::ofstream(checkpoint_path(sample.output), std::ios::binary) << bytes;
  try {
    inspect_checkpoint(sample.output);
  } catch (const dpchaos::InputError&) {
    if (bytes == sample.bytes) std::abort();
  }
  Checkpoint checkpoint(sample.output, sample.plan.run(), {});
  checkpoint.open([](const Record& record) {
    if (record.bytes != sample.records.at(record.number)) std::abort();
    return true;
  });
  checkpoint.remove();
  return 0;
}
