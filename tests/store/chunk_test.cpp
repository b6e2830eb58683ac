#include "store/chunk.hpp"

#include "config/config.hpp"
#include "numeric/random.hpp"
#include "store/result_file.hpp"
#include "store/writer.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

TEST(Chunks, ComeBackAsTheyWereUnlessDamaged) {
  using detail::ValueType;
  for (const ValueType type : {ValueType::float64, ValueType::int64, ValueType::int8}) {
    for (const std::size_t count : {1, 7, 8, 9, 1001}) {
      std::vector<double> values(count);
      for (std::size_t i = 0; i < count; ++i)
        values[i] = type == ValueType::float64 ? std::sin(i) : i * i % 100;
      std::string bytes;
      detail::pack_chunk(values, type, bytes);
      EXPECT_EQ(detail::unpack_chunk(bytes, type, count), values);
      EXPECT_FALSE(detail::unpack_chunk(bytes, type, count + 1));
      bytes[bytes.size() / 2] ^= 1;
      EXPECT_FALSE(detail::unpack_chunk(bytes, type, count));
    }
  }
}

TEST(Chunks, KeepNoiseBetweenRunsOfEveryLengthAndStillFindPatterns) {
  detail::Random random{1};
  std::vector<double> values;
  std::size_t noise = 0;
  for (std::size_t run = 0; run < 600; ++run, noise += 300) {
    for (int i = 0; i < 300; ++i) values.push_back(random.uniform());
    values.insert(values.end(), run, run % 2 == 0 ? 0 : 0.1);
  }
  std::string bytes;
  detail::pack_chunk(values, detail::ValueType::float64, bytes);
  EXPECT_EQ(detail::unpack_chunk(bytes, detail::ValueType::float64, values.size()), values);
  EXPECT_LT(bytes.size(), 8 * noise);

  for (std::size_t i = 100; i < values.size(); ++i) values[i] = values[i - 100];
  bytes.clear();
  detail::pack_chunk(values, detail::ValueType::float64, bytes);
  EXPECT_LT(bytes.size(), values.size() / 4);
}

detail::Run map_of(std::size_t columns, std::size_t rows) {
  return detail::parse_config(fmt::format("sweep: {{theta1: {{from: -3, to: 3, count: {}}}, "
                                          "theta2: {{from: -3, to: 3, count: {}}}}}\n"
                                          "duration: 0.01\nmeasure: [flip, trajectory]",
                                          columns, rows),
                              "test")
      .run;
}

TEST(Records, OfAMirroredMapHoldOnlyWholeChunksForAnyUsualSize) {
  for (const auto& [columns, rows] :
       {std::pair{1024, 1024}, {1001, 1001}, {1021, 1021}, {20011, 50}, {65536, 6}}) {
    const detail::Plan plan(map_of(columns, rows));
    for (const std::size_t number : {std::size_t{0}, plan.tile_count() - 1}) {
      const auto tile = plan.make_tile(number, plan.box(number));
      for (auto& column : tile->table.columns) std::ranges::fill(column.values, 0);
      const std::string bytes = detail::to_record(plan, *tile, 0, 0);
      const detail::Record record = detail::from_record(bytes, 0).value();
      ASSERT_FALSE(record.pieces.empty());
      for (const detail::Record::Piece& piece : record.pieces) {
        const detail::Chunking chunking(plan, plan.layout().variables[piece.variable]);
        EXPECT_EQ(detail::blocks_over(piece.box, chunking.chunk), std::vector{piece.box})
            << columns;
      }
    }
  }
}

TEST(Records, FillAFileWhoseChunksHaveAnotherShape) {
  const detail::Run run = map_of(301, 59);
  const detail::Plan theirs(run, {.use_symmetry = false});
  const detail::Plan ours(run);
  ASSERT_NE(theirs.tile_shape(), ours.tile_shape());
  const std::string path = testing::TempDir() + "other_chunks.h5";
  const auto writer = detail::result_writer({.path = path, .force = true}, ours);
  detail::compute_records(theirs, {}, {},
                          [&](const detail::Record& record) { writer->write(record); });
  writer->finish({detail::resolved_yaml(run)});
  const detail::ResultFile file(path);
  Values found;
  for (const detail::StoredVariable& each : file.variables())
    found.try_emplace(each.name, file.read(each, detail::Box::whole(each.shape())));
  EXPECT_TRUE(same_bits(compute(detail::resolved_yaml(run)), found));
}

}  // namespace
}  // namespace dpchaos::test
