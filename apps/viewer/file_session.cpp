#include "viewer/file_session.hpp"

#include <fmt/format.h>

#include "store/bytes.hpp"
#include "store/replacement.hpp"

namespace dpchaos::viewer {

using namespace detail;

namespace {

std::optional<Config> config_in(const std::string& file) {
  if (file.empty()) return std::nullopt;
  return is_hdf5(file) ? Config{ResultFile(file).run()} : load_config(file);
}

}  // namespace

std::vector<double> stored_row(const ResultFile& file, const std::string& name, std::size_t y) {
  const StoredVariable* variable = file.find_for_each_start(name);
  if (variable == nullptr) return {};
  Box row = Box::whole(Index(variable->axes.size(), 1));
  row.count.back() = variable->axes.back()->size();
  row.offset[row.offset.size() - 2] = y;
  return file.read(*variable, row);
}

FileSession::FileSession(const std::string& file, std::uint64_t seed)
    : Session(config_in(file), seed) {
  if (!file.empty() && is_hdf5(file)) show(ResultFile(file));
}

void FileSession::show(const ResultFile& file) {
  if (!file.is_as_computed())
    return note("The file was changed after its run, so the map is computed again from its config");
  explorer.show(file.run(),
                [&](const std::string& name, std::size_t y) { return stored_row(file, name, y); });
}

bool FileSession::save(Content content, const std::function<void(const Destination&)>& write) {
  try {
    // Running dpchaos-N.yaml makes dpchaos-N.png, so the two kinds never share a number.
    std::string name = "dpchaos-1";
    for (int n = 2;
         std::filesystem::exists(name + ".yaml") || std::filesystem::exists(name + ".png"); ++n)
      name = fmt::format("dpchaos-{}", n);
    name += content == Content::image ? ".png" : ".yaml";
    write({name, content});
    note("Saved " + name);
    return true;
  } catch (const std::exception& error) {
    note(error.what());
    return false;
  }
}

bool FileSession::save_config(const Composer& compose) {
  return save(Content::config,
              [&](const Destination& file) { write_text(file, compose(file.path)); });
}

}  // namespace dpchaos::viewer
