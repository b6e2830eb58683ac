#include <unistd.h>

#include "commands.hpp"
#include "exit_status.hpp"
#include "launcher.hpp"

namespace dpchaos::command {
namespace {

/// Becomes another of the project's programs, from this one's folder or else from the PATH, and
/// returns if there is none. What needs Python, SDL2 or MPI lives in those, so that the command
/// itself loads none of them.
void hand_over(const char* program, std::span<char*> arguments) {
  std::string beside = detail::path_of_this_program().replace_filename(program);
  std::vector<char*> line(arguments.begin(), arguments.end());
  line[0] = beside.data();
  line.push_back(nullptr);
  detail::unpin_for_exec();
  execv(beside.c_str(), line.data());
  execvp(program, line.data());
}

int start(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (first == "plot" || first == "film" || first == "sensitivity" || first == "compare" ||
      first == "fit" || first == "page") {
    hand_over(fmt::format("dpchaos-{}", first).c_str(), arguments.subspan(1));
    throw InputError(
        fmt::format("{} needs the Python package: install the wheel, or run \"pip install .\" in "
                    "the source folder",
                    first));
  }
  if (first == "view") {
    hand_over("dpchaos-view", arguments.subspan(1));
    throw InputError("this build has no window: install SDL2 and stb, and build again");
  }
  if (first == "run" && may_share_run(arguments)) {
    hand_over("dpchaos-mpi", arguments);
    if (!asks_for_shard(arguments)) {
      throw InputError(
          "this build has no MPI, so its ranks cannot share a run; build again with MPI, or use "
          "--shard");
    }
  }
  return dispatch(argc, argv, detail::compute_records);
}

}  // namespace
}  // namespace dpchaos::command

int main(int argc, char** argv) {
  return dpchaos::command::exit_status([&] { return dpchaos::command::start(argc, argv); });
}
