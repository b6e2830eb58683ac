#include <hdf5_hl.h>

#include "store/output_file.hpp"
#include "sweep/statistics.hpp"

namespace dpchaos::detail {
namespace {

using H5::PredType;

using hdf5::annotate;
using hdf5::check;

constexpr std::size_t largest_chunk = 1U << 17U;  ///< In values.

H5::DSetCreatPropList dataset_options() {
  H5::DSetCreatPropList options;
  check(H5Pset_obj_track_times(options.getId(), false));
  return options;
}

H5::DataSet write_axis(const H5::H5File& file, const Dimension& axis) {
  const H5::DataSpace space = hdf5::space({axis.size()});
  H5::DataSet scale;
  if (axis.labels.empty()) {
    scale = file.createDataSet(axis.name,
                               axis.whole_numbers ? PredType::STD_I64LE : PredType::IEEE_F64LE,
                               space, dataset_options());
    scale.write(axis.values.data(), PredType::NATIVE_DOUBLE);
  } else {
    std::vector<const char*> labels;
    for (const std::string& label : axis.labels) labels.push_back(label.c_str());
    scale = file.createDataSet(axis.name, hdf5::text_type(), space, dataset_options());
    scale.write(labels.data(), hdf5::text_type());
  }
  check(H5DSset_scale(scale.getId(), axis.name.c_str()));
  annotate(scale, attributes_of(axis));
  return scale;
}

/// A chunk is a tile, unless that would be too small to compress or too large to hold.
H5::DataSet create_variable(const H5::H5File& file, const Variable& variable, const Index& shape,
                            std::size_t values_per_tile) {
  H5::DSetCreatPropList options = dataset_options();
  const bool real = variable.codes.empty() && !variable.whole_numbers;
  if (real) options.setFillValue(PredType::NATIVE_DOUBLE, &not_a_number);
  if (!shape.empty()) {
    const Box chunk =
        Tiling(Box::whole(shape), std::clamp<std::size_t>(values_per_tile, 4096, largest_chunk))[0];
    options.setChunk(static_cast<int>(shape.size()), hdf5::sizes(chunk.count).data());
    options.setShuffle();
    options.setDeflate(1);
    options.setFletcher32();
  }
  const PredType& type = real                     ? PredType::IEEE_F64LE
                         : variable.whole_numbers ? PredType::STD_I64LE
                                                  : PredType::STD_I8LE;
  H5::DataSet dataset = file.createDataSet(variable.name, type, hdf5::space(shape), options);
  annotate(dataset, attributes_of(variable));
  return dataset;
}

class ResultWriter final : public Writer {
 public:
  ResultWriter(const std::filesystem::path& path, const Plan& plan, WriterOptions options)
      : plan_(plan), layout_(plan.layout()), options_(std::move(options)), output_(path) {
    output_.guarded([&] {
      for (const auto* axes : {&layout_.start_axes, &layout_.own_axes}) {
        for (const Dimension& axis : *axes)
          output_.datasets()[axis.name] = write_axis(output_.file(), axis);
      }
      for (const Variable& variable : layout_.variables)
        create(variable, layout_.start_axes.size(), plan.box(0).size());
    });
  }

  void write(const Tile& tile) override {
    output_.guarded([&] {
      write_box(tile);
      if (const std::unique_ptr<Tile> mirror = plan_.mirror(tile)) write_box(*mirror);
    });
  }

  void finish(const Provenance& provenance, Existing existing) override {
    output_.guarded([&] {
      for (const Statistics& each : layout_.statistics) write_statistics(each);
      for (const auto& [name, dataset] : output_.datasets()) flush(dataset);
    });
    output_.finish(result_format, provenance, existing);
  }

 private:
  /// Adds a variable on the first `rank` start axes, and on its own.
  void create(const Variable& variable, std::size_t rank, std::size_t starts_per_chunk) {
    Index shape = layout_.start_shape();
    shape.resize(rank);
    if (!variable.axis.empty()) shape.push_back(layout_.width(variable));
    const H5::DataSet& dataset = output_.datasets()[variable.name] = create_variable(
        output_.file(), variable, shape, starts_per_chunk * layout_.width(variable));
    for (unsigned d = 0; d < shape.size(); ++d) {
      const std::string& axis = d < rank ? layout_.start_axes[d].name : variable.axis;
      check(H5DSattach_scale(dataset.getId(), output_.datasets()[axis].getId(), d));
    }
  }

  void write_statistics(const Statistics& statistics) {
    for (const Variable& variable : statistics.variables)
      create(variable, layout_.start_axes.size() - 1, 0);
    compute_statistics(
        layout_, statistics,
        [this](const std::string& name, const Box& box) {
          options_.on_work();
          return hdf5::read(output_.datasets().at(name), box);
        },
        [this](const std::string& name, const Box& box, std::span<const double> values) {
          hdf5::write(output_.datasets().at(name), box, values);
        });
  }

  void write_box(const Tile& tile) {
    for (std::size_t i = 0; i < layout_.variables.size(); ++i) {
      const Table::Column& column = tile.table.columns[i];
      Box box = tile.box;
      if (!layout_.variables[i].axis.empty()) box.append(0, column.width);
      write_column(output_.datasets().at(layout_.variables[i].name), box, column.values);
    }
  }

  /// One long history can take seconds to compress, so it goes a chunk at a time.
  void write_column(const H5::DataSet& dataset, const Box& box,
                    std::span<const double> values) const {
    if (values.size() <= 4 * largest_chunk) return hdf5::write(dataset, box, values);
    const Tiling pieces(box, largest_chunk);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      hdf5::write(dataset, pieces[i], values.first(pieces[i].size()));
      values = values.subspan(pieces[i].size());
      flush(dataset);
    }
  }

  void flush(const H5::DataSet& dataset) const {
    check(H5Dflush(dataset.getId()));
    options_.on_work();
  }

  const Plan& plan_;
  const Layout& layout_;
  WriterOptions options_;
  OutputFile output_;
};

}  // namespace

std::unique_ptr<Writer> result_writer(const std::filesystem::path& path, const Plan& plan,
                                      const WriterOptions& options) {
  return std::make_unique<ResultWriter>(path, plan, options);
}

}  // namespace dpchaos::detail
