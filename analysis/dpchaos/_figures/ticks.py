"""Ticks that are easy to read."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import (
    AutoLocator,
    FixedLocator,
    LogFormatterSciNotation,
    LogLocator,
    MaxNLocator,
    NullFormatter,
)

from .._words import in_multiples_of_pi


class _AngleLocator(AutoLocator):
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
        steps = (
            1 / 12,
            1 / 6,
            1 / 4,
            1 / 2,
            1,
            2,
            4,
            *np.outer(10.0 ** np.arange(1, 12), (1, 2, 5)).flat,
        )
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
    if axis.get_scale() != "log" or isinstance(axis.get_major_locator(), FixedLocator):
        return
    if max(high / 3e4, 1e-3) < low < 1e4:
        subs = (1,) if high > 200 * low else (1, 2, 5)
        axis.set_major_locator(
            LogLocator(subs=subs) if high > 6 * low else MaxNLocator("auto", steps=[1, 2, 5])
        )
        axis.set_major_formatter(_plain)
    elif high < 30 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 6 * low else MaxNLocator(3))
        axis.set_major_formatter(LogFormatterSciNotation(minor_thresholds=(np.inf, np.inf)))
    axis.set_minor_formatter(NullFormatter())


def _crowded(axis: Axis) -> bool:
    low, high = sorted(axis.get_view_interval())
    boxes = [
        text.get_window_extent().padded(
            0.1 * float(text.get_fontsize()) * axis.axes.figure.dpi / 72
        )
        for at, text in zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
        if low <= at <= high and text.get_text()
    ]
    return any(a.overlaps(b) for a, b in pairwise(boxes))


def make_room(axis: Axis) -> None:
    """Where labels touch, names are turned on end and numbers are thinned."""
    if not _crowded(axis):
        return
    if isinstance(axis.get_major_locator(), FixedLocator) and axis is axis.axes.xaxis:
        axis.set_tick_params(labelrotation=90)
    low, high = sorted(axis.get_view_interval())
    ticks = [at for at in axis.get_majorticklocs() if low <= at <= high]
    anchor = int(np.argmin(np.abs(ticks)))
    for every in range(2, len(ticks) + 1):
        if _crowded(axis):
            axis.set_major_locator(FixedLocator(ticks[anchor % every :: every]))
