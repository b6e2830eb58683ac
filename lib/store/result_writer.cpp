#include "store/chunk.hpp"
#include "store/output_file.hpp"
#include "sweep/statistics.hpp"

namespace dpchaos::detail {
namespace {

class ResultWriter final : public Writer {
 public:
  ResultWriter(const Destination& destination, const Plan& plan, WriterOptions options)
      : layout_(plan.layout()), options_(std::move(options)), output_(destination) {
    for (const auto* axes : {&layout_.start_axes, &layout_.own_axes}) {
      for (const Dimension& axis : *axes) output_.add_axis(axis, attributes_of(axis));
    }
    for (const Variable& variable : layout_.variables)
      add(variable, chunkings_.emplace_back(plan, variable).chunk);
    for (const Statistics& statistics : layout_.statistics) {
      Index shape = layout_.start_shape();
      shape.pop_back();
      for (const Variable& variable : statistics.variables) add(variable, piece_of(shape, 4096));
    }
    output_.add_table(plan.run().table);
  }

  void write(const Record& record) override {
    for (const Record::Piece& piece : record.pieces) {
      output_.with_values(layout_.variables.at(piece.variable).name,
                          [&](const H5::DataSet& dataset) { write_piece(dataset, piece); });
    }
  }

  void finish(const Provenance& provenance) override {
    for (const Variable& variable : layout_.variables) {
      output_.settle(variable.name);
      options_.on_work();
    }
    for (const Statistics& each : layout_.statistics) write_statistics(each);
    output_.finish(attributes_of(provenance, result_format));
  }

 private:
  /// Its axes are the first of the starts', and then its own.
  void add(const Variable& variable, const Index& chunk) {
    Names axes;
    for (const Dimension& axis : layout_.start_axes) axes.push_back(axis.name);
    std::ranges::copy(variable.own_axes(), std::back_inserter(axes));
    axes.resize(chunk.size());
    output_.add_variable(variable.name, type_of(variable), axes, chunk, attributes_of(variable));
  }

  void write_statistics(const Statistics& statistics) {
    compute_statistics(
        layout_, statistics,
        [this](const std::string& name, const Box& box) {
          options_.on_work();
          std::vector<double> values;
          output_.with_values(name,
                              [&](const auto& dataset) { values = hdf5::read(dataset, box); });
          return values;
        },
        [this](const std::string& name, const Box& box, std::span<const double> values) {
          output_.with_values(name,
                              [&](const auto& dataset) { hdf5::write(dataset, box, values); });
        });
  }

  /// A whole chunk goes to the disk as it is. HDF5 gathers any other piece into its chunk.
  void write_piece(const H5::DataSet& dataset, const Record::Piece& piece) const {
    const auto& [shape, chunk] = chunkings_[piece.variable];
    if (piece.box.count.size() != shape.size()) throw H5::Exception();
    if (!shape.empty() && piece.box.count == chunk && blocks_over(piece.box, chunk).size() == 1) {
      return hdf5::check(H5Dwrite_chunk(dataset.getId(), H5P_DEFAULT, 0,
                                        hdf5::sizes(piece.box.offset).data(), piece.packed.size(),
                                        piece.packed.data()));
    }
    const auto values =
        unpack_chunk(piece.packed, type_of(layout_.variables[piece.variable]), piece.box.size());
    if (!values) throw H5::Exception();
    const Box inside = piece.box.within(Box::whole(shape));
    std::vector<double> kept(inside.size());
    copy_shared(piece.box, *values, inside, kept);
    hdf5::write(dataset, inside, kept);
  }

  const Layout& layout_;
  WriterOptions options_;
  OutputFile output_;
  std::vector<Chunking> chunkings_;
};

}  // namespace

std::unique_ptr<Writer> result_writer(const Destination& destination, const Plan& plan,
                                      const WriterOptions& options) {
  return std::make_unique<ResultWriter>(destination, plan, options);
}

}  // namespace dpchaos::detail
