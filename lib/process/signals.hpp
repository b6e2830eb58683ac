// How a program of ours ends on Ctrl-C, SIGTERM or SIGHUP: within a second, with the status 128
// plus the signal's number, and with no temporary file left. The library itself handles no signal.
#pragma once

#include <filesystem>

namespace dpchaos::detail {

/// From now on, a signal ends the process at once. One that the caller ignores, as nohup does,
/// stays ignored.
void leave_on_signals();

/// The same, except that the program first gets most of a second to stop by itself.
void wind_down_on_signals();
/// The signal that has asked it to, or 0.
int caught_signal();

/// While this lives, the file is removed if a signal ends the process.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(const std::filesystem::path& path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal();

 private:
  std::size_t slot_ = 0;
};

}  // namespace dpchaos::detail
