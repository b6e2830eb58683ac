// A session that opens a file, and saves into the current folder.
#pragma once

#include "store/destination.hpp"
#include "store/result_file.hpp"
#include "viewer/session.hpp"

namespace dpchaos::viewer {

/// For `Explorer::show`.
std::vector<double> stored_row(const detail::ResultFile& file, const std::string& name,
                               std::size_t y);

class FileSession final : public Session {
 public:
  /// `file` is a config or a result; without one, the first start is random. Throws InputError.
  FileSession(const std::string& file, std::uint64_t seed);

  /// Calls `write` with the first free name of the form dpchaos-N, for a config or an image, and
  /// notes the outcome. Returns whether it was written.
  bool save(detail::Content content, const std::function<void(const detail::Destination&)>& write);

 private:
  bool save_config(const Composer& compose) override;
  void show(const detail::ResultFile& file);
};

}  // namespace dpchaos::viewer
