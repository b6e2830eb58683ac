// The window's session and its drawing, for page.js.
#include <emscripten/bind.h>
#include <fmt/format.h>

#include "page/workers.hpp"
#include "viewer/draw.hpp"

namespace dpchaos::page {
namespace {

using emscripten::val;
using namespace viewer;

template <class Value>
val view_of(std::span<const Value> values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

/// JavaScript gets the message, in place of an exception that it cannot read.
auto explaining(const auto& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    val::global("Error").new_(std::string(error.what())).throw_();
  }
}

class Window final : public Session {
 public:
  /// `host` has the functions `note` and `save`. `stored` has the thinned cells of some variables.
  Window(const detail::Config& config, const val& stored, const val& host, std::uint64_t seed)
      : Session(config, seed), host_(host) {
    has_keyboard = false;
    on_note = [this](const std::string& text) { host_.call<void>("note", text); };
    explorer.show(config.run, [&](const std::string& name, std::size_t y) {
      std::vector<double> row;
      if (stored[name].isUndefined()) return row;
      row.resize(config.run.axes[0].values.size());
      const std::size_t stride = Explorer::stride_of(row.size());
      const std::size_t width = (row.size() - 1) / stride + 1;
      const std::size_t first = y / Explorer::stride_of(config.run.axes[1].values.size()) * width;
      const auto cells = emscripten::convertJSArrayToNumberVector<double>(
          stored[name].call<val>("subarray", first, first + width));
      for (std::size_t i = 0; i < cells.size(); ++i) row[i * stride] = cells[i];
      return row;
    });
  }

  /// Lets time pass, and returns the pixels as a canvas takes them.
  val frame(double seconds) {
    explaining([&] { tick(seconds); });
    draw(canvas_, painter_, *this);
    const std::span pixels(canvas_.row(0), canvas_.whole().width * canvas_.whole().height);
    for (Rgb& each : pixels)
      each = 0xff000000 | (each & 0xff) << 16U | (each & 0xff00) | each >> 16U;
    return view_of<std::uint8_t>(
        {reinterpret_cast<std::uint8_t*>(pixels.data()), pixels.size_bytes()});
  }

  /// One for each adjustable number, and last the speed.
  val sliders() const {
    val all = val::array();
    const auto add = [&](const std::string& words, double place) {
      val slider = val::object();
      slider.set("words", words);
      slider.set("place", place);
      all.call<void>("push", slider);
    };
    for (std::size_t i = 0; i < adjustable.size(); ++i)
      add(number_text(i), adjustable[i].place_of(scene.experiments[0].setup[adjustable[i].key]));
    add(fmt::format("speed {:.3g}", speed), speeds.place_of(speed));
    return all;
  }

  void slide(std::size_t index, double place) {
    const bool is_speed = index == adjustable.size();
    const double value =
        std::stod(fmt::format("{:.2g}", (is_speed ? speeds : adjustable[index]).value_at(place)));
    is_speed ? void(speed = value) : set_number(index, value);
  }

 private:
  static constexpr Adjustable speeds{{}, slowest, fastest};

  bool save_config(const Composer& compose) override {
    const std::string name = fmt::format("dpchaos-{}.yaml", ++saved_);
    host_.call<void>("save", name, compose(name));
    return true;
  }

  val host_;
  int saved_ = 0;
  Canvas canvas_{places};
  MapPainter painter_;
};

Window* open_window(const std::string& yaml, const std::string& angles, const val& stored,
                    const val& host, unsigned seed) {
  return explaining([&] {
    detail::Config config{detail::parse_config(yaml, "the page", {}, {.resolved = true}).run};
    config.run.angles = angles;
    return new Window(config, stored, host, seed);
  });
}

val buttons() {
  val all = val::array();
  for (const Control& each : controls) {
    val button = val::object();
    button.set("key", each.keys);
    button.set("label", each.button);
    button.set("words", each.words);
    if (*each.button != '\0') all.call<void>("push", button);
  }
  return all;
}

/// Whether this processor's relaxed multiply-add rounds only once.
bool is_fused() {
  const volatile double small = 0x1p-30;
  return detail::fms(1 + small, 1 - small, 1) != 0;
}

}  // namespace

EMSCRIPTEN_BINDINGS(page) {
  using namespace emscripten;
  value_array<Point>("Point").element(&Point::x).element(&Point::y);
  value_object<Task>("Task")
      .field("order", &Task::order)
      .field("level", &Task::level)
      .field("tile", &Task::tile)
      .field("config", &Task::config);
  register_optional<Task>();
  class_<Session>("Session")
      .function("resize", &Session::resize)
      .function("pressKey", &Session::press_key)
      .function("pressButton", &Session::press_button)
      .function("movePointer", &Session::move_pointer)
      .function("releaseButton", &Session::release_button)
      .function("pinch", &Session::pinch)
      .function("turnWheel", &Session::turn_wheel)
      .function("typeStart", &Session::type_start)
      .function("address", &Session::address)
      .function("visit", &Session::visit)
      .function("note", &Session::note)
      .function("isOn", &Session::is_on)
      .function(
          "flipTime",
          +[](const Session& session) { return session.scene.swings()[0].orbit.now().flip_time; })
      .function(
          "gridsDone", +[](const Session& session) { return session.explorer.levels_done(); })
      .function(
          "isBusy", +[](const Session& session) {
            return session.explorer.levels_done() < session.explorer.level_count();
          });
  class_<Window, base<Session>>("Window")
      .function("frame", &Window::frame)
      .function("sliders", &Window::sliders)
      .function("slide", &Window::slide);
  function("openWindow", open_window, allow_raw_pointers());
  function("buttons", buttons);
  function("isFused", is_fused);
  function("nextTask", next_task);
  function("isWanted", is_wanted);
  function("deliver", deliver);
  function(
      "perform",
      +[](const Task& task) { return explaining([&] { return view_of(perform(task)); }); });
}

}  // namespace dpchaos::page
