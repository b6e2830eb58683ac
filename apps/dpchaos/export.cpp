#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "commands.hpp"
#include "progress_bar.hpp"
#include "report/csv.hpp"
#include "store/replacement.hpp"

namespace dpchaos::command {

int export_csv(const std::string& result, const Names& variables,
               const detail::Destination& output) {
  const detail::ResultFile file(result);
  const detail::CsvTable table(file, variables);
  const bool to_stdout = output.path.empty() || output.path == "-";
  ProgressBar bar(!to_stdout);
  if (to_stdout) {
    table.write(file, std::cout, ',', bar.callback());
  } else {
    detail::Replacement replacement(output);
    std::ofstream out(replacement.partial());
    table.write(file, out, output.ending() == ".tsv" ? '\t' : ',', bar.callback());
    if (out.close(); !out) replacement.fail();
    replacement.commit();
  }
  bar.reset();
  if (!table.left_out.empty()) {
    say(stderr, "Left out, because they need other rows: {}. Export them with --variable.\n",
        detail::alternatives(table.left_out, "and"));
  }
  return 0;
}

}  // namespace dpchaos::command
