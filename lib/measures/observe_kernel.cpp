#include <deque>

#include "kernel/lane_kernel.hpp"
#include "kernel/tracer.hpp"
#include "measures/observe.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class ObserveKernel final : public LaneKernel<Observe, Block> {
 public:
  explicit ObserveKernel(const KernelSpec& given)
      : LaneKernel(given, given.request.orbit_count()),
        questions_(spec.request.option<Questions>(questions_option)),
        transient_(spec.request.option<double>("transient")),
        span_(spec.request.duration - transient_) {
    for (std::size_t i = 0; i < orbits.size(); ++i) {
      const bool is_reversed = time_sign < 0 || i == 1;
      halves_.push_back({Tracer<Real>(questions_, orbits, i, is_reversed),
                         std::vector<Tally>(questions_.size()), is_reversed ? -1.0 : 1.0});
    }
  }

 private:
  using Kind = Question::Kind;
  static constexpr std::size_t blocks = 10;  ///< For the standard error of a mean.

  /// What is known so far of one question.
  struct Tally {
    Real value{};  ///< The least of the formula or its negative, or its integral.
    std::array<double, lanes> time{};                           ///< Of that least.
    std::array<std::array<double, blocks + 1>, lanes> marks{};  ///< The integral at each border.
    /// For a condition, with the formula moved by its error bound towards true, not at all, and
    /// towards false.
    std::array<std::array<double, 3>, lanes> firsts{}, counts{};
    Real error{};            ///< That bound.
    std::uint64_t open = 0;  ///< The lanes on which it is not answered yet.
  };
  /// One direction of time.
  struct Half {
    Tracer<Real> tracer;
    std::vector<Tally> tallies;
    double sign;
  };

  void begin(std::size_t lane, const Job& job) override {
    const std::uint64_t bit = std::uint64_t{1} << lane;
    if (halves_.size() > 1) load(1, lane, job, {with_time_reversed(job.setup)});
    for (Half& half : halves_) {
      half.tracer.restart(lane, job.setup);
      for (std::size_t q = 0; q < questions_.size(); ++q) {
        Tally& tally = half.tallies[q];
        set_lane(tally.value, lane, questions_[q].is_extreme() ? infinity : 0);
        tally.firsts[lane].fill(infinity);
        tally.counts[lane].fill(0);
        tally.open |= bit;
      }
    }
    set_lane(tau_, lane, time_scale(job.setup));
    set_lane(border_, lane, transient_);
    passed_[lane] = 0;
    counting_ &= ~bit;
    not_finite_ &= ~bit;
    waiting_ = out.has_events ? waiting_ | bit : 0;
  }

  std::uint64_t observe() override {
    Real from = 0.0;
    for (std::uint64_t left = running(); left != 0;) {
      const auto is_due = border_ <= orbits.time();
      const Real to = select(border_ < orbits.time(), border_ - orbits.began(), orbits.length());
      for (Half& half : halves_) {
        not_finite_ |= half.tracer.trace(
            left & counting_ & ~not_finite_ & lane_bits(from < to), from, to,
            [&](std::uint64_t some) { return rejects(half, some); },
            [&](std::uint64_t some) { take(half, some); });
      }
      left &= lane_bits(is_due);
      for_each_lane(left, [this](std::size_t lane) { pass_border(lane); });
      from = to;
    }
    std::uint64_t open = 0;
    std::uint64_t open_events = 0;
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      // The first event in either direction of time answers for both.
      const std::uint64_t own = halves_.front().tallies[q].open & halves_.back().tallies[q].open;
      open |= own;
      open_events |= questions_[q].kind == Kind::first ? own : 0;
    }
    for_each_lane(waiting_ & ~open_events & running(),
                  [this](std::size_t lane) { report_events(lane); });
    return ~open | not_finite_;
  }

  /// They stand even if the orbit, which other questions still need, is lost later.
  void report_events(std::size_t lane) {
    double time_error = 0;
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      if (questions_[q].kind == Kind::first) time_error = larger(time_error, report_first(q, lane));
    }
    check.time_event(lane, time_error);
    check.settle(lane);
    waiting_ &= ~(std::uint64_t{1} << lane);
  }

  void pass_border(std::size_t lane) {
    for (Half& half : halves_) {
      for (Tally& tally : half.tallies)
        tally.marks[lane][passed_[lane]] = lane_of(tally.value, lane);
    }
    const std::size_t next = ++passed_[lane];
    set_lane(border_, lane,
             next > blocks    ? infinity
             : next == blocks ? orbits.duration()
                              : fma(span_, static_cast<double>(next) / blocks, transient_));
    counting_ |= std::uint64_t{1} << lane;
  }

  /// The lanes on which a condition may change in the stretch, if its formula is off by so much.
  static std::uint64_t near_zero(const Tracer<Real>::Curve& curve, const Real& error) {
    return lane_bits(abs(curve.series.mean()) <= curve.reach() + error);
  }

  /// The lanes on which the stretch may hold a new extreme.
  static std::uint64_t near_record(const Tracer<Real>::Curve& curve, double sign,
                                   const Real& record) {
    return lane_bits(sign * curve.series.mean() - curve.reach() < record);
  }

  /// The least value at a turning point of a polynomial, and its place.
  static std::pair<double, double> lowest_turn(Polynomial curve, double sign) {
    curve.scale(sign);
    Polynomial slope{curve.degree - 1, {}};
    for (std::size_t k = 1; k <= curve.degree; ++k)
      slope.terms[k - 1] = static_cast<double>(k) * curve.terms[k];
    std::pair lowest{infinity, 0.0};
    RiseFinder turns(slope, slope.at(1).value);
    while (const std::optional<double> place = turns.next())
      lowest = std::min(lowest, {curve.at(*place).value, *place});
    return lowest;
  }

  static double sign_of(const Question& extreme) { return extreme.kind == Kind::least ? 1 : -1; }

  std::uint64_t rejects(Half& half, std::uint64_t some) {
    std::uint64_t rejected = 0;
    std::vector<Real> gradients;
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      const Question& question = questions_[q];
      const auto& curve = half.tracer.curves[q];
      Tally& tally = half.tallies[q];
      const Real tail = curve.series.tail();
      const std::uint64_t is_rough =
          lane_bits(curve.has_kink > 0.0 || tail > 1e-3 * curve.series.reach());
      const std::uint64_t is_coarse = curve.coarse() & some & tally.open;
      if (question.is_condition()) {
        // No formula moves a hundred times as far across the orbit as it does along it.
        const Real most_error = 100.0 * check.error() * (curve.size + curve.series.reach());
        const std::uint64_t near = near_zero(curve, most_error) & some & tally.open;
        if (near != 0 && check.is_active() && gradients.empty())
          gradients = half.tracer.gradients(tau_);
        tally.error = gradients.empty() ? Real(0.0)
                                        : select(Tracer<Real>::mask_of(near),
                                                 2.0 * check.error() * gradients[q], 0.0);
        rejected |= is_coarse & near_zero(curve, tally.error);
      } else if (question.is_extreme()) {
        for_each_lane(is_coarse & near_record(curve, sign_of(question), tally.value),
                      [&](std::size_t lane) {
                        const double lowest =
                            lowest_turn(curve.series.on_lane(lane), sign_of(question)).first;
                        if ((is_rough >> lane & 1U) != 0 ||
                            lowest - lane_of(tail, lane) < lane_of(tally.value, lane))
                          rejected |= std::uint64_t{1} << lane;
                      });
      } else {
        const Real share = (half.tracer.ended - half.tracer.began) / orbits.length();
        rejected |= is_rough & lane_bits(tail * share > 1e-8 * curve.size &&
                                         tail > 1e-12 * abs(curve.series.mean()));
      }
    }
    return rejected;
  }

  void take(Half& half, std::uint64_t some) {
    const Tracer<Real>& tracer = half.tracer;
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      const Question& question = questions_[q];
      const auto& curve = tracer.curves[q];
      Tally& tally = half.tallies[q];
      if (question.is_condition()) {
        const std::uint64_t holds =
            question.kind == Kind::first ? lane_bits(curve.values[0] < 0.0) : 0;
        for_each_lane((near_zero(curve, tally.error) | holds) & some & tally.open,
                      [&](std::size_t lane) { find_changes(half, q, lane); });
      } else if (question.is_extreme()) {
        const double sign = sign_of(question);
        for_each_lane(near_record(curve, sign, tally.value) & some, [&](std::size_t lane) {
          std::pair lowest = std::min(std::pair(sign * lane_of(curve.values[0], lane), 0.0),
                                      std::pair(sign * lane_of(curve.values.back(), lane), 1.0));
          if ((tracer.finest >> lane & 1U) == 0)
            lowest = std::min(lowest, lowest_turn(curve.series.on_lane(lane), sign));
          if (lowest.first >= lane_of(tally.value, lane)) return;
          set_lane(tally.value, lane, lowest.first);
          tally.time[lane] = tracer.time_at(lane, lowest.second);
        });
      } else {
        tally.value =
            select(Tracer<Real>::mask_of(some),
                   fma(tracer.ended - tracer.began, curve.series.mean(), tally.value), tally.value);
      }
    }
  }

  /// Notes each time at which a condition becomes true.
  [[gnu::noinline]] void find_changes(Half& half, std::size_t q, std::size_t lane) {
    const Tracer<Real>& tracer = half.tracer;
    const auto& curve = tracer.curves[q];
    Tally& tally = half.tallies[q];
    const double last = -lane_of(curve.values.back(), lane);
    Polynomial truth = tracer.polynomial(q, lane);
    truth.scale(-1);
    for (std::size_t level = 0; level < 3; ++level) {
      const double shift = (1 - static_cast<double>(level)) * lane_of(tally.error, lane);
      Polynomial moved = truth;
      // The start is exact, so there the error grows from 0.
      moved.terms[tracer.time_at(lane, 0) == 0 ? moved.degree : 0] += shift;
      double& earliest = tally.firsts[lane][level];
      if (moved.terms[0] > 0) earliest = smaller(tracer.time_at(lane, 0), earliest);
      RiseFinder rises(moved, last + shift);
      while (const std::optional<double> place = rises.next()) {
        earliest = smaller(tracer.time_at(lane, *place), earliest);
        ++tally.counts[lane][level];
      }
    }
    if (questions_[q].kind == Kind::first && tally.firsts[lane][2] < infinity)
      tally.open &= ~(std::uint64_t{1} << lane);
  }

  [[nodiscard]] Failure own_failure(std::size_t lane) const override {
    return (not_finite_ >> lane & 1U) != 0 ? Failure::formula_not_finite : Failure::none;
  }

  void finish(std::size_t lane) override {
    if ((waiting_ >> lane & 1U) != 0) report_events(lane);
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      const Kind kind = questions_[q].kind;
      if (kind == Kind::count) report_count(q, lane);
      if (kind == Kind::mean || kind == Kind::integral) report_sum(q, lane);
      if (questions_[q].is_extreme()) report_extreme(q, lane);
    }
    if (std::ranges::all_of(questions_,
                            [](const Question& each) { return each.kind == Kind::mean; }))
      check.need_no_digits(lane);
  }

  /// In either direction of time.
  [[nodiscard]] std::array<double, 3> firsts_of(std::size_t q, std::size_t lane) const {
    std::array<double, 3> firsts = halves_.front().tallies[q].firsts[lane];
    for (std::size_t i = 0; i < 3; ++i)
      firsts[i] = smaller(halves_.back().tallies[q].firsts[lane][i], firsts[i]);
    return firsts;
  }

  /// Returns by how much its time may be off.
  double report_first(std::size_t q, std::size_t lane) {
    const auto [earliest, time, latest] = firsts_of(q, lane);
    const Half& half =
        halves_.front().tallies[q].firsts[lane][1] == time ? halves_.front() : halves_.back();
    rows[lane].set(out.answers[q].more, time < infinity ? Observe::met : Observe::none_in_time);
    if (time < infinity) rows[lane].set(out.answers[q].value, half.sign * time);
    if (earliest == infinity) return 0;
    return latest == infinity ? infinity : larger(time - earliest, latest - time);
  }

  void report_count(std::size_t q, std::size_t lane) {
    double count = 0;
    for (const Half& half : halves_) {
      const auto [most, own, least] = half.tallies[q].counts[lane];
      count += own;
      if (most != own || least != own) check.pass_horizon(std::uint64_t{1} << lane);
    }
    rows[lane].set(out.answers[q].value, count);
  }

  void report_extreme(std::size_t q, std::size_t lane) {
    const auto least = [&](const Half& half) { return lane_of(half.tallies[q].value, lane); };
    const Half& best = *std::ranges::min_element(halves_, {}, least);
    rows[lane].set(out.answers[q].value, sign_of(questions_[q]) * least(best));
    rows[lane].set(out.answers[q].more, best.sign * best.tallies[q].time[lane]);
  }

  void report_sum(std::size_t q, std::size_t lane) {
    double integral = 0;
    for (const Half& half : halves_) integral += lane_of(half.tallies[q].value, lane);
    const auto count = static_cast<double>(blocks * halves_.size());
    const double mean = integral / (span_ * static_cast<double>(halves_.size()));
    rows[lane].set(out.answers[q].value, questions_[q].kind == Kind::mean ? mean : integral);
    if (questions_[q].kind != Kind::mean) return;
    double squares = 0;
    for (const Half& half : halves_) {
      const auto& marks = half.tallies[q].marks[lane];
      for (std::size_t i = 0; i < blocks; ++i) {
        const double off = (marks[i + 1] - marks[i]) * blocks / span_ - mean;
        squares += off * off;
      }
    }
    rows[lane].set(out.answers[q].more, sqrt(squares / (count * (count - 1))));
  }

  const Questions& questions_;
  std::deque<Half> halves_;
  Real tau_ = 1.0;
  Real border_{};  ///< The time of each lane's next border between blocks. The first ends the
                   ///< transient.
  std::array<std::size_t, lanes> passed_{};
  std::uint64_t counting_ = 0;  ///< The lanes that are past the transient.
  std::uint64_t not_finite_ = 0;
  std::uint64_t waiting_ = 0;  ///< The lanes whose first events are not reported yet.
  double transient_, span_;
};

}  // namespace

std::unique_ptr<Kernel> Observe::kernel(const KernelSpec& spec) {
  return std::make_unique<ObserveKernel>(spec);
}

}  // namespace dpchaos::detail
