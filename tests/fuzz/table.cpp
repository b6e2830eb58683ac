// Any file is refused with one line, or is a whole table of physical values.
#include <cstdlib>
#include <fstream>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"

using namespace dpchaos::detail;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::ofstream("fuzz.csv", std::ios::binary) << "theta1" << std::string_view(data, size);
  try {
    const StartTable table =
        parse_config("{starts: fuzz.csv, duration: 1, measure: flip}", "fuzz").run.table;
    if (table.rows == 0 || table.values.size() != table.rows * table.keys.size()) std::abort();
    for (std::size_t i = 0; i < table.values.size(); ++i) {
      if (!quantity(table.keys[i % table.keys.size()]).can_be(table.values[i])) std::abort();
    }
  } catch (const dpchaos::InputError& error) {
    if (std::string_view(error.what()).find('\n') != std::string_view::npos) std::abort();
  }
  return 0;
}
