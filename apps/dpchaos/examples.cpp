// The ready configs, which the build has put into the program.
#include <fmt/format.h>

#include "commands.hpp"
#include "dpchaos/errors.hpp"
#include "embedded.hpp"
#include "store/bytes.hpp"
#include "store/replacement.hpp"

namespace dpchaos::command {
namespace {

namespace fs = std::filesystem;

/// The first sentence of the comment with which it begins.
std::string purpose_of(std::string_view text) {
  std::string comment;
  for (; text.starts_with("# "); text.remove_prefix(text.find('\n') + 1))
    comment.append(text.substr(2, text.find('\n') - 2)) += ' ';
  for (std::size_t end = 0; (end = comment.find_first_of(".?", end + 1)) != std::string::npos;) {
    const bool is_initial = comment[end - 2] == ' ' && std::isupper(comment[end - 1]) != 0;
    if (comment[end + 1] == ' ' && !is_initial) return comment.substr(0, end + 1);
  }
  return comment;
}

/// All are checked before any is written. One that is there already, unchanged, is no obstacle.
void write(const std::vector<EmbeddedFile>& files, const fs::path& folder, bool force) {
  const auto destination = [&](const EmbeddedFile& file) {
    const fs::path path = folder / file.name;
    const bool is_same =
        fs::is_regular_file(path) && detail::bytes_of(path)(0, file.bytes.size() + 1) == file.bytes;
    return detail::Destination{path, detail::Content::example, {}, force || is_same};
  };
  if (!folder.empty()) fs::create_directories(folder);
  for (const EmbeddedFile& file : files) destination(file).check();
  for (const EmbeddedFile& file : files) detail::write_text(destination(file), file.bytes);
}

}  // namespace

int examples(const std::string& name, bool all, bool force) {
  const std::vector<EmbeddedFile> files = example_files();
  if (all) {
    write(files, "configs", force);
    fmt::print("Wrote {} into configs/\n",
               detail::counted(static_cast<double>(files.size()), "file"));
    return 0;
  }
  Names names;
  std::vector<Names> rows;
  for (const auto& [file, text] : files) {
    names.push_back(fs::path(file).stem());
    if (file.ends_with(".yaml")) rows.push_back({names.back(), purpose_of(text)});
    if (file.ends_with(".ipynb"))
      rows.push_back({names.back(), "A notebook that goes from small angles to chaos."});
  }
  if (name.empty()) {
    fmt::print("{}\nWrite one into this folder with: dpchaos examples NAME\n",
               detail::aligned(rows));
    return 0;
  }
  const auto found = std::ranges::find(names, fs::path(name).stem().string());
  if (found == names.end())
    throw InputError(fmt::format("there is no example {}; {}", detail::in_quotes(name),
                                 detail::suggestion(name, names)));
  std::vector chosen{files[static_cast<std::size_t>(found - names.begin())]};
  for (const EmbeddedFile& table : files) {
    if (chosen[0].bytes.find(fmt::format("starts: {}", table.name)) != std::string::npos)
      chosen.push_back(table);
  }
  write(chosen, "", force);
  for (const EmbeddedFile& file : chosen) fmt::print("Wrote {}\n", file.name);
  if (chosen[0].name.ends_with(".yaml")) fmt::print("Next: dpchaos run {}\n", chosen[0].name);
  return 0;
}

}  // namespace dpchaos::command
