#pragma once

#include <mpi.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

namespace dpchaos::mpi {

enum class Tag { job, table, want_tile, tile_number, tile, report };

struct Message {
  int sender;
  Tag tag;
  std::string bytes;
};

/// Messages between ranks, from any thread. MPI's own waits spin, which would take a core from the
/// workers, so these sleep.
class Channel {
 public:
  void send(int rank, Tag tag, std::string_view bytes) {
    MPI_Request request{};
    std::unique_lock lock(mutex_);
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, static_cast<int>(tag),
              MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0; lock.lock()) {
      lock.unlock();
      pause();
    }
  }

  /// The next message with one of the tags, if one has come.
  std::optional<Message> poll(std::initializer_list<Tag> tags) {
    const std::lock_guard lock(mutex_);
    for (const Tag tag : tags) {
      int found = 0;
      int size = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, static_cast<int>(tag), MPI_COMM_WORLD, &found, &status);
      if (found == 0) continue;
      MPI_Get_count(&status, MPI_BYTE, &size);
      std::string bytes(static_cast<std::size_t>(size), '\0');
      MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
      return Message{status.MPI_SOURCE, tag, std::move(bytes)};
    }
    return std::nullopt;
  }

  std::string receive(Tag tag) {
    for (;; pause()) {
      if (std::optional<Message> message = poll({tag})) return std::move(message->bytes);
    }
  }

  /// Makes every wait throw. The process must then end without another call to MPI.
  std::atomic<bool> closed = false;

 private:
  void pause() const {
    if (closed) throw std::runtime_error("the run was stopped");
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }

  std::mutex mutex_;
};

}  // namespace dpchaos::mpi
