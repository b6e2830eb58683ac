#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "commands.hpp"
#include "progress_bar.hpp"
#include "report/csv.hpp"
#include "report/trust.hpp"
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
  const auto& columns = table.columns;
  if (std::ranges::any_of(columns, [&](const auto* each) { return withholds(file, *each); })) {
    say(stderr, "Some values are withheld, because they may be wrong. {}\n",
        detail::how_to_keep_typical_values);
  } else if (const auto found = std::ranges::find_if(
                 columns, [&](const auto* each) { return has_untrusted(file, *each); });
             found != columns.end()) {
    say(stderr, "Some values are only typical, and not their start's own; {} says which.\n",
        (*found)->trusted_by);
  }
  return 0;
}

}  // namespace dpchaos::command
