#include "io/result_contents.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include <iterator>
#include <sstream>

#include "numeric/default_arithmetic.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

using hdf5::text_of;

std::size_t rank_of(const H5::DataSet& dataset) {
  return static_cast<std::size_t>(dataset.getSpace().getSimpleExtentNdims());
}

template <class Named>
std::size_t place_in(const std::vector<Named>& list, const std::string& name) {
  return static_cast<std::size_t>(std::ranges::find(list, name, &Named::name) - list.begin());
}

Names read_labels(const H5::DataSet& scale) {
  const H5::DataSpace space = scale.getSpace();
  const H5::StrType type = scale.getStrType();
  std::vector<char*> texts(static_cast<std::size_t>(space.getSimpleExtentNpoints()));
  scale.read(texts.data(), type);
  Names labels;
  for (const char* text : texts) labels.emplace_back(text != nullptr ? text : "");
  H5::DataSet::vlenReclaim(texts.data(), type, space);
  return labels;
}

Dimension read_axis(const InputFile& input, const std::string& name, const H5::DataSet& scale) {
  const auto size = static_cast<std::size_t>(scale.getSpace().getSimpleExtentNpoints());
  const bool is_text = scale.getTypeClass() == H5T_STRING;
  if (size == 0) input.refuse(fmt::format("its axis {} is empty", name));
  if (rank_of(scale) > 1 || (is_text && !scale.getStrType().isVariableStr()))
    input.refuse(fmt::format("its axis {} is not a plain list; save it as NETCDF4", name));
  Dimension axis{.name = name,
                 .units = text_of(scale, "units"),
                 .long_name = text_of(scale, "long_name"),
                 .logarithmic = text_of(scale, "scale") == "log",
                 .whole_numbers = scale.getTypeClass() == H5T_INTEGER};
  if (is_text) {
    axis.labels = read_labels(scale);
  } else {
    axis.values.resize(size);
    scale.read(axis.values.data(), H5::PredType::NATIVE_DOUBLE);
  }
  return axis;
}

std::string scale_name(const H5::DataSet& dataset, std::size_t dimension) {
  std::array<char, 256> path{};
  const auto first = [](hid_t /*dataset*/, unsigned /*dimension*/, hid_t scale, void* buffer) {
    H5Iget_name(scale, static_cast<char*>(buffer), 255);
    return herr_t{1};
  };
  H5DSiterate_scales(dataset.getId(), static_cast<unsigned>(dimension), nullptr, first,
                     path.data());
  return path.data() + 1;
}

Variable read_description(const std::string& name, const H5::DataSet& dataset) {
  std::istringstream meanings(text_of(dataset, "flag_meanings"));
  const std::string role = text_of(dataset, "role");
  return {
      .name = name,
      .units = text_of(dataset, "units"),
      .long_name = text_of(dataset, "long_name"),
      .codes = {std::istream_iterator<std::string>(meanings), {}},
      .whole_numbers = dataset.getTypeClass() == H5T_INTEGER && !dataset.attrExists("scale_factor"),
      .role = role == "headline" ? Role::headline
              : role == "detail" ? Role::detail
                                 : Role::none,
      .logarithmic = text_of(dataset, "scale") == "log",
      .missing = text_of(dataset, "nan_means"),
      .explained_by = text_of(dataset, "explained_by")};
}

Storage storage_of(const H5::DataSet& dataset) {
  const auto number = [&](const char* name, double otherwise) {
    return dataset.attrExists(name) ? hdf5::number_of(dataset, name) : otherwise;
  };
  return {.dataset = dataset,
          .fill = number("_FillValue", not_a_number),
          .scale = number("scale_factor", 1),
          .offset = number("add_offset", 0)};
}

