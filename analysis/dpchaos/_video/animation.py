"""Trajectories as films."""

from collections.abc import Callable, Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection

from .._engine import Destination, InputError
from .._figures.look import ARM_COLORS, MOST_NAMED, Look, nth_color
from .._figures.options import FigureOptions
from .._figures.page import Keys, Page, line_key, set_title
from .._figures.selection import parts, spread_evenly, squeezed, start_axes, thinned
from .._recipes.fit import running_time
from .._recipes.trajectory import ENDS, has_motion, joints_of, moving_arms
from .._results import Array, FilePath, numbers_of, progress_bar
from .._trust import warn_of_withheld, withheld
from .film_file import film_destination, write_film

_FRAME_RATE = 25
_LONGEST = 30  # Seconds of film.
_MOST_PENDULUMS = 1000
_Move = Callable[[int], None]  # Moves what is drawn to the sample of this index.


def _cloud_colors(count: int) -> Array:
    return np.asarray(mpl.colormaps["turbo"](np.linspace(0.05, 0.95, count)))


def _arm_keys(count: int, ending: str = "") -> Keys:
    return {f"arm {i + 1}{ending}": line_key(ARM_COLORS[i], lw=2.5) for i in range(count)}


def _keys(look: Look, case: xr.Dataset, count: int) -> Keys:
    """The legend. Of many pendulums it names three, which span the colours."""
    if count == 1:
        trail = line_key(ARM_COLORS[1], lw=0.8, alpha=0.6)
        return _arm_keys(len(moving_arms(case))) | {"path of the last 2 s": trail}
    shown = count if count <= MOST_NAMED else 3
    colors = _cloud_colors(count)[spread_evenly(count, shown)]
    axes = start_axes(case)
    return {
        look.position(start, axes): line_key(color)
        for start, color in zip(parts(case, axes, shown), colors, strict=True)
    }


def _stage(axes: Axes, joints: Array, trail: int, reach: float) -> _Move:
    """Sets up one panel. `joints` is indexed by pendulum, sample, joint and coordinate."""
    span = -reach, reach
    axes.set(xlim=span, ylim=span, aspect="equal", xlabel="x (m)", ylabel="y (m)")
    if len(joints) > 1:
        alpha = max(0.15, len(joints) ** -0.25)
        cloud = LineCollection([], colors=_cloud_colors(len(joints)), alpha=alpha, linewidths=1)
        axes.add_collection(cloud)
        return lambda sample: cloud.set_segments(list(joints[:, sample]))
    (path,) = axes.plot([], [], color=ARM_COLORS[1], lw=0.8, alpha=0.6)
    arms = [
        axes.plot([], [], "o-", color=color, lw=2.5, ms=9, markevery=[1])[0]
        for color in ARM_COLORS[::-1]
    ]

    def move(sample: int) -> None:
        path.set_data(*joints[0, max(0, sample - trail) : sample + 1, 2].T)
        arms[0].set_data(*joints[0, sample, 1:].T)
        arms[1].set_data(*joints[0, sample, :2].T)

    return move


def _play(
    page: Page, time: Array, moves: list[_Move], file: Destination, progress: bool, fastest: float
) -> None:
    """Writes the film, at no more than `fastest` times real speed unless it would be too long."""
    needed = (time[-1] - time[0]) / _LONGEST
    speed = np.ceil(needed) if needed > 1 else 1 / min(np.ceil(1 / fastest), np.floor(1 / needed))
    moments = np.arange(time[0], time[-1], speed / _FRAME_RATE)
    samples = np.interp(moments, time, np.arange(time.size)).round().astype(int)
    figure = page.figure
    page.finish("a film")
    caption = figure.get_suptitle()
    clock = figure.suptitle(f"{caption}\nt", parse_math=False)
    for _ in range(2):  # Square axes need a second round of the layout.
        figure.draw_without_rendering()
    figure.set_layout_engine("none")
    figure.set_dpi(100)
    canvas: Any = FigureCanvasAgg(figure)
    # The axes and the legend are drawn only once.
    drawn = (each for axes in figure.axes for each in (*axes.collections, *axes.lines, *axes.texts))
    moving = [clock, *drawn]
    for each in moving:
        each.set_visible(False)
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    for each in moving:
        each.set_visible(True)

    pace = f", at {speed:.0f} times" if speed > 1 else f", at 1/{1 / speed:.0f} of"
    pace = "" if speed == 1 else f"{pace} the speed"

    def frames() -> Iterator[Array]:
        for sample in samples:
            bar.update()
            clock.set_text(f"{caption}\nt = {time[sample]:.2f} s{pace}")
            for move in moves:
                move(sample)
            canvas.restore_region(background)
            for each in moving:
                figure.draw_artist(each)
            yield np.asarray(canvas.buffer_rgba())[..., :3]

    with progress_bar(samples.size, progress) as bar:
        write_film(file, frames(), _FRAME_RATE)


