// HDF5's filters shuffle, deflate and Fletcher-32, applied without HDF5, so that any thread can.
#pragma once

#include <optional>

#include "kernel/variable.hpp"
#include "sweep/box.hpp"

namespace dpchaos::detail {

enum class ValueType { float64, int64, int8 };

inline ValueType type_of(const Variable& variable) {
  return variable.has_only_codes()      ? ValueType::int8
         : variable.has_only_integers() ? ValueType::int64
                                        : ValueType::float64;
}

/// Appends the values as a dataset with those filters stores them.
void pack_chunk(std::span<const double> values, ValueType type, std::string& to);

/// Nothing if the bytes are not `count` packed values.
std::optional<std::vector<double>> unpack_chunk(std::string_view bytes, ValueType type,
                                                std::size_t count);

/// A chunk is a tile, unless that would be too small to compress or too large to hold.
Index chunk_shape(const Index& shape, const Index& tile);

}  // namespace dpchaos::detail
