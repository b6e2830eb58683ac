#include "store/derived_file.hpp"

#include <algorithm>

#include "dpchaos/errors.hpp"
#include "store/result_file.hpp"

namespace dpchaos::detail {

std::filesystem::path with_ending(std::filesystem::path path, const std::string& ending) {
  const Names extensions{".h5",  ".hdf5", ".hdf", ".he5",  ".nc",  ".nc4", ".dat",
                         ".out", ".yaml", ".yml", ".json", ".txt", ".cfg", ".conf"};
  if (std::ranges::count(extensions, lower_case(path.extension())) > 0) path.replace_extension();
  return path += ending;
}

void refuse_replacing_result(const std::filesystem::path& path) {
  if (is_hdf5(path) || path.extension() == ".checkpoint")
    throw InputError("cannot write " + path.string() + ": it would replace a result");
}

void write_derived_file(const std::filesystem::path& path,
                        const std::function<void(const Replacement&)>& write) {
  Replacement replacement(path);
  refuse_replacing_result(path);
  write(replacement);
  replacement.commit(Existing::replace);
}

}  // namespace dpchaos::detail
