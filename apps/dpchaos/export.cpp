#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "commands.hpp"
#include "dpchaos/errors.hpp"
#include "progress_bar.hpp"
#include "report/csv.hpp"
#include "store/derived_file.hpp"

namespace dpchaos::command {

int export_csv(const std::string& result, const Names& variables, const std::string& output) {
  const detail::ResultFile file(result);
  const detail::CsvTable table(file, variables);
  const bool to_stdout = output.empty() || output == "-";
  ProgressBar bar(!to_stdout);
  if (to_stdout) {
    table.write(file, std::cout, bar.callback());
  } else {
    detail::refuse_same_file(result, output);
    if (output.ends_with(".h5"))
      throw InputError("cannot write " + output + ": a table may not take a result's name");
    detail::write_derived_file(output, [&](const detail::Replacement& replacement) {
      std::ofstream out(replacement.partial());
      table.write(file, out, bar.callback());
      if (!out.flush()) replacement.fail();
    });
  }
  bar.reset();
  if (!table.left_out.empty()) {
    say(stderr, "Left out, because they need other rows: {}. Export them with --variable.\n",
        detail::alternatives(table.left_out, "and"));
  }
  return 0;
}

}  // namespace dpchaos::command
