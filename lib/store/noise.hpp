// The low bytes of computed doubles are noise, between long runs where a map has no value. A
// compressor spends most of its time finding nothing in them.
#pragma once

#include <string>

namespace dpchaos::detail {

/// If the bytes are such noise and runs, appends them as blocks of a deflate stream (RFC 1951) that
/// are not its last and that end on a whole byte. Otherwise it appends nothing, and returns false.
bool deflate_noise(std::string_view bytes, std::string& to);

}  // namespace dpchaos::detail
