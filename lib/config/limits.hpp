// What a config may ask for. docs/config.md lists the same limits.
#pragma once

#include <cstddef>

namespace dpchaos::detail::limits {

inline constexpr std::size_t config_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t config_nodes = 1'000'000;  ///< With aliases expanded.
/// A stored config is longer than the one that was given, because its defaults are filled in.
inline constexpr std::size_t stored_config_nodes = 10 * config_nodes;
inline constexpr std::size_t table_bytes = std::size_t{2} << 30U;
inline constexpr std::size_t config_depth = 32;
inline constexpr std::size_t cases = 10'000;
inline constexpr double axis_values = 1e7;             ///< Also the members of an ensemble.
inline constexpr std::size_t written_starts = 10'000;  ///< That a stored config repeats.
inline constexpr double starts = 1e12;
inline constexpr double steps = 1e10;      ///< Of one orbit.
inline constexpr double periods = 1e9;     ///< Of a drive, for a measure that counts them.
inline constexpr double samples = 1e7;     ///< Of one history.
inline constexpr double values = 1e13;     ///< In one result.
inline constexpr double smallest = 1e-30;  ///< Of a positive number: products stay in range.
inline constexpr double largest = 1e30;
inline constexpr double angle = 1e9;       ///< Beyond it, few digits are left of a direction.
inline constexpr double bare_angle = 6.3;  ///< Without units. More was probably meant as degrees.
inline constexpr double conditioning = 1e-10;  ///< See model/observables.hpp.

}  // namespace dpchaos::detail::limits
