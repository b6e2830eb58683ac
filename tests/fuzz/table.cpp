// Any file is refused with one line, or is a whole table: of physical values, if it is of starts.
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "text/text_table.hpp"

using namespace dpchaos::detail;

namespace {

void read_as_starts(std::string_view text) {
  std::ofstream("fuzz.csv", std::ios::binary) << text;
  const StartTable table =
      parse_config("{starts: fuzz.csv, duration: 1, measure: flip}", "fuzz").run.table;
  if (table.rows == 0 || table.values.size() != table.rows * table.keys.size()) std::abort();
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    if (!quantity(table.keys[i % table.keys.size()]).can_be(table.values[i])) std::abort();
  }
}

void read_as_record(std::string_view text) {
  TextTable table(text, "fuzz", {[](const std::string& name) { return name.size() == 1; }, 2});
  if (table.columns().empty()) return;
  if (table.read({{0, "s"}, {table.columns().size() - 1, ""}}, 20).size() > 40) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto read : {read_as_starts, read_as_record}) {
    try {
      read({data, size});
    } catch (const dpchaos::InputError& error) {
      if (std::string_view(error.what()).find('\n') != std::string_view::npos) std::abort();
    }
  }
  return 0;
}
