// Any text is refused with one line, or is a config whose resolved form reads back as itself.
#include <cstdlib>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"

using namespace dpchaos::detail;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text(data, size);
  // What follows a backquote is a --set.
  const std::size_t mark = text.find('`');
  std::string resolved;
  try {
    const Run run = parse_config(text.substr(0, mark), "fuzz",
                                 mark < size ? Names{text.substr(mark + 1)} : Names{})
                        .run;
    resolved = resolved_yaml(run);
  } catch (const dpchaos::InputError& error) {
    if (std::string_view(error.what()).find('\n') != std::string_view::npos) std::abort();
    return 0;
  }
  if (resolved_yaml(parse_config(resolved, "resolved").run) != resolved) std::abort();
  return 0;
}
