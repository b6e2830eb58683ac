// What the writer and the reader of result files share. docs/results.md describes the format.
//
// HDF5's C++ API is not thread-safe, destructors included, so only one thread at a time makes
// calls.
#pragma once

#include <H5Cpp.h>

#include <span>

#include "store/attributes.hpp"
#include "store/chunk.hpp"

namespace dpchaos::detail::hdf5 {

inline constexpr const char* table_group = "table";
inline constexpr const char* table_values = "values";

/// Settings for opening any file.
inline H5::FileAccPropList file_access() {
  H5::Exception::dontPrint();
  H5::FileAccPropList access;
  // Files are never changed in place, and many cluster file systems have no locks.
  H5Pset_file_locking(access.getId(), false, true);
  access.setCache(0, 4099, std::size_t{8} << 20U, 1.0);
  return access;
}

inline H5::StrType text_type() {
  H5::StrType type(H5::PredType::C_S1, H5T_VARIABLE);
  type.setCset(H5T_CSET_UTF8);
  return type;
}

inline const H5::PredType& stored_type(ValueType type) {
  return type == ValueType::float64 ? H5::PredType::IEEE_F64LE
         : type == ValueType::int64 ? H5::PredType::STD_I64LE
                                    : H5::PredType::STD_I8LE;
}

inline void check(herr_t status) {
  if (status < 0) throw H5::Exception();
}

inline void annotate(H5::H5Object& object, const Attributes& attributes) {
  using H5::PredType;
  for (const auto& [name, value] : attributes) {
    const auto write = [&, &name = name](const PredType& type, const void* data,
                                         const H5::DataSpace& space) {
      object.createAttribute(name, type, space).write(type, data);
    };
    const H5::DataSpace scalar;
    if (const auto* text = std::get_if<std::string>(&value))
      object.createAttribute(name, text_type(), scalar).write(text_type(), *text);
    if (const auto* number = std::get_if<std::int32_t>(&value))
      write(PredType::STD_I32LE, number, scalar);
    if (const auto* number = std::get_if<std::int64_t>(&value))
      write(PredType::STD_I64LE, number, scalar);
    if (const auto* number = std::get_if<double>(&value))
      write(PredType::IEEE_F64LE, number, scalar);
    if (const auto* codes = std::get_if<std::vector<std::int8_t>>(&value)) {
      const hsize_t size = codes->size();
      write(PredType::STD_I8LE, codes->data(), H5::DataSpace(1, &size));
    }
  }
}

/// Empty if there is no such attribute.
inline std::string text_of(const H5::H5Object& object, const char* name) {
  std::string text;
  if (!object.attrExists(name)) return text;
  const H5::Attribute attribute = object.openAttribute(name);
  if (attribute.getTypeClass() != H5T_STRING || attribute.getSpace().getSimpleExtentNpoints() != 1)
    return text;
  attribute.read(attribute.getStrType(), text);
  return text;
}

inline double number_of(const H5::H5Object& object, const char* name) {
  const H5::Attribute attribute = object.openAttribute(name);
  if (attribute.getSpace().getSimpleExtentNpoints() != 1) throw H5::Exception();
  double value = 0;
  attribute.read(H5::PredType::NATIVE_DOUBLE, &value);
  return value;
}

inline std::vector<hsize_t> sizes(const Index& index) { return {index.begin(), index.end()}; }

/// With no axes, a scalar.
inline H5::DataSpace space(const Index& shape) {
  return shape.empty() ? H5::DataSpace()
                       : H5::DataSpace(static_cast<int>(shape.size()), sizes(shape).data());
}

inline H5::DataSpace selection(const H5::DataSet& dataset, const Box& box) {
  H5::DataSpace all = dataset.getSpace();
  if (!box.count.empty())
    all.selectHyperslab(H5S_SELECT_SET, sizes(box.count).data(), sizes(box.offset).data());
  return all;
}

inline std::vector<double> read(const H5::DataSet& dataset, const Box& box) {
  std::vector<double> values(box.size());
  dataset.read(values.data(), H5::PredType::NATIVE_DOUBLE, space(box.count),
               selection(dataset, box));
  return values;
}

inline void write(const H5::DataSet& dataset, const Box& box, std::span<const double> values) {
  dataset.write(values.data(), H5::PredType::NATIVE_DOUBLE, space(box.count),
                selection(dataset, box));
}

}  // namespace dpchaos::detail::hdf5
