"""Trajectories, periodic orbits and fits as films."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

import matplotlib as mpl
import numpy as np
import xarray as xr

from .._engine import Destination, InputError
from .._figures.chart import full_name
from .._figures.look import grown, nth_color
from .._figures.options import FigureOptions, Source, opened
from .._figures.page import Page, set_title
from .._figures.selection import parts, spread_evenly, squeezed, start_axes, thinned
from .._options import Working, takes
from .._recipes.fit import running_time
from .._recipes.periodic import ORBIT, whole_orbit
from .._recipes.trajectory import ENDS, has_motion, joints_of
from .._results import Array, FilePath, numbers_of, progress_bar
from .._trust import warn_of_withheld, withheld
from . import motion, stage
from .film_file import Film, film_destination, somewhere, write_film

_RATE = 50  # The most that browsers show of a GIF.
_MOST_PENDULUMS = 1000
SHARED_WITH_PLOT = ("lines", "font_size", "angles", "title", "style")


@dataclass(frozen=True)
class AnimationOptions(Working):
    result: Annotated[Source, "A result, or its file"]
    path: Annotated[FilePath | None, "A .gif or an .mp4. A notebook needs none"] = None
    _: KW_ONLY
    size: Annotated[str | Sequence[int] | None, "In pixels, as in '1920x1080'"] = None
    lines: Annotated[str | None, "'case' puts the cases on top of each other"] = None
    font_size: Annotated[float | None, "As for plot; text also grows with the size"] = None
    angles: Annotated[str | None, "As for plot"] = None
    title: Annotated[str | None, "As for plot"] = None
    style: Annotated[FilePath | None, "As for plot"] = None


def _pixels(size: str | Sequence[int]) -> tuple[int, int]:
    text = size if isinstance(size, str) else "x".join(map(str, np.ravel(size)))
    found = re.fullmatch(r" *(\d+) *[xX×,] *(\d+) *", text)
    sides = (int(found[1]), int(found[2])) if found else (0, 0)
    if min(sides) < 200 or max(sides) > min(4096, 4 * min(sides)):
        raise InputError(
            "the size must be as in 1920x1080, with sides of 200 to 4,096 pixels, "
            f"of which neither is over four times the other, got {size!r}"
        )
    return sides


class _Shooting:
    """One film while it is made."""

    def __init__(self, result: xr.Dataset, options: AnimationOptions, file: Destination) -> None:
        self.options, self.file, self.dpi = options, file, 100.0
        look = {name: getattr(options, name) for name in SHARED_WITH_PLOT}
        if options.size is not None:
            width, height = _pixels(options.size)
            self.dpi = min(width, height) / 4.2  # Text is then as large as on a slide.
            look |= {"width": (width + 0.01) / self.dpi, "height": (height + 0.01) / self.dpi}
        self.page = Page(result, FigureOptions(result, **look))

    def play(self, moves: list[stage.Move], timing: motion.Timing, shown: Array) -> str:
        """`shown` has the time on the clock in each frame."""
        speed, count = timing.speed, shown.size
        pace = f", at {speed:.0f} times" if speed > 1 else f", at 1/{1 / speed:.0f} of"
        pace = "" if speed == 1 else f"{pace} the speed"
        clock = [pace[2:] if timing.is_loop else f"t = {t:.2f} s{pace}" for t in shown.round(2) + 0]
        shoot = stage.camera(self.page, moves, clock, self.dpi)

        def frames() -> Iterator[Array]:
            for frame in range(count):
                bar.update()
                yield shoot(frame)

        def colors() -> tuple[Array, Array]:
            shots = [shoot(each).reshape(-1, 3).copy() for each in spread_evenly(count, 8)]
            paper, pixels = shots[0][:1], np.concatenate(shots)
            # Pillow would take a colour that is close to the paper's for the paper too.
            marked = pixels[(abs(pixels - paper.astype("i2")) > 8).any(axis=1)]
            return paper, marked[spread_evenly(len(marked), 1 << 16)]

        with progress_bar(count, self.options.progress) as bar:
            write_film(self.file, frames(), _RATE, colors)
        height, width, _ = shoot(0).shape
        return f"{width} x {height}, {count:,} frames in {count / _RATE:.4g} s{pace}.\n"


def _film_fit(shooting: _Shooting) -> str:
    """The measured pendulum, with the predicted one on top of it."""
    page, result = shooting.page, shooting.page.result
    time = running_time(result.sample_time.values, result.trial.values, result)
    timing = motion.timing_of(time[time < time[0] + 30], _RATE)
    samples = motion.nearest(time, timing.moments)
    lengths = np.array([numbers_of(result)[key] for key in ("l1", "l2")])

    def joints(name: str) -> Array:
        angles = np.stack([result[f"{name}_theta{arm}"].values[samples] for arm in "12"], -1)
        arms = lengths[:, None] * np.stack([np.sin(angles), -np.cos(angles)], -1)
        return np.pad(arms.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))

    axes = page.new_figure(4.8, 5).subplots()
    trails = [np.arange(0)] * samples.size
    move = stage.put_on(page.look, axes, joints("measured")[None], trails, 1.08 * lengths.sum())
    (model,) = axes.plot([], [], "o-", color=nth_color(3), lw=grown(1.5), ms=grown(5))
    age = axes.text(0.03, 0.03, "", transform=axes.transAxes)
    predicted, lead = joints("predicted"), result.predicted_for.values[samples]

    def move_model(frame: int) -> None:
        model.set(data=predicted[frame].T, visible=not np.isnan(lead[frame]))
        age.set_text("" if np.isnan(lead[frame]) else f"predicted {lead[frame]:.1f} s ahead")

    page.whole().keys = stage.arm_keys(page.look, 2, ", measured") | {"predicted": model}
    page.say("THE FIT IS POOR" if result.fit_verdict else "")
    return shooting.play([move, move_model], timing, time[samples])


def _known_motion(result: xr.Dataset) -> xr.Dataset:
    """The trajectories, until the last pendulum that is right."""
    if not has_motion(result, ENDS):
        raise InputError(
            "a film needs the measure trajectory, with x1, y1, x2 and y2 at two or more times, "
            "or one periodic orbit, as --slice orbit=N chooses it from a family"
        )
    if result.time.min() < 0:
        raise InputError("a film only runs forward in time; remove the option time")
    if result.x1.isel(time=0).isnull().all():
        raise InputError("there is nothing to film: every integration failed")
    warn_of_withheld(result, ENDS[:1])
    gone = withheld(result, ENDS[0])
    return result.isel(time=~gone.all(set(gone.dims) - {"time"}).values) if gone.dims else result


def _film_motion(shooting: _Shooting) -> str:
    page, look, result = shooting.page, shooting.page.look, shooting.page.result
    is_loop = not has_motion(result, ENDS) and ORBIT.fits(result)
    result = whole_orbit(page) if is_loop else _known_motion(result)
    overlaid = look.options.lines and full_name(result, look.options.lines, True)
    has_panels = 1 < result.sizes.get("case", 1) <= 6 and overlaid != "case"
    panel_axes = ["case"] if has_panels else []
    cases = [
        thinned(each, start_axes(each), _MOST_PENDULUMS) for each in parts(result, panel_axes, 6)
    ]
    joints = [joints_of(case).reshape(-1, result.sizes["time"], 3, 2) for case in cases]
    reach = max(
        np.nan_to_num(np.linalg.norm(np.diff(each[:, 0], axis=1), axis=2)).sum(1).max()
        + np.nan_to_num(abs(each[:, :, 0])).max()
        for each in joints
    )
    time = result.time.values
    timing = motion.timing_of(time, _RATE, motion.speed_that_shows_the_shake(joints, time), is_loop)
    count, trail = timing.moments.size, round(stage.TRAIL * _RATE / timing.speed)
    trails = [
        np.arange(i - trail if is_loop else max(i - trail, 0), i + 1) % count for i in range(count)
    ]

    columns = 2 if len(cases) == 4 else min(len(cases), 3)
    columns = page.columns_for(len(cases), 1) if page.aspect() else columns
    rows = -(-len(cases) // columns)
    figure = page.new_figure(max(3.2 * columns, 4.8), 3.4 * rows + 0.2 if columns > 1 else 5)
    moves = []
    for i, (case, each) in enumerate(zip(cases, joints, strict=True)):
        axes = figure.add_subplot(rows, columns, i + 1)
        set_title(axes, look.position(case, panel_axes))
        frames = motion.at_moments(each, time, timing.moments)
        moves.append(stage.put_on(look, axes, frames, trails, 1.08 * (reach or 1)))
    page.whole().keys = stage.keys_of(look, cases[0], len(joints[0]))
    page.say_shown(len(joints) * len(joints[0]), result.failed.size, "pendulums")
    is_smooth = all(map(motion.is_resolved, joints))
    shown = timing.moments if is_smooth else time[motion.nearest(time, timing.moments)]
    return shooting.play(moves, timing, shown)


@takes(AnimationOptions)
def animate(options: AnimationOptions) -> Film:
    """Films trajectories, one periodic orbit or a fit. A notebook shows what it returns.

    Up to six cases swing side by side, and all other starts on top of each other. The film runs in
    real time, or slower if a shaken pivot needs it, but lasts at most 30 s. A periodic orbit makes
    a loop. Of a fit, it shows the first 30 s of the measurement and the predictions.
    """
    result = opened(options.result)
    is_fit = result.attrs.get("kind") == "fit"
    with somewhere(options.path) as path:
        inputs = [options.style] if options.style else []
        file = film_destination(path, _RATE, inputs, options.force)
        shooting = _Shooting(result if is_fit else squeezed(result), options, file)
        with mpl.rc_context(shooting.page.settings):
            summary = (_film_fit if is_fit else _film_motion)(shooting)
        return Film.of(summary, path, keep=options.path is None)
