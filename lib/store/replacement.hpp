// The one way in which a file is published. docs/results.md says what it guarantees.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>

#include "process/signals.hpp"
#include "store/destination.hpp"

namespace dpchaos::detail {

/// Another run has published the name first. The message says where this one's file is.
class NameTaken : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// NAME.partial.lock, which turns a second writer away early. Many cluster file systems have no
/// locks, or only locks that other machines do not see, so no file's safety may rest on it.
class WriterLock {
 public:
  /// Throws std::system_error if the folder cannot be written, with EWOULDBLOCK if the lock is
  /// held.
  explicit WriterLock(const std::filesystem::path& target);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  /// Leaves a note in the lock, and returns that of a writer that was killed, or of one unseen.
  std::string exchange_note(const std::string& note) const;
  /// False on a file system without locks.
  [[nodiscard]] bool is_real() const { return real_; }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool real_ = false;
  std::optional<RemovedOnSignal> doomed_;
};

/// A file that is written under a name that no other writer has, and takes the target's name only
/// once it is whole and on disk. Until then an older file of that name stays as it was.
class Replacement {
 public:
  /// Throws InputError if the destination is not allowed or cannot be written, or if another
  /// process is writing it.
  explicit Replacement(Destination destination);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  /// Removes the partial file, unless it was committed.
  ~Replacement();

  [[nodiscard]] const std::filesystem::path& partial() const { return partial_; }
  /// Throws NameTaken if a file that is to be kept has appeared.
  void commit();

  /// Throws std::runtime_error with the target's name and errno's text.
  [[noreturn]] void fail() const;

 private:
  Destination destination_;
  std::filesystem::path target_;  ///< With links followed.
  std::string mark_;              ///< This writer's: MACHINE-PROCESS-SERIAL.
  std::filesystem::path partial_;
  std::optional<WriterLock> lock_;
  std::optional<RemovedOnSignal> doomed_;
  int descriptor_ = -1;
  bool committed_ = false;
};

/// Fills the place of any standard stream that is closed. Otherwise the next file to be opened
/// would take its number, and get whatever is printed. The stream still cannot be written.
void reserve_standard_streams();

/// Whether the name still leads to the open file.
bool names_file(const std::filesystem::path& path, int descriptor);

/// Publishes a text that is at hand.
void write_text(const Destination& destination, std::string_view text);

}  // namespace dpchaos::detail
