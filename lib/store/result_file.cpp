#include "store/result_file.hpp"

#include "text/numbers.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include "numeric/default_arithmetic.hpp"
#include "store/input_file.hpp"
#include "store/stored_values.hpp"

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

}  // namespace

struct ResultFile::Open : InputFile {
  using InputFile::InputFile;
  std::mutex mutex;
  std::map<std::string, StoredValues> values;
};

ResultFile::ResultFile(const std::filesystem::path& path) : open_(std::make_unique<Open>(path)) {
  if (const Shard shard = open_->shard) {
    open_->refuse(fmt::format("it is only shard {} of {}; join all of them with dpchaos merge",
                              shard.index, shard.count));
  }
  name_ = path.string();
  provenance_ = open_->provenance;
  run_ = open_->run;
  try {
    list_contents();
  } catch (const H5::Exception&) {
    open_->refuse();
  }
}

ResultFile::~ResultFile() = default;

void ResultFile::list_contents() {
  const InputFile& input = *open_;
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
      axes_.push_back(read_axis(input, name, dataset));
    } else if (dataset.attrExists("long_name") && (type == H5T_INTEGER || type == H5T_FLOAT)) {
      names.push_back(name);
    }
  }

  // An axis that the user has added comes first, and counts as one of the starts.
  std::ranges::stable_sort(axes_, {}, [&](const Dimension& axis) {
    return (place_in(planned, axis.name) + 1) % (planned.size() + 1);
  });
  start_rank_ = static_cast<std::size_t>(std::ranges::count_if(axes_, [&](const Dimension& axis) {
    return place_in(layout.own_axes, axis.name) == layout.own_axes.size();
  }));
  as_computed_ = std::ranges::equal(std::span(axes_).first(start_rank_), layout.start_axes,
                                    [](const Dimension& a, const Dimension& b) {
                                      return a.values == b.values && a.labels == b.labels;
                                    });

  const std::vector<Variable> order = layout.all_variables();
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return place_in(order, name); });
  for (const std::string& name : names) {
    const std::size_t place = place_in(order, name);
    add_variable(name, place < order.size() ? &order[place] : nullptr, points);
  }
  // What sums up an ensemble no longer does so once members are cut away, or masked: a mask spreads
  // every variable along their axis.
  const auto members = std::ranges::find(axes_, "member", &Dimension::name);
  std::erase_if(variables_, [&](const StoredVariable& each) {
    return each.is_pooled && members != axes_.end() &&
           (members->size() != run_.ensemble.count || std::ranges::count(each.axes, &*members) > 0);
  });
  if (variables_.empty()) input.refuse("it has no variables");
}

/// `points` are the axes that were cut to one point.
void ResultFile::add_variable(const std::string& name, const Variable* declared,
                              const Names& points) {
  const H5::DataSet dataset = open_->file.openDataSet(name);
  Index dimensions;
  for (std::size_t d = 0; d < rank_of(dataset); ++d) {
    const std::string axis = scale_name(dataset, d);
    if (axis.empty()) open_->refuse();
    dimensions.push_back(place_in(axes_, axis));
    if (dimensions.back() == axes_.size())
      refuse(fmt::format("{} lies on the axis {}, which has no values", name, axis));
  }
  const auto attribute = [&](const char* key) { return text_of(dataset, key); };
  StoredVariable& variable =
      variables_.emplace_back(StoredVariable{described_variable(name, attribute, declared)});
  variable.whole_numbers =
      dataset.getTypeClass() == H5T_INTEGER && !dataset.attrExists("scale_factor");
  Index places(dimensions.size());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const bool is_own = i >= start_rank_;
    const auto found = std::ranges::find(dimensions, i);
    if (found != dimensions.end()) {
      places[found - dimensions.begin()] = variable.axes.size();
    } else if (std::ranges::count(points, axes_[i].name) == 0 ||
               (is_own && !mentions_word(attribute("outer_axes") + " " + attribute("own_axis"),
                                         axes_[i].name))) {
      continue;
    }
    variable.axes.push_back(&axes_[i]);
    if (is_own && !variable.axis.empty()) variable.outer_axes.push_back(variable.axis);
    if (is_own) variable.axis = axes_[i].name;
  }
  const StoredValues& values =
      open_->values.try_emplace(name, dataset, places, open_->mutex).first->second;
  const bool was_bytes = declared != nullptr ? declared->has_only_codes() : !variable.codes.empty();
  if (was_bytes && (!variable.whole_numbers || values.has_fill_value())) as_computed_ = false;
}

std::vector<double> ResultFile::read(const StoredVariable& variable, const Box& box) const {
  std::vector<double> values;
  try {
    values = open_->values.at(variable.name).read(box);
  } catch (const H5::Exception&) {
    open_->refuse();
  }
  const auto is_code = [&](double value) {
    return std::isnan(value) || (value >= 0 && value < static_cast<double>(variable.codes.size()) &&
                                 value == static_cast<int>(value));
  };
  if (!variable.codes.empty() && !std::ranges::all_of(values, is_code))
    open_->refuse(variable.name + " holds numbers that are not its codes, as after taking a mean");
  return values;
}

}  // namespace dpchaos::detail
