#include "process/system.hpp"

#include <sys/xattr.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#ifdef __APPLE__

#include <mach-o/dyld.h>
#include <pthread.h>

namespace dpchaos::detail {

std::filesystem::path path_of_this_program() {
  std::array<char, 4096> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::weakly_canonical(path.data());
}

std::string kernel_mark() { return ""; }

bool rename_exclusively(const std::filesystem::path& from, const std::filesystem::path& to) {
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0;
}

void set_file_attribute(const std::filesystem::path& path, const char* name,
                        const std::string& value) {
  setxattr(path.c_str(), name, value.data(), value.size(), 0, 0);
}

std::string file_attribute(const std::filesystem::path& path, const char* name) {
  std::array<char, 256> value{};
  const auto size = getxattr(path.c_str(), name, value.data(), value.size(), 0, 0);
  return {value.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

void run_on(const std::vector<int>& /*processors*/) {}
void lower_priority() { pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0); }
void keep_freed_memory(int /*bytes*/) {}

void skip_earlier_exit_handlers() {
  std::atexit([] {
    std::fflush(nullptr);
    std::_Exit(1);
  });
}

}  // namespace dpchaos::detail

#else

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <fstream>

namespace dpchaos::detail {

std::filesystem::path path_of_this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::string kernel_mark() {
  std::string mark;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> mark;
  return mark;
}

bool rename_exclusively(const std::filesystem::path& from, const std::filesystem::path& to) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0;
}

void set_file_attribute(const std::filesystem::path& path, const char* name,
                        const std::string& value) {
  setxattr(path.c_str(), name, value.data(), value.size(), 0);
}

std::string file_attribute(const std::filesystem::path& path, const char* name) {
  std::array<char, 256> value{};
  const auto size = getxattr(path.c_str(), name, value.data(), value.size());
  return {value.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

void run_on(const std::vector<int>& processors) {
  cpu_set_t all;
  CPU_ZERO(&all);
  for (const int processor : processors) CPU_SET(processor, &all);
  sched_setaffinity(0, sizeof all, &all);
}

// On Linux, each thread has a priority of its own.
void lower_priority() { setpriority(PRIO_PROCESS, 0, 15); }

void keep_freed_memory(int bytes) {
  mallopt(M_MMAP_THRESHOLD, bytes / 2);
  mallopt(M_TRIM_THRESHOLD, bytes);
}

void skip_earlier_exit_handlers() {
  on_exit(
      [](int status, void* /*unused*/) {
        std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
}

}  // namespace dpchaos::detail

#endif
