// The one rule for which file a command may write. `Replacement` then publishes it whole.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace dpchaos::detail {

/// What a file holds, which decides the endings that it may have.
enum class Content { result, config, example, table, image, figure, film, page };

using Paths = std::vector<std::filesystem::path>;

struct Destination {
  std::filesystem::path path;
  Content content = Content::result;
  Paths inputs{};  ///< All that the command reads.
  bool force = false;

  /// Throws InputError if the path has the ending of another format, is one of the inputs, or
  /// holds a file that may not be replaced.
  void check() const;

  /// Whether the present file of that name may be replaced. Without `force`, it must be as dpchaos
  /// wrote it, and of a kind that can be made again from a result.
  [[nodiscard]] bool may_replace() const;

  [[nodiscard]] bool is_signed_kind() const { return content >= Content::table; }
  /// In lower case, as in ".png". A name such as m2=0.5 has none.
  [[nodiscard]] std::string ending() const;

  /// For a file that goes with this one, such as a result's picture.
  [[nodiscard]] Destination beside(const std::string& other_ending, Content other) const;
};

/// The path with `ending` in place of an extension that results or configs have. Any other ending
/// is part of the name, as in m2=0.5.
std::filesystem::path with_ending(std::filesystem::path path, const std::string& ending);

}  // namespace dpchaos::detail
