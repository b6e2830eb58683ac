#include "report/distribution.hpp"

#include <gtest/gtest.h>

namespace dpchaos::detail {
namespace {

TEST(Distribution, ASampleOfALongStreamSeesEveryPointOfAShortAxis) {
  Distribution values;
  for (int i = 0; i < 4'500'000; ++i) values.add(i % 2 == 0 ? 0.1 : 10);
  EXPECT_FALSE(values.is_exact());
  // The sample's share of either value is uncertain by 0.0003.
  EXPECT_EQ(values.percentile(0.498), 0.1);
  EXPECT_EQ(values.percentile(0.502), 10);
}

}  // namespace
}  // namespace dpchaos::detail
