// The few things for which POSIX has no call. No other file asks which system it is on.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace dpchaos::detail {

std::filesystem::path path_of_this_program();

/// Something that differs between two running kernels. It may be empty.
std::string kernel_mark();

/// As `rename`, but it fails with EEXIST if the name is in use. Some file systems refuse it.
bool rename_exclusively(const std::filesystem::path& from, const std::filesystem::path& to);

/// A file's extended attributes. One that cannot be set is left out, and then reads as empty.
void set_file_attribute(const std::filesystem::path& path, const char* name,
                        const std::string& value);
std::string file_attribute(const std::filesystem::path& path, const char* name);

/// These three are requests, which a system may ignore. The first two are for the calling thread,
/// and those that it starts.
void run_on(const std::vector<int>& processors);
void lower_priority();
void keep_freed_memory(int bytes);

/// On macOS, the exit status then becomes 1.
void skip_earlier_exit_handlers();

}  // namespace dpchaos::detail
