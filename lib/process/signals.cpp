#include "process/signals.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>

namespace dpchaos::detail {
namespace {

/// A handler may run on any thread at any moment, so it reads only memory that is never freed.
struct Doomed {
  enum State { vacant, filling, filled };
  std::atomic<State> state = vacant;
  std::array<char, PATH_MAX> path{};
};
std::array<Doomed, 16> doomed_files;
std::atomic<int> first_signal = 0;

[[noreturn]] void leave(int signal) {
  // Last first, so that a lock outlasts the file that it guards.
  for (std::size_t i = doomed_files.size(); i-- > 0;) {
    if (doomed_files[i].state == Doomed::filled) unlink(doomed_files[i].path.data());
  }
  _exit(128 + signal);
}

void handle_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) std::signal(signal, handler);
  }
}

}  // namespace

void leave_on_signals() { handle_signals(leave); }

void wind_down_on_signals() {
  handle_signals([](int signal) {
    if (int none = 0; !first_signal.compare_exchange_strong(none, signal)) return;
    std::signal(SIGALRM, [](int /*alarm*/) { leave(first_signal); });
    const itimerval grace{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 700'000}};
    setitimer(ITIMER_REAL, &grace, nullptr);
  });
}

int caught_signal() { return first_signal; }

RemovedOnSignal::RemovedOnSignal(const std::filesystem::path& path) {
  for (; slot_ < doomed_files.size(); ++slot_) {
    Doomed& entry = doomed_files[slot_];
    Doomed::State expected = Doomed::vacant;
    if (!entry.state.compare_exchange_strong(expected, Doomed::filling)) continue;
    entry.path[path.native().size() < PATH_MAX ? path.native().copy(entry.path.data(), PATH_MAX)
                                               : 0] = '\0';
    entry.state = Doomed::filled;
    return;
  }
}

RemovedOnSignal::~RemovedOnSignal() {
  if (slot_ < doomed_files.size()) doomed_files[slot_].state = Doomed::vacant;
}

}  // namespace dpchaos::detail
