"""What is written on a frame: the clock, the colours' key and the mark of the scale."""

from pathlib import Path

import matplotlib as mpl
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .._results import Array
from .._words import power_of_ten, pretty, units_of, with_units
from .subject import Limits, Shot, Subject

SMALLEST = 160  # A frame with a shorter side has no room.
_FONT = Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf")
_SHADE = (0, 0, 0, 170)


def _round_length(most: float) -> tuple[float, str]:
    power = int(np.floor(np.log10(most)))
    digit = max(each for each in (1, 2, 5) if each * 10.0**power <= most * (1 + 1e-9))
    length = digit * 10.0**power
    tens = f"{digit}×{power_of_ten(power)}" if digit > 1 else power_of_ten(power)
    return length, f"{length:g}" if -3 < power < 4 else tens


def _ends(limits: Limits) -> list[str]:
    """With enough digits to tell them apart."""
    digits = 2 + max(int(np.log10(max(map(abs, limits)) / (limits[1] - limits[0]))), 0)
    rounded = (float(f"{each:.{digits}g}") for each in limits)
    return [f"{each:.{max(digits, 6)}g}".replace("-", "−") for each in rounded]


class Key:
    def __init__(self, subject: Subject, shape: tuple[int, int]) -> None:
        self.subject, (self.height, self.width) = subject, shape
        self.em = max(min(shape) // 45, 10)
        self.font = ImageFont.truetype(str(_FONT), self.em)
        self.colors = subject.value_colors
        self._kept: tuple[Limits | None, Image.Image] | None = None

    def _panel(self, width: float, lines: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
        panel = Image.new("RGBA", (round(width) + self.em, round(lines * self.em)), _SHADE)
        return panel, ImageDraw.Draw(panel)

    def _write(
        self, pen: ImageDraw.ImageDraw, x: float, line: float, text: str, anchor: str = "lm"
    ) -> None:
        pen.text((x + self.em / 2, line * self.em), text, "white", self.font, anchor)

    def _words(self, text: str) -> Image.Image:
        panel, pen = self._panel(self.font.getlength(text), 1.6)
        self._write(pen, 0, 0.8, text)
        return panel

    def _scale(self, width: float) -> Image.Image:
        length, text = _round_length(width / 4)
        text = f"{text} {units_of(self.subject.x)}".strip()
        pixels = length / width * self.width
        panel, pen = self._panel(max(pixels, self.font.getlength(text)), 2.2)
        self._write(pen, 0, 0.8, text)
        left = self.em / 2
        pen.rectangle((left, 1.6 * self.em, left + pixels - 1, 1.8 * self.em), "white")
        return panel

    def _torus(self) -> Image.Image:
        side, steps = 4 * self.em, round(len(self.colors) ** 0.5)
        colors = np.roll(self.colors.reshape(steps, steps, 3), steps // 2, (0, 1))[::-1]
        panel, pen = self._panel(side + 1.6 * self.em, 6.1)
        square = Image.fromarray(colors).resize((side, side))
        panel.paste(square, (round(2.1 * self.em), self.em // 2))
        for line, text in ((1, "π"), (2.5, "θ₂"), (4, "−π")):
            self._write(pen, 1.4 * self.em, line, text, "rm")
        for x, text, anchor in ((1.4, "−π", "lm"), (3.8, "θ₁", "mm"), (5.6, "π", "rm")):
            self._write(pen, x * self.em, 5.3, text, anchor)
        return panel

    def _codes(self) -> Image.Image:
        names = [each.replace("_", " ") for each in self.subject.about["flag_meanings"].split()]
        longest = max(map(self.font.getlength, names))
        panel, pen = self._panel(1.3 * self.em + longest, 1.3 * len(names) + 0.4)
        for i, (name, color) in enumerate(zip(names, self.colors, strict=True)):
            top = (1.3 * i + 0.4) * self.em
            pen.rectangle((self.em / 2, top, 1.4 * self.em, top + 0.9 * self.em), tuple(color))
            self._write(pen, 1.3 * self.em, 1.3 * i + 0.85, name)
        return panel

    def _bar(self, limits: Limits) -> Image.Image:
        title = with_units(self.subject.name, pretty(self.subject.about.get("units", "1")))
        title += ", log" if self.subject.is_log else ""
        low, high = _ends(limits)
        width = round(max(8 * self.em, *map(self.font.getlength, (title, f"{low}  {high}"))))
        panel, pen = self._panel(width, 3.7)
        self._write(pen, 0, 0.8, title)
        size = width, round(0.7 * self.em)
        bar = Image.fromarray(self.colors[None]).resize(size, Image.Resampling.NEAREST)
        panel.paste(bar, (self.em // 2, round(1.5 * self.em)))
        self._write(pen, 0, 2.9, low)
        self._write(pen, width, 2.9, high, "rm")
        return panel

    def _colors(self, limits: Limits | None) -> Image.Image:
        if self._kept is None or self._kept[0] != limits:
            is_angles = self.subject.coloring.kind() == "angles"
            panel = self._bar(limits) if limits else self._torus() if is_angles else self._codes()
            self._kept = limits, panel
        return self._kept[1]

    def drawn_on(self, rgb: Array, shot: Shot) -> Array:
        frame = rgb.copy()
        colors = self._colors(shot.limits)
        panels = [(colors, max(self.width - colors.width, 0), max(self.height - colors.height, 0))]
        if shot.words or shot.width:
            corner = self._words(shot.words) if shot.words else self._scale(shot.width)
            panels.append((corner, 0, 0))
        for panel, x, y in panels:
            part = frame[y : y + panel.height, x : x + panel.width]
            under = Image.fromarray(part)
            under.paste(panel, mask=panel)
            part[:] = under
        return frame
