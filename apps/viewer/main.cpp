// dpchaos view. The command hands over to this program, so that it never loads SDL2 itself.
#include <fmt/format.h>

#include <random>
#include <thread>
#include <utility>

#include "command_line.hpp"
#include "exit_status.hpp"
#include "report/png_writer.hpp"
#include "say.hpp"
#include "viewer/draw.hpp"
#include "viewer/file_session.hpp"
#include "viewer/keyboard.hpp"

namespace dpchaos::viewer {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::microseconds frame_period(16'500);
constexpr int least_width = 800;
constexpr int least_height = 480;

double seconds(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

template <class Type>
Type* checked(Type* pointer) {
  if (pointer == nullptr)
    throw std::runtime_error(std::string("the window failed: ") + SDL_GetError());
  return pointer;
}

/// What --stats prints. Frames count while a map is computing.
struct Statistics {
  double frames = 0;
  double busy_seconds = 0;
  double longest_work = 0;
  double longest_wait = 0;
  std::optional<Clock::time_point> zoomed;

  void add_frame(const Explorer& explorer, double length, double work) {
    if (zoomed && explorer.levels_done() > 0) {
      longest_wait =
          std::max(longest_wait, seconds(Clock::now() - *std::exchange(zoomed, std::nullopt)));
    }
    if (explorer.levels_done() == explorer.level_count()) return;
    ++frames;
    busy_seconds += length;
    if (frames > 1) longest_work = std::max(longest_work, work);
  }

  void print() const {
    fmt::print(
        "While a map was computing: {:.1f} frames a second, the slowest drawn in {:.0f} ms\n"
        "From a zoom to a coarse map: at most {:.0f} ms\n",
        frames / busy_seconds, 1e3 * longest_work, 1e3 * longest_wait);
  }
};

SDL_Window* open_window(const Rect& size) {
  // Left to itself, SDL would settle for a window that nobody can see.
  SDL_SetHint(SDL_HINT_VIDEODRIVER,
              std::getenv("WAYLAND_DISPLAY") != nullptr ? "x11,wayland" : "x11,cocoa");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    throw InputError(
        "cannot open a window: there is no display; log in with ssh -X, or use dpchaos page");
  }
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "x11")
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_Window* window =
      checked(SDL_CreateWindow("dpchaos", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                               size.width, size.height, SDL_WINDOW_RESIZABLE));
  SDL_SetWindowMinimumSize(window, least_width, least_height);
  return window;
}

void save_screenshot(Canvas& canvas, const detail::Destination& destination) {
  const Rect& all = canvas.whole();
  const auto fill = [&](std::size_t y, std::span<std::uint8_t> rgb) {
    SDL_ConvertPixels(all.width, all.height, SDL_PIXELFORMAT_RGB888,
                      canvas.row(static_cast<int>(y)), 4 * all.width, SDL_PIXELFORMAT_RGB24,
                      rgb.data(), 3 * all.width);
  };
  const auto height = static_cast<std::size_t>(all.height);
  detail::write_png(destination, {static_cast<std::size_t>(all.width), height, fill, height});
}

void edit_start(const SDL_Event& event, Session& session) {
  std::string& text = *session.typed;
  if (event.type == SDL_TEXTINPUT) text += event.text.text;
  if (event.type != SDL_KEYDOWN) return;
  const SDL_Keycode key = event.key.keysym.sym;
  for (bool more = key == SDLK_BACKSPACE; more && !text.empty(); text.pop_back())
    more = (text.back() & 0xc0) == 0x80;
  if (key == SDLK_RETURN || key == SDLK_KP_ENTER) session.type_start(text);
  if (key == SDLK_RETURN || key == SDLK_KP_ENTER || key == SDLK_ESCAPE) session.typed.reset();
}

/// Returns whether to go on.
bool handle(const SDL_Event& event, SDL_Window* window, Keyboard& keyboard, FileSession& session,
            Canvas& canvas) {
  const auto point = [](const auto& each) { return Point{1.0 * each.x, 1.0 * each.y}; };
  if (session.typed) {
    edit_start(event, session);
  } else if (const std::string name = keyboard.key_of(event); !name.empty()) {
    const bool is_full = (SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN) != 0;
    if (name == "Q" || (name == "Escape" && !is_full)) return false;
    if (name == "F11" || name == "Escape")
      SDL_SetWindowFullscreen(window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    if (name == "S")
      session.save(detail::Content::image,
                   [&](const auto& file) { save_screenshot(canvas, file); });
    session.press_key(name);
  }
  if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT)
    session.press_button(point(event.button));
  if (event.type == SDL_MOUSEBUTTONUP && event.button.button == SDL_BUTTON_LEFT)
    session.release_button();
  if (event.type == SDL_MOUSEMOTION) session.move_pointer(point(event.motion));
  if (event.type == SDL_MOUSEWHEEL) session.turn_wheel(event.wheel.preciseY);
  return event.type != SDL_QUIT;
}

Statistics show(FileSession& session) {
  SDL_Window* window = open_window(session.places.window);
  Canvas canvas(session.places);
  MapPainter map;
  Keyboard keyboard;
  Statistics statistics;
  for (Clock::time_point last = Clock::now(), due = last;;) {
    const Clock::time_point now = Clock::now();
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (!handle(event, window, keyboard, session, canvas)) return statistics;
      if (event.type == SDL_MOUSEWHEEL) statistics.zoomed = last;
    }
    SDL_Surface* screen = checked(SDL_GetWindowSurface(window));
    session.resize(std::max(screen->w, least_width), std::max(screen->h, least_height));
    session.tick(seconds(now - last));
    draw(canvas, map, session);
    const Rect& all = canvas.whole();
    SDL_ConvertPixels(std::min(screen->w, all.width), std::min(screen->h, all.height),
                      SDL_PIXELFORMAT_RGB888, canvas.row(0), 4 * all.width, screen->format->format,
                      screen->pixels, screen->pitch);
    SDL_UpdateWindowSurface(window);
    statistics.add_frame(session.explorer, seconds(now - std::exchange(last, now)),
                         seconds(Clock::now() - now));
    due = std::max(due + frame_period, Clock::now() - 2 * frame_period);
    std::this_thread::sleep_until(due);
  }
}

int view(int argc, char** argv) {
  CLI::App app("Watch a pendulum in a window, and explore its maps", "dpchaos view");
  app.footer("In the window, H lists the keys, and Q quits.");
  std::string file;
  std::uint64_t seed = std::random_device()() % 100'000;
  bool stats = false;
  app.add_option("FILE", file, "A config for the pendulum and its start, or a result for its map")
      ->type_name("");
  app.add_option("--seed", seed, "Repeat a sequence of random starts")
      ->type_name("N")
      ->transform(command::whole_number(0, 999'999'999));
  app.add_flag("--stats", stats, "At the end, print the frame rate and how soon maps appeared");
  if (!command::parse(app, argc, argv)) return 0;

  FileSession session(file, seed);
  session.on_note = [](const std::string& text) { command::say(stdout, "{}\n", text); };
  session.on_note(
      fmt::format("Seed {}{}{}", seed, session.message.empty() ? "" : "\n", session.message));
  const Statistics statistics = show(session);
  if (stats) statistics.print();
  return 0;
}

}  // namespace
}  // namespace dpchaos::viewer

int main(int argc, char** argv) {
  return dpchaos::command::exit_status([&] { return dpchaos::viewer::view(argc, argv); });
}
