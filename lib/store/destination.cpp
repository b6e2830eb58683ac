#include "store/destination.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "dpchaos/errors.hpp"
#include "store/bytes.hpp"
#include "store/signature.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

namespace fs = std::filesystem;

namespace {

struct ContentKind {
  const char* noun;
  Names endings;
  Names neutral_endings{};  ///< That promise no format, or this one by a rarer name.
};

ContentKind kind_of(Content content) {
  switch (content) {
    case Content::result:
      return {"a result is HDF5, and its name",
              {".h5"},
              {"", ".hdf5", ".hdf", ".he5", ".nc", ".nc4", ".dat", ".out"}};
    case Content::config:
      return {"the name of a config", {".yaml"}};
    case Content::example:
      return {"the name of an example", {".yaml", ".csv", ".txt", ".ipynb"}};
    case Content::page:
      return {"the name of a page", {".html"}, {".htm"}};
    case Content::table:
      return {"the name of a table", {".csv", ".tsv"}, {"", ".txt", ".dat", ".out"}};
    case Content::image:
      return {"the name of an image", {".png"}};
    case Content::figure:
      return {"the name of a figure that does not move", {".png", ".pdf", ".svg"}};
    default:
      return {"the name of a film", {".gif", ".mp4"}};
  }
}

}  // namespace

std::string Destination::ending() const {
  const std::string extension = lower_case(path.extension());
  return extension.size() > 1 && extension[1] >= 'a' && extension[1] <= 'z' ? extension : "";
}

void Destination::check() const {
  const auto refuse = [this](const std::string& cause) {
    throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
  };
  std::error_code missing;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, path, missing)) refuse("it is an input; give another name");
  }
  const fs::file_status status = fs::status(path, missing);
  if (fs::exists(status) && !fs::is_regular_file(status)) refuse("it is not an ordinary file");
  const fs::path folder = fs::path(".") / path.parent_path();
  if (!fs::is_directory(folder, missing)) refuse("its folder does not exist");
  if (access(folder.c_str(), W_OK) != 0) refuse(std::strerror(errno));
  // A result may have taken days, so not even `force` gives its place to anything else.
  if (content != Content::result && is_hdf5(path)) refuse("it would replace a result");
  const auto [noun, endings, neutral_endings] = kind_of(content);
  if (std::ranges::count(endings, ending()) + std::ranges::count(neutral_endings, ending()) == 0)
    refuse(fmt::format("{} must end in {}", noun, alternatives(endings)));
  if (!fs::exists(status) || may_replace()) return;
  throw InputError(fmt::format("{} exists{}; give --force to replace it, or another name",
                               path.string(),
                               is_signed_kind() ? ", and is not as dpchaos wrote it" : ""));
}

bool Destination::may_replace() const {
  std::error_code missing;
  return force ||
         (is_signed_kind() && fs::is_regular_file(path, missing) && is_signed(path, ending()));
}

Destination Destination::beside(const std::string& other_ending, Content other) const {
  return {with_ending(path, other_ending), other, inputs, force};
}

fs::path with_ending(fs::path path, const std::string& ending) {
  Names extensions = kind_of(Content::result).neutral_endings;
  extensions.insert(extensions.end(), {".h5", ".yaml", ".yml", ".json", ".txt", ".cfg", ".conf"});
  if (std::ranges::count(extensions, lower_case(path.extension())) > 0) path.replace_extension();
  return path += ending;
}

}  // namespace dpchaos::detail