def _speed_that_shows_the_shake(joints: list[Array], time: Array) -> float:
    """The speed, of at most 1, that gives each period of the pivot six frames."""
    pivots = np.concatenate([each[:, :, 0].sum(axis=-1) for each in joints])
    periods = (np.diff(np.sign(np.nan_to_num(pivots)), axis=1) != 0).sum(axis=1).max() / 2
    return min(1, _FRAME_RATE * (time[-1] - time[0]) / (6 * periods)) if periods else 1


def _animate_fit(result: xr.Dataset, file: Destination, progress: bool) -> None:
    """The measured pendulum, with the predicted one on top of it."""
    time = running_time(result.sample_time.values, result.trial.values, result)
    lengths = np.array([numbers_of(result)[key] for key in ("l1", "l2")])

    def joints(name: str) -> Array:
        angles = np.stack([result[f"{name}_theta{arm}"].values for arm in "12"], -1)
        arms = lengths[:, None] * np.stack([np.sin(angles), -np.cos(angles)], -1)
        return np.pad(arms.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))

    page = Page(result, FigureOptions(result))
    with mpl.rc_context(page.settings):
        axes = page.new_figure(4.8, 5).subplots()
        move = _stage(axes, joints("measured")[None], 0, 1.08 * lengths.sum())
        (model,) = axes.plot([], [], "o-", color=nth_color(1), lw=1.5, ms=5)
        age = axes.text(0.03, 0.03, "", transform=axes.transAxes)
        predicted, lead = joints("predicted"), result.predicted_for.values

        def move_model(sample: int) -> None:
            model.set_data(*predicted[sample].T)
            age.set_text("" if np.isnan(lead[sample]) else f"predicted {lead[sample]:.1f} s ahead")

        page.whole().keys = _arm_keys(2, ", measured") | {"predicted": model}
        page.say("THE FIT IS POOR" if result.fit_verdict else "")
        _play(page, time[time < time[0] + _LONGEST], [move, move_model], file, progress, 1)


def animate(
    result: xr.Dataset, path: FilePath, *, force: bool = False, progress: bool = True
) -> None:
    """Writes a GIF or, if ffmpeg is there, an MP4 of the trajectories.

    Up to six cases swing side by side, and all other starts on top of each other. The film runs in
    real time, or slower if a shaken pivot needs it, but lasts at most 30 s. Of a fit, it shows the
    first 30 s of the measurement and the predictions. `force` also replaces a file that is not as
    dpchaos wrote it, and `progress` says whether long work shows a bar.
    """
    file = film_destination(path, _FRAME_RATE, [], force)
    if result.attrs.get("kind") == "fit":
        return _animate_fit(result, file, progress)
    result = squeezed(result)
    if not has_motion(result, ENDS):
        raise InputError(
            "a film needs the measure trajectory, with x1, y1, x2 and y2 at two or more times"
        )
    if result.time.min() < 0:
        raise InputError("a film only runs forward in time; remove the option time")
    if result.x1.isel(time=0).isnull().all():
        raise InputError("there is nothing to film: every integration failed")
    warn_of_withheld(result, ENDS[:1])
    if (
        gone := withheld(result, ENDS[0])
    ).dims:  # The film ends with the last pendulum that is right.
        result = result.isel(time=~gone.all([axis for axis in gone.dims if axis != "time"]).values)
    panel_axes = ["case"] if 1 < result.sizes.get("case", 1) <= 6 else []
    cases = parts(result, panel_axes, 6)
    cases = [thinned(each, start_axes(each), _MOST_PENDULUMS) for each in cases]
    joints = [joints_of(case).reshape(-1, result.sizes["time"], 3, 2) for case in cases]
    reach = max(
        np.nan_to_num(np.linalg.norm(np.diff(each[:, 0], axis=1), axis=2)).sum(1).max()
        + np.nan_to_num(abs(each[:, :, 0])).max()
        for each in joints
    )
    time = result.time.values

    page = Page(result, FigureOptions(result))
    with mpl.rc_context(page.settings):
        columns = 2 if len(cases) == 4 else min(len(cases), 3)
        rows = -(-len(cases) // columns)
        figure = page.new_figure(max(3.2 * columns, 4.8), 3.4 * rows + 0.2 if columns > 1 else 5)
        moves, trail = [], int(np.searchsorted(time - time[0], 2))
        for i, (case, each) in enumerate(zip(cases, joints, strict=True)):
            axes = figure.add_subplot(rows, columns, i + 1)
            set_title(axes, page.look.position(case, panel_axes))
            moves.append(_stage(axes, each, trail, 1.08 * (reach or 1)))
        page.whole().keys = _keys(page.look, cases[0], len(joints[0]))
        page.say_shown(len(joints) * len(joints[0]), result.failed.size, "pendulums")
        _play(page, time, moves, file, progress, _speed_that_shows_the_shake(joints, time))
