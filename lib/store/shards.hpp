// A shard holds tile records and no variables, so that no reader takes it for a result.
#pragma once

#include <filesystem>

#include "store/checkpoint.hpp"
#include "store/replacement.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

/// Nothing for a whole result. Throws InputError for a file that is neither.
std::optional<Unfinished> inspect_shard(const std::filesystem::path& path);

/// Joins the output's inputs, which are all shards of one run. Throws InputError, and writes
/// nothing, if any is missing, repeated, of another run or damaged. Returns the warnings.
Names merge_shards(const Destination& output, const std::function<void(const Run&)>& on_begin,
                   const std::function<void(double)>& on_progress);

}  // namespace dpchaos::detail
