"""Pendulums in the panels of a figure, and the figure's frames."""

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection

from .._figures.look import MOST_NAMED, Look, grown, ink
from .._figures.page import Keys, Page, Style, line_key
from .._figures.selection import parts, spread_evenly, start_axes
from .._recipes.trajectory import moving_arms
from .._results import Array

Move = Callable[[int], None]  # Moves what is drawn to the frame of this index.
TRAIL = 2  # Seconds.


def _cloud_colors(count: int) -> Array:
    return np.asarray(mpl.colormaps["turbo"](np.linspace(0.1, 0.9, count)))


def arm_keys(look: Look, count: int, ending: str = "") -> Keys:
    colors = look.arm_colors()
    return {f"arm {i + 1}{ending}": line_key(colors[i], lw=grown(2.5)) for i in range(count)}


def keys_of(look: Look, case: xr.Dataset, count: int) -> Keys:
    """The legend. Of many pendulums it names three, which span the colours."""
    if count == 1:
        trail = line_key(look.arm_colors()[1], alpha=0.6)
        return arm_keys(look, len(moving_arms(case))) | {f"path of the last {TRAIL} s": trail}
    axes = start_axes(case)
    if count <= MOST_NAMED:
        keys = [line_key(each, marker="o", lw=grown(2)) for each in look.line_colors(count)]
    else:
        keys = [line_key(each) for each in _cloud_colors(count)[spread_evenly(count, 3)]]
    starts = parts(case, axes, len(keys))
    return {look.position(start, axes): key for start, key in zip(starts, keys, strict=True)}


def put_on(look: Look, axes: Axes, joints: Array, trails: list[Array], reach: float) -> Move:
    """`joints` is indexed by pendulum, frame, joint and coordinate.

    `trails` has, for each frame, the frames whose ends of the lower arm make its path.
    """
    span, count = (-reach, reach), len(joints)
    axes.set(xlim=span, ylim=span, aspect="equal", xlabel="x (m)", ylabel="y (m)")
    if count > MOST_NAMED:
        style: Style = {"alpha": max(0.15, count**-0.25), "linewidths": grown(1)}
        cloud = LineCollection([], colors=_cloud_colors(count), **style)
        axes.add_collection(cloud)
        return lambda frame: cloud.set_segments(list(joints[:, frame]))
    colors = [look.arm_colors()] if count == 1 else [[each] * 2 for each in look.line_colors(count)]
    paths = [axes.plot([], [], color=lower, lw=grown(0.8), alpha=0.6)[0] for _, lower in colors]
    arms = []
    # Each twin is thinner than the one beneath it, so that all show while they are together.
    for pair, size in zip(colors, np.linspace(1.4, 0.7, count) if count > 1 else [1], strict=True):
        style = {"lw": grown(2.5 * size), "ms": grown(9 * size), "markevery": [1], "mec": ink(0)}
        arms.append([axes.plot([], [], "o-", color=each, **style)[0] for each in pair[::-1]])

    def move(frame: int) -> None:
        for own, path, (lower, upper) in zip(joints, paths, arms, strict=True):
            path.set_data(*own[trails[frame], 2].T)
            lower.set_data(*own[frame, 1:].T)
            upper.set_data(*own[frame, :2].T)

    return move


def camera(page: Page, moves: list[Move], clock: list[str], dpi: float) -> Callable[[int], Array]:
    """Finishes the figure, and returns what draws a frame. `clock` has a line for each."""
    figure = page.figure
    figure.set_dpi(dpi)
    page.finish("a film")
    caption = figure.get_suptitle()
    heading = figure.suptitle(f"{caption}\n{clock[0]}".lstrip(), parse_math=False)
    for _ in range(2):  # Square axes need a second round of the layout.
        figure.draw_without_rendering()
    figure.set_layout_engine("none")
    canvas: Any = FigureCanvasAgg(figure)
    # Text is slow to draw, so all but the clock is drawn only once.
    now = figure.text(*heading.get_position(), "")
    now.update_from(heading)
    now.set(y=heading.get_window_extent().y0 / figure.bbox.height, va="bottom")
    heading.set_text(caption)
    drawn = (each for axes in figure.axes for each in (*axes.collections, *axes.lines, *axes.texts))
    moving = [now, *drawn]
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)

    def shoot(frame: int) -> Array:
        now.set_text(clock[frame])
        for move in moves:
            move(frame)
        canvas.restore_region(background)
        for each in moving:
            figure.draw_artist(each)
        return np.asarray(canvas.buffer_rgba())[..., :3]

    return shoot
