// The map beside the pendulum: where it looks, and the cells that are known there.
#pragma once

#include "report/fates.hpp"
#include "viewer/background.hpp"
#include "viewer/geometry.hpp"

namespace dpchaos::viewer {

/// One side of the view. On a log axis, `center` and `width` are of the logarithm.
struct Span {
  detail::Key key{};
  bool log = false;
  double center = 0;
  double width = 2 * detail::pi;
  detail::Axis named{key};  ///< For the name and the units.

  [[nodiscard]] detail::Quantity swept() const { return named.swept(); }
  [[nodiscard]] double value_at(double fraction) const;
  [[nodiscard]] double fraction_of(double value) const;
  /// The middles of `count` cells.
  [[nodiscard]] detail::Axis axis(std::size_t count) const;
};

/// A grid of cells, as far as it has been computed.
struct Layer {
  static constexpr std::uint8_t pending = UINT8_MAX;
  static constexpr std::size_t outside = SIZE_MAX;

  std::array<std::vector<double>, 2> points;  ///< Rising, along x and y.
  std::vector<double> values{};
  std::vector<double> shades{};       ///< The values, or their logarithms if they span decades.
  std::vector<std::uint8_t> fates{};  ///< As `Fates` gives them, or `pending`.
  std::size_t missing = 0;
  bool stored = false;

  /// The cell along one side that lies at this fraction of the view, or `outside`.
  [[nodiscard]] std::size_t nearest(std::size_t side, const Span& view, double fraction) const;
};

struct Cell {
  detail::Setup setup;
  std::size_t fate;
  double value;
};

class Explorer {
 public:
  static constexpr std::size_t full_size = 1024;  ///< Of a saved view.

  /// A stored axis of so many points is shown with every so-manyth.
  static std::size_t stride_of(std::size_t count) { return (count - 1) / full_size + 1; }

  /// Takes the run's first two axes, or else the two angles, and the measures that suit a map.
  Explorer(const detail::Run& run, const detail::Setup& setup, int pixels);
  /// Gives a row of a variable, from the first slice of a result. It is empty if there is none.
  using RowReader = std::function<std::vector<double>(const std::string& variable, std::size_t y)>;
  /// Shows that slice, until a closer look needs new cells.
  void show(const detail::Run& stored, const RowReader& read);

  /// Each of these drops the work in hand. A view that a config could not ask for is not taken.
  void set_pendulum(const detail::Setup& setup, const detail::Integrator& integrator);
  void set_pixels(int count);
  void zoom(Point around, double factor);
  void pan(Point fractions);
  void go_home();
  void next_measure();
  /// These two return whether it was taken.
  bool choose_measure(const std::string& name, double duration);
  bool look_at(const std::array<Span, 2>& spans);

  /// Takes in finished cells.
  void update();

  /// The finest known cell at these fractions of the way right and up.
  [[nodiscard]] std::optional<Cell> cell_at(Point fraction) const;
  /// The present view with this many cells on each side.
  [[nodiscard]] detail::Run run(std::size_t count) const;
  /// The same for the first view.
  [[nodiscard]] detail::Run home_run(std::size_t count) const;
  /// The flags of dpchaos film that zoom from that to the present view. Empty if it lies outside,
  /// or if an axis has a log scale.
  [[nodiscard]] std::string zoom_flags() const;
  /// From the coarsest to the finest.
  [[nodiscard]] std::vector<const Layer*> layers() const;

  /// The measure, its duration, and the numbers of the start that are neither 0 nor swept.
  [[nodiscard]] std::string title() const;
  /// With the keys that follow from others on this map, as they would in its cell.
  [[nodiscard]] detail::Setup tied(detail::Setup setup) const;
  /// Whether a cell at its place would have the same start.
  [[nodiscard]] bool holds(const detail::Setup& setup) const;
  /// Whether all cells take this number from `setup`.
  [[nodiscard]] bool is_shared(detail::Key key) const;
  [[nodiscard]] const detail::Setup& setup() const { return setup_; }
  [[nodiscard]] const std::array<Span, 2>& spans() const { return spans_; }
  [[nodiscard]] const detail::Request& request() const { return requests_[0]; }
  [[nodiscard]] const detail::Variable& variable() const { return variables_[0]; }
  [[nodiscard]] const detail::Fates& fates() const { return fates_; }
  [[nodiscard]] const detail::Request& flip_request() const;
  [[nodiscard]] const detail::Verify& verify() const { return verify_; }
  /// The values at the ends of the colour bar.
  [[nodiscard]] std::pair<double, double> range() const { return range_; }
  /// The grids of the present view that are whole, and that are planned.
  [[nodiscard]] std::size_t levels_done() const;
  [[nodiscard]] std::size_t level_count() const { return current_.size(); }
  /// Changes whenever the view or the pendulum does.
  [[nodiscard]] std::size_t view_number() const { return view_number_; }
  /// Changes whenever the picture does.
  [[nodiscard]] std::size_t revision() const { return revision_; }

 private:
  void start_work(bool keep_cells);
  void set_cell(Layer& layer, std::size_t cell, double value, double reason) const;
  [[nodiscard]] detail::Setup setup_at(const Layer& layer, std::size_t cell) const;
  void choose_range(const Layer& layer);

  std::array<Span, 2> spans_{{{detail::Key::theta1}, {detail::Key::theta2}}};
  std::array<Span, 2> home_;
  detail::Setup setup_;
  detail::StartForm form_;
  detail::Ties ties_;                         ///< Those that follow the two sides, in order.
  std::vector<detail::Axis> other_own_axes_;  ///< That those use. Each has one value.
  detail::Integrator integrator_;
  detail::Verify verify_;  ///< The map has no marks, so what it checks, it withholds.
  std::vector<detail::Request> requests_;    ///< The first is on show.
  std::vector<detail::Variable> variables_;  ///< Its columns.
  std::size_t reason_ = 0;                   ///< The column that says why a value is NaN.
  detail::Fates fates_;
  std::vector<Layer> current_;
  std::vector<Layer> earlier_;  ///< Of earlier views. They fill in until finer cells arrive.
  std::pair<double, double> range_{1, 10};
  std::size_t pixels_;
  std::size_t revision_ = 0;
  std::size_t view_number_ = 0;
  bool stale_ = true;
  std::unique_ptr<MapWorker> worker_ = make_map_worker();
};

/// What the window follows a case with: the integrator of its stored values, in double precision.
detail::Integrator followed_integrator(const detail::Run& run, std::size_t case_index);

/// Whether a config could ask for this run.
bool is_allowed(const detail::Run& run);

}  // namespace dpchaos::viewer
