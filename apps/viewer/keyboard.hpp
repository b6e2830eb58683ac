// Key presses as the names that the window's help gives them, under any keyboard layout.
#pragma once

#include <SDL.h>

#include <string>
#include <string_view>

namespace dpchaos::viewer {

/// A sign such as [ counts as the text that it types, with whatever Shift or AltGr that takes. A
/// key that has a letter of another alphabet, or an accented one, counts as on a US keyboard.
class Keyboard {
 public:
  /// Empty if the event presses no key.
  std::string key_of(const SDL_Event& event) {
    if (event.type == SDL_TEXTINPUT) {
      const std::string text = event.text.text;
      return is_sign(text) && !answered_ && (!repeats_ || text == ".") ? text : "";
    }
    if (event.type != SDL_KEYDOWN) return "";
    const SDL_Keysym& key = event.key.keysym;
    const bool is_ascii = key.sym > 0 && key.sym < 0x80;
    const std::string name = is_ascii ? SDL_GetKeyName(key.sym) : SDL_GetScancodeName(key.scancode);
    const bool has_alt_gr = (key.mod & (KMOD_RALT | KMOD_MODE)) != 0;
    repeats_ = event.key.repeat != 0;
    answered_ = !has_alt_gr && !(is_ascii && is_sign(name)) && !name.starts_with("Keypad") &&
                !(name.size() == 1 && name[0] >= '0' && name[0] <= '9');
    return answered_ && (!repeats_ || name == "Up" || name == "Down" || name == ".") ? name : "";
  }

 private:
  static bool is_sign(std::string_view text) {
    return text.size() == 1 && text[0] > ' ' && SDL_isalpha(text[0]) == 0;
  }

  bool answered_ = false;  ///< Whether the last key has counted already, without its text.
  bool repeats_ = false;
};

}  // namespace dpchaos::viewer
