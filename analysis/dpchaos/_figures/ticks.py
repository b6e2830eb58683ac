"""Ticks that are easy to read."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis

from .._words import in_multiples_of_pi

_MANY_HALF_TURNS = np.outer(10.0 ** np.arange(1, 12), (1, 2, 5)).ravel()


class _AngleLocator(ticker.AutoLocator):
    """Simple fractions of a half turn, if the view is wide enough for them."""

    def __init__(self, half_turn: float) -> None:
        super().__init__()
        self.half_turn = half_turn

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, high = sorted((vmin / self.half_turn, vmax / self.half_turn))
        if high - low < 1 / 3:
            return super().tick_values(vmin, vmax)
        room: Any = self.axis
        least = (high - low) / np.clip(room.get_tick_space(), 2, 7)
        steps = (1 / 12, 1 / 6, 1 / 4, 1 / 2, 1, 2, 4, *_MANY_HALF_TURNS)
        fitting = [each for each in steps if np.floor(high / each) > np.ceil(low / each)]
        step = next((each for each in fitting if each >= least), fitting[-1])
        return list(self.half_turn * step * np.arange(np.floor(low / step), high / step + 1))


def set_angle_ticks(axis: Axis, angles: str) -> None:
    if angles != "rad":
        axis.set_major_locator(_AngleLocator(180 if angles == "deg" else np.pi))
    if angles == "pi":
        axis.set_major_formatter(_with_pi)


def _with_pi(value: float, _: float) -> str:
    return in_multiples_of_pi(value) or _plain(value)


def _plain(value: float, _: float = 0) -> str:
    return f"{value:.12g}".replace("-", "−")


def set_plain_log_ticks(axis: Axis) -> None:
    """A short log axis reads better as 2, 5, 10 than in powers of ten."""
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() != "log" or isinstance(axis.get_major_locator(), ticker.FixedLocator):
        return
    is_plain = max(high / 3e4, 1e-3) < low < 1e4
    if is_plain or high < 30 * low:
        linear = ticker.MaxNLocator("auto", steps=[1, 2, 5]) if is_plain else ticker.MaxNLocator(3)
        decades = ticker.LogLocator(subs=(1,) if high > 200 * low else (1, 2, 5))
        powers = ticker.LogFormatterSciNotation(minor_thresholds=(np.inf, np.inf))
        axis.set_major_locator(decades if high > 6 * low else linear)
        axis.set_major_formatter(_plain if is_plain else powers)
    axis.set_minor_formatter(ticker.NullFormatter())


def _crowded(axis: Axis) -> bool:
    low, high = sorted(axis.get_view_interval())
    pixels_per_point = axis.axes.figure.dpi / 72
    boxes = [
        text.get_window_extent().padded(0.1 * float(text.get_fontsize()) * pixels_per_point)
        for at, text in zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
        if low <= at <= high and text.get_text()
    ]
    return any(a.overlaps(b) for a, b in pairwise(boxes))


def make_room(axis: Axis) -> None:
    """If tick labels touch, turns names upright, and then drops ticks until none do."""
    if not _crowded(axis):
        return
    if isinstance(axis.get_major_locator(), ticker.FixedLocator) and axis is axis.axes.xaxis:
        axis.set_tick_params(labelrotation=90)
    low, high = sorted(axis.get_view_interval())
    ticks = [at for at in axis.get_majorticklocs() if low <= at <= high]
    anchor = int(np.argmin(np.abs(ticks)))
    for every in range(2, len(ticks) + 1):
        if _crowded(axis):
            axis.set_major_locator(ticker.FixedLocator(ticks[anchor % every :: every]))
