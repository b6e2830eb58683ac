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
      const double sign = i == 1 ? -1 : time_sign;
      halves_.push_back(
          {Tracer<Real>(questions_, orbits, i, sign), std::vector<Tally>(questions_.size()), sign});
    }
  }

 private:
  using Kind = Question::Kind;
  static constexpr std::size_t blocks = 10;  ///< For the standard error of a mean.

  /// What is known so far of one question.
  struct Tally {
    Real value{};  ///< The least of the formula or its negative, or its integral.
    Real time{};   ///< Of that least.
    Real turn{},
        turn_place{};  ///< The least at a turning point in the stretch, if it may be a record.
    std::array<std::vector<double>, lanes> marks{};  ///< The integral where each block began.
    Real border{};                                   ///< When the next one begins.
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
        tally.marks[lane] = {0};
        set_lane(tally.border, lane, questions_[q].kind == Kind::mean ? border(1) : infinity);
        tally.open |= bit;
      }
    }
    set_lane(tau_, lane, time_scale(job.setup));
    not_finite_ &= ~bit;
    waiting_ = out.has_events ? waiting_ | bit : 0;
  }

  std::uint64_t observe() override {
    const Real from = larger(transient_ - orbits.began(), Real(0.0));
    for (Half& half : halves_) {
      not_finite_ |= half.tracer.trace(
          running() & ~not_finite_ & lane_bits(from < orbits.length()), from, orbits.length(),
          [&](std::uint64_t some) { return rejects(half, some); },
          [&](std::uint64_t some) { take(half, some); });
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

  /// Notes the integral at each border between blocks that lies in a lane's stretch.
  [[gnu::noinline]] void pass_borders(const Tracer<Real>& tracer, std::size_t q, Tally& tally,
                                      std::size_t lane) const {
    const double began = lane_of(tracer.time_at(0.0), lane);
    const double length = lane_of(tracer.ended - tracer.began, lane);
    Polynomial mean = tracer.curves[q].series.on_lane(lane);
    for (std::size_t k = 1; k <= mean.degree; ++k) mean.terms[k] /= static_cast<double>(k + 1);
    std::vector<double>& marks = tally.marks[lane];
    while (border(marks.size()) <= began + length) {
      const double part = border(marks.size()) - began;
      marks.push_back(fma(part, mean.at(part / length).value, lane_of(tally.value, lane)));
    }
    set_lane(tally.border, lane, border(marks.size()));
  }

  [[nodiscard]] double border(std::size_t i) const {
    return i < blocks ? fma(span_, static_cast<double>(i) / blocks, transient_) : infinity;
  }

  /// The lanes on which a condition may change in the stretch, if its formula is off by so much.
  static std::uint64_t near_zero(const Tracer<Real>::Curve& curve, const Real& error) {
    return lane_bits(abs(curve.series.mean()) <= curve.reach() + error);
  }

  /// The lanes on which the stretch may hold a new extreme.
  static std::uint64_t near_record(const Tracer<Real>::Curve& curve, double sign,
                                   const Real& record) {
    return lane_bits(curve.series.floor(sign) - 4.0 * curve.series.tail() < record);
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

  /// Finds the turning points that may be records. Returns the lanes that need a shorter stretch
  /// for that.
  static std::uint64_t find_turns(Half& half, std::size_t q, double sign, std::uint64_t some) {
    const auto& curve = half.tracer.curves[q];
    Tally& tally = half.tallies[q];
    tally.turn = infinity;
    const std::uint64_t near = near_record(curve, sign, tally.value) & some & ~curve.monotonic();
    if (near == 0) return 0;
    const std::uint64_t rough = near & curve.coarse() & curve.rough();
    for_each_lane(near & ~rough, [&](std::size_t lane) {
      const auto [value, place] = lowest_turn(curve.series.on_lane(lane), sign);
      set_lane(tally.turn, lane, value);
      set_lane(tally.turn_place, lane, place);
    });
    const std::uint64_t guessed =
        curve.coarse() & lane_bits(tally.turn - curve.series.tail() < tally.value);
    return guessed == 0 ? rough : rough | polish_turns(half, q, sign, guessed);
  }

  /// Replaces each guess by the lowest point of a parabola through the formula beside it. Returns
  /// the lanes on which that point is too far from the guess.
  [[gnu::noinline]] static std::uint64_t polish_turns(Half& half, std::size_t q, double sign,
                                                      std::uint64_t guessed) {
    constexpr double width = 0x1p-11;
    Tally& tally = half.tallies[q];
    const Real place = smaller(larger(tally.turn_place, Real(width)), Real(1 - width));
    const Real middle = sign * half.tracer.value_at(q, place);
    const Real left = sign * half.tracer.value_at(q, place - width) - middle;
    const Real right = sign * half.tracer.value_at(q, place + width) - middle;
    const Real shift = 0.5 * (left - right) / (left + right);
    const auto is_found = mask_of<Real>(guessed) && left + right > 0.0 && abs(shift) <= 1.0;
    tally.turn = select(is_found, fma(0.25 * shift, right - left, middle), tally.turn);
    tally.turn_place = select(is_found, fma(width, shift, place), tally.turn_place);
    return guessed & ~lane_bits(is_found);
  }

  /// No formula moves a hundred times as far across the orbit as it does along it.
  [[nodiscard]] Real most_error(const Tracer<Real>::Curve& curve) const {
    return 100.0 * check.error() * (curve.size + curve.series.reach());
  }

  /// The lanes on which the two ends of the stretch tell all that a question needs of its
  /// condition.
  [[nodiscard]] std::uint64_t plain_to_see(const Tracer<Real>::Curve& curve, Kind kind) const {
    const Real &first = curve.values[0], &last = curve.values.back();
    const std::uint64_t timeless =
        kind == Kind::count ? ~std::uint64_t{0} : lane_bits(first > 0.0 && last > 0.0);
    return curve.monotonic() & timeless &
           lane_bits(smaller(abs(first), abs(last)) > most_error(curve));
  }

  std::uint64_t rejects(Half& half, std::uint64_t some) {
    std::uint64_t rejected = 0;
    std::vector<Real> gradients;
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      const Question& question = questions_[q];
      const auto& curve = half.tracer.curves[q];
      Tally& tally = half.tallies[q];
      if (question.is_condition()) {
        const std::uint64_t near = near_zero(curve, most_error(curve)) & some & tally.open &
                                   ~plain_to_see(curve, question.kind);
        // A stretch that will be halved anyway needs no error.
        const std::uint64_t halved = near & curve.coarse() & near_zero(curve, 0.0);
        if (near != halved && check.is_active() && gradients.empty())
          gradients = half.tracer.gradients(tau_);
        tally.error = gradients.empty() ? Real(0.0)
                                        : select(mask_of<Real>(near & ~halved),
                                                 2.0 * check.error() * gradients[q], 0.0);
        rejected |= near & curve.coarse() & near_zero(curve, tally.error);
      } else if (question.is_extreme()) {
        rejected |= find_turns(half, q, sign_of(question), some);
      } else {
        const Real tail = curve.series.tail();
        const Real share = (half.tracer.ended - half.tracer.began) / orbits.length();
        rejected |= curve.rough() & lane_bits(tail * share > 1e-8 * curve.size &&
                                              tail > 1e-12 * abs(curve.series.mean()));
      }
    }
    return rejected;
  }

  void take(Half& half, std::uint64_t some) {
    const Tracer<Real>& tracer = half.tracer;
    const auto is_taken = mask_of<Real>(some);
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      const Question& question = questions_[q];
      const auto& curve = tracer.curves[q];
      const Real &first = curve.values[0], &last = curve.values.back();
      Tally& tally = half.tallies[q];
      if (question.is_condition()) {
        const std::uint64_t plain = plain_to_see(curve, question.kind) & some;
        for_each_lane(plain & lane_bits(first > 0.0 && last < 0.0), [&](std::size_t lane) {
          for (double& count : tally.counts[lane]) ++count;
        });
        const std::uint64_t holds = question.kind == Kind::first ? lane_bits(first < 0.0) : 0;
        for_each_lane((near_zero(curve, tally.error) | holds) & some & tally.open & ~plain,
                      [&](std::size_t lane) { find_changes(half, q, lane); });
      } else if (question.is_extreme()) {
        const auto compare = [&](const Real& value, const Real& place) {
          const auto is_record = is_taken && value < tally.value;
          tally.value = select(is_record, value, tally.value);
          tally.time = select(is_record, tracer.time_at(place), tally.time);
        };
        compare(sign_of(question) * first, 0.0);
        compare(tally.turn, tally.turn_place);
        compare(sign_of(question) * last, 1.0);
      } else {
        for_each_lane(lane_bits(tally.border <= tracer.time_at(1.0)) & some,
                      [&](std::size_t lane) { pass_borders(tracer, q, tally, lane); });
        tally.value =
            select(is_taken, fma(tracer.ended - tracer.began, curve.series.mean(), tally.value),
                   tally.value);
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
    const auto time_at = [&](double place) { return lane_of(tracer.time_at(place), lane); };
    // The start has no error, and nor has the zero speed of a joint that friction has stopped.
    const bool begins_exact = time_at(0) == 0 || truth.terms[0] == 0;
    for (std::size_t level = 0; level < 3; ++level) {
      const double shift = (1 - static_cast<double>(level)) * lane_of(tally.error, lane);
      Polynomial moved = truth;
      if (!begins_exact || last != 0) moved.terms[begins_exact ? moved.degree : 0] += shift;
      if (!begins_exact && last == 0) moved.terms[1] -= shift;
      double& earliest = tally.firsts[lane][level];
      if (moved.terms[0] > 0) earliest = smaller(time_at(0), earliest);
      RiseFinder rises(moved, last == 0 ? 0 : last + shift);
      while (const std::optional<double> place = rises.next()) {
        earliest = smaller(time_at(*place), earliest);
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
    rows[lane].set(out.answers[q].more, best.sign * lane_of(best.tallies[q].time, lane));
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
      std::vector<double> marks = half.tallies[q].marks[lane];
      marks.resize(blocks + 1, lane_of(half.tallies[q].value, lane));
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
  std::uint64_t not_finite_ = 0;
  std::uint64_t waiting_ = 0;  ///< The lanes whose first events are not reported yet.
  double transient_, span_;
};

}  // namespace

std::unique_ptr<Kernel> Observe::kernel(const KernelSpec& spec) {
  return std::make_unique<ObserveKernel>(spec);
}

}  // namespace dpchaos::detail
