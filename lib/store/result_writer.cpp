#include <hdf5_hl.h>

#include "store/chunk.hpp"
#include "store/output_file.hpp"
#include "sweep/statistics.hpp"

namespace dpchaos::detail {
namespace {

using H5::PredType;

using hdf5::annotate;
using hdf5::check;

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

H5::DataSet create_variable(const H5::H5File& file, const Variable& variable, const Index& shape,
                            const Index& chunk) {
  H5::DSetCreatPropList options = dataset_options();
  if (type_of(variable) == ValueType::float64)
    options.setFillValue(PredType::NATIVE_DOUBLE, &not_a_number);
  if (!shape.empty()) {
    options.setChunk(static_cast<int>(shape.size()), hdf5::sizes(chunk).data());
    options.setShuffle();
    options.setDeflate(1);
    options.setFletcher32();
  }
  H5::DataSet dataset = file.createDataSet(variable.name, hdf5::stored_type(type_of(variable)),
                                           hdf5::space(shape), options);
  annotate(dataset, attributes_of(variable));
  return dataset;
}

class ResultWriter final : public Writer {
 public:
  ResultWriter(const std::filesystem::path& path, const Plan& plan, WriterOptions options)
      : layout_(plan.layout()), options_(std::move(options)), output_(path) {
    output_.guarded([&] {
      for (const auto* axes : {&layout_.start_axes, &layout_.own_axes}) {
        for (const Dimension& axis : *axes)
          output_.datasets()[axis.name] = write_axis(output_.file(), axis);
      }
      for (const Variable& variable : layout_.variables) {
        const auto& [shape, chunk] = chunkings_.emplace_back(plan, variable);
        create(variable, shape, chunk);
      }
    });
    output_.add_table(plan.run().table);
  }

  void write(const Record& record) override {
    output_.guarded([&] {
      for (const Record::Piece& piece : record.pieces) write_piece(piece);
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
  /// Its axes are the first of the starts', and then its own.
  void create(const Variable& variable, const Index& shape, const Index& chunk) {
    const H5::DataSet& dataset = output_.datasets()[variable.name] =
        create_variable(output_.file(), variable, shape, chunk);
    for (unsigned d = 0; d < shape.size(); ++d) {
      const std::string& axis =
          d < layout_.start_axes.size() ? layout_.start_axes[d].name : variable.axis;
      check(H5DSattach_scale(dataset.getId(), output_.datasets()[axis].getId(), d));
    }
  }

  void write_statistics(const Statistics& statistics) {
    Index shape = layout_.start_shape();
    shape.pop_back();
    for (const Variable& variable : statistics.variables)
      create(variable, shape, piece_of(shape, 4096));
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

  /// A whole chunk goes to the disk as it is. HDF5 gathers any other piece into its chunk.
  void write_piece(const Record::Piece& piece) {
    const Variable& variable = layout_.variables.at(piece.variable);
    const auto& [shape, chunk] = chunkings_[piece.variable];
    const H5::DataSet& dataset = output_.datasets().at(variable.name);
    if (piece.box.count.size() != shape.size()) throw H5::Exception();
    if (!shape.empty() && piece.box.count == chunk && blocks_over(piece.box, chunk).size() == 1) {
      return check(H5Dwrite_chunk(dataset.getId(), H5P_DEFAULT, 0,
                                  hdf5::sizes(piece.box.offset).data(), piece.packed.size(),
                                  piece.packed.data()));
    }
    const auto values = unpack_chunk(piece.packed, type_of(variable), piece.box.size());
    if (!values) throw H5::Exception();
    const Box inside = piece.box.within(Box::whole(shape));
    std::vector<double> kept(inside.size());
    copy_shared(piece.box, *values, inside, kept);
    hdf5::write(dataset, inside, kept);
  }

  void flush(const H5::DataSet& dataset) const {
    check(H5Dflush(dataset.getId()));
    options_.on_work();
  }

  const Layout& layout_;
  WriterOptions options_;
  OutputFile output_;
  std::vector<Chunking> chunkings_;
};

}  // namespace

std::unique_ptr<Writer> result_writer(const std::filesystem::path& path, const Plan& plan,
                                      const WriterOptions& options) {
  return std::make_unique<ResultWriter>(path, plan, options);
}

}  // namespace dpchaos::detail