/// Finds the variable's axes among the contents'. `points` are those that were cut to one point.
void add_variable(const InputFile& input, const std::string& name, const Names& points,
                  ResultContents& contents) {
  const H5::DataSet dataset = input.file.openDataSet(name);
  const std::vector<Dimension>& axes = contents.axes;
  Index dimensions;
  for (std::size_t d = 0; d < rank_of(dataset); ++d) {
    const std::string axis = scale_name(dataset, d);
    if (axis.empty()) input.refuse();
    dimensions.push_back(place_in(axes, axis));
    if (dimensions.back() == axes.size())
      input.refuse(fmt::format("{} lies on the axis {}, which has no values", name, axis));
  }
  StoredVariable& variable = contents.variables.emplace_back(read_description(name, dataset));
  Storage& storage = contents.storage[name] = storage_of(dataset);
  storage.places.resize(dimensions.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const bool is_own = i >= contents.start_rank;
    const auto found = std::ranges::find(dimensions, i);
    if (found != dimensions.end()) {
      storage.places[found - dimensions.begin()] = variable.axes.size();
    } else if (std::ranges::count(points, axes[i].name) == 0 ||
               (is_own && axes[i].name != text_of(dataset, "own_axis"))) {
      continue;
    }
    variable.axes.push_back(&axes[i]);
    if (is_own) variable.axis = axes[i].name;
  }
  if (!variable.codes.empty() && (!variable.whole_numbers || !std::isnan(storage.fill)))
    contents.as_computed = false;
}

}  // namespace

std::vector<double> Storage::read(const Box& box) const {
  Box stored;
  for (const std::size_t place : places) stored.append(box.offset[place], box.count[place]);
  std::vector<double> values = hdf5::read(dataset, stored);
  if (!std::isnan(fill) || scale != 1 || offset != 0) {
    for (double& value : values) value = value == fill ? not_a_number : value * scale + offset;
  }
  if (std::ranges::is_sorted(places)) return values;
  std::vector<double> ordered(values.size());
  for (std::size_t cell = 0; cell < ordered.size(); ++cell) {
    const Index index = box.index_of(cell);
    std::size_t source = 0;
    for (const std::size_t place : places)
      source = source * box.count[place] + index[place] - box.offset[place];
    ordered[cell] = values[source];
  }
  return ordered;
}

ResultContents::ResultContents(const InputFile& input) {
  const DefaultArithmetic arithmetic;
  const Layout layout(input.run);
  std::vector<Dimension> planned = layout.start_axes;
  planned.insert(planned.end(), layout.own_axes.begin(), layout.own_axes.end());
  Names names;
  Names points;
  for (hsize_t i = 0; i < input.file.getNumObjs(); ++i) {
    const std::string name = input.file.getObjnameByIdx(i);
    // Users may have added groups and datasets of their own.
    if (input.file.childObjType(name) != H5O_TYPE_DATASET) continue;
    const H5::DataSet dataset = input.file.openDataSet(name);
    const H5T_class_t type = dataset.getTypeClass();
    if (text_of(dataset, "NAME").starts_with("This is a netCDF dimension but not")) continue;
    if (rank_of(dataset) == 0 && place_in(planned, name) < planned.size()) points.push_back(name);
    if (H5DSis_scale(dataset.getId()) > 0 || std::ranges::count(points, name) > 0) {
      axes.push_back(read_axis(input, name, dataset));
    } else if (dataset.attrExists("long_name") && (type == H5T_INTEGER || type == H5T_FLOAT)) {
      names.push_back(name);
    }
  }
  if (names.empty()) input.refuse("it has no variables");

  // An axis that the user has added comes first, and counts as one of the starts.
  std::ranges::stable_sort(axes, {}, [&](const Dimension& axis) {
    return (place_in(planned, axis.name) + 1) % (planned.size() + 1);
  });
  start_rank = static_cast<std::size_t>(std::ranges::count_if(axes, [&](const Dimension& axis) {
    return place_in(layout.own_axes, axis.name) == layout.own_axes.size();
  }));
  as_computed = std::ranges::equal(std::span(axes).first(start_rank), layout.start_axes,
                                   [](const Dimension& a, const Dimension& b) {
                                     return a.values == b.values && a.labels == b.labels;
                                   });

  std::vector<Variable> order = layout.variables;
  for (const Statistics& each : layout.statistics)
    order.insert(order.end(), each.variables.begin(), each.variables.end());
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return place_in(order, name); });
  for (const std::string& name : names) add_variable(input, name, points, *this);
}

}  // namespace dpchaos::detail
