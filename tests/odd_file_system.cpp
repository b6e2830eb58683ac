// Preloaded into a program, this makes its file system behave like one of a cluster. The variable
// ODD_FILE_SYSTEM chooses which:
//
//   no_locks     flock fails, as on Lustre without the flock option
//   local_locks  each process is on a machine of its own, and sees no lock of another
//   mandatory    a locked file cannot be opened again, as on an SMB mount it cannot be read
//
// None of them can rename without replacing, and the last has no links either.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

bool is(std::string_view kind) { return kind == std::getenv("ODD_FILE_SYSTEM"); }

int fail(int cause) {
  errno = cause;
  return -1;
}

template <class... Arguments>
int call_next(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int flock(int descriptor, int operation) {
  if (is("no_locks")) return fail(ENOSYS);
  if (is("local_locks")) return 0;
  // So no file that holds data may ever be locked.
  const auto path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
  if (path.extension() != ".lock") std::abort();
  return call_next("flock", descriptor, operation);
}

int gethostname(char* name, std::size_t size) noexcept {
  std::snprintf(name, size, "node%d", is("local_locks") ? getpid() : 0);
  return 0;
}

int renameat2(int /*from_folder*/, const char* /*from*/, int /*to_folder*/, const char* /*to*/,
              unsigned /*flags*/) noexcept {
  return fail(EINVAL);
}

int link(const char* from, const char* to) noexcept {
  return is("mandatory") ? fail(EPERM) : call_next("link", from, to);
}
}
#pragma GCC visibility pop
