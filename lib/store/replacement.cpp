#include "store/replacement.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>

#include "dpchaos/errors.hpp"
#include "numeric/checksum.hpp"
#include "process/system.hpp"
#include "store/bytes.hpp"
#include "store/signature.hpp"

namespace dpchaos::detail {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void throw_errno(int cause) {
  throw std::system_error(cause, std::generic_category());
}

/// Containers on several machines can have one host name, but not one kernel.
std::string machine_mark() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return fmt::format("{:08x}", checksum(name.data() + kernel_mark()));
}

fs::path partial_path(const fs::path& target, const std::string& mark) {
  return fmt::format("{}.{}.partial", target.string(), mark);
}

/// Only of a writer on this machine can it be known that it is dead.
bool is_dead_writer(const std::string& mark, bool is_locked_out) {
  const std::string machine = machine_mark() + "-";
  if (!mark.starts_with(machine) ||
      mark.find_first_not_of("0123456789abcdef-") != std::string::npos)
    return false;
  const auto process = static_cast<pid_t>(std::strtol(&mark[machine.size()], nullptr, 10));
  return is_locked_out || (process > 0 && kill(process, 0) != 0 && errno == ESRCH);
}

/// As `rename`, but fails with EEXIST if the new name is in use.
bool rename_unless_taken(const fs::path& from, const fs::path& to) {
  if (rename_exclusively(from, to)) return true;
  if (errno == EEXIST) return false;
  // NFS and Lustre refuse that flag, but they make links atomically.
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return true;
  }
  if (access(to.c_str(), F_OK) != 0) return rename(from.c_str(), to.c_str()) == 0;
  errno = EEXIST;
  return false;
}

}  // namespace

WriterLock::WriterLock(const fs::path& target) : path_(target.string() + ".partial.lock") {
  // The last holder may remove the file between the two calls.
  int tries = 0;
  do {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) throw_errno(errno);
    real_ = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
    if (!real_ && errno == EWOULDBLOCK) {
      close(descriptor_);
      throw_errno(EWOULDBLOCK);
    }
  } while (real_ && !names_file(path_, descriptor_) && ++tries < 10);
  doomed_.emplace(path_);
}

WriterLock::~WriterLock() {
  doomed_.reset();
  unlink(path_.c_str());
  close(descriptor_);
}

std::string WriterLock::exchange_note(const std::string& note) const {
  std::array<char, 64> earlier{};
  std::array<char, 64> own{};
  note.copy(own.data(), own.size() - 1);
  // Without the note, a partial file that a kill leaves behind merely stays.
  [[maybe_unused]] const ssize_t got = pread(descriptor_, earlier.data(), earlier.size() - 1, 0);
  [[maybe_unused]] const ssize_t put = pwrite(descriptor_, own.data(), own.size(), 0);
  return earlier.data();
}

Replacement::Replacement(Destination destination) : destination_(std::move(destination)) {
  const fs::path& target = destination_.path;
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot write {}: {}", target.string(), cause));
  };
  static std::atomic<unsigned> serial = 0;
  reserve_standard_streams();
  destination_.check();
  try {
    target_ = fs::weakly_canonical(fs::absolute(target));

    lock_.emplace(target_);
    // Containers can share a machine's name and a process's number.
    for (errno = EEXIST; descriptor_ < 0 && errno == EEXIST;) {
      mark_ = fmt::format("{}-{}-{}", machine_mark(), getpid(), serial++);
      partial_ = partial_path(target_, mark_);
      const std::string earlier = lock_->exchange_note(mark_);
      if (is_dead_writer(earlier, lock_->is_real())) unlink(partial_path(target_, earlier).c_str());
      doomed_.emplace(partial_);  // A signal may come as soon as the file is there.
      descriptor_ = open(partial_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (descriptor_ < 0) throw_errno(errno);
  } catch (const std::system_error& error) {
    if (errno = error.code().value(); errno == ENOSPC || errno == EDQUOT) fail();
    throw refusal(error.code().value() == EWOULDBLOCK ? "another run is writing it"
                                                      : error.code().message());
  }
}

Replacement::~Replacement() {
  if (!committed_) {
    // Emptying it frees the disk even if a library still holds the file open.
    [[maybe_unused]] const int status = ftruncate(descriptor_, 0);
    unlink(partial_.c_str());
  }
  close(descriptor_);
}

void Replacement::commit() {
  if (destination_.is_signed_kind() && !sign(partial_, destination_.ending())) fail();
  if (fsync(descriptor_) != 0) fail();
  const bool named = destination_.may_replace() ? rename(partial_.c_str(), target_.c_str()) == 0
                                                : rename_unless_taken(partial_, target_);
  fs::path spare;
  if (!named) {
    if (errno != EEXIST) fail();
    spare = fs::path(target_).replace_extension(mark_ + target_.extension().string());
    if (!rename_unless_taken(partial_, spare)) fail();
  }
  committed_ = true;
  // The new name must be on disk before a checkpoint is given up for it.
  const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  fsync(folder);
  close(folder);
  if (named) return;
  throw NameTaken(fmt::format("another run has written {} meanwhile, so this one's result is in {}",
                              destination_.path.string(), spare.string()));
}

void Replacement::fail() const {
  throw std::runtime_error(fmt::format("cannot write {}: {}", destination_.path.string(),
                                       std::strerror(errno != 0 ? errno : EIO)));
}

void reserve_standard_streams() {
  int descriptor = 0;
  while ((descriptor = open("/dev/null", O_RDONLY)) >= 0 && descriptor <= STDERR_FILENO) {
  }
  close(descriptor);
}

bool names_file(const fs::path& path, int descriptor) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

void write_text(const Destination& destination, std::string_view text) {
  Replacement file(destination);
  if (!write_tail(file.partial(), 0, text)) file.fail();
  file.commit();
}

}  // namespace dpchaos::detail
