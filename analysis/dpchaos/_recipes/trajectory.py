"""One orbit: its angles, velocities, paths and energy."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._engine import InputError
from .._figures.curves import shade_untrusted, shared_name
from .._figures.look import Look, grown, ink, line_width
from .._figures.options import FigureOptions
from .._figures.page import Keys, Page
from .._figures.scales import Panel, Scale, range_of
from .._figures.selection import is_run, start_axes
from .._results import STATE, Array, config_of, has_friction, numbers_of
from .recipe import Recipe, unless_placed

ENDS = ("x1", "y1", "x2", "y2")


def has_motion(result: xr.Dataset, names: tuple[str, ...] = (*STATE, *ENDS)) -> bool:
    """Whether it has these variables of a trajectory, at more than one time."""
    return is_run(result) and set(names) <= set(result) and result.sizes.get("time", 0) > 1


def joints_of(result: xr.Dataset) -> Array:
    """The pivot and the arms' ends. The last two indices are the joint and the coordinate."""
    names = ENDS[:2] * 2 if config_of(result).is_single() else ENDS
    ends = [result[name].values for name in names]
    if not config_of(result).is_shaken():
        pivot = [np.zeros_like(ends[0])] * 2
    elif "pivot_x" in result and "pivot_y" in result:
        pivot = [result.pivot_x.values, result.pivot_y.values]
    else:
        raise InputError("to draw a shaken pendulum, add pivot_x and pivot_y to its variables")
    return np.stack(pivot + ends, axis=-1).reshape(*ends[0].shape, 3, 2)


def moving_arms(result: xr.Dataset) -> str:
    return "1" if config_of(result).is_single() else "12"


def _fits(result: xr.Dataset) -> bool:
    return has_motion(result) and "energy" in result and not start_axes(result)


def _is_default(result: xr.Dataset, options: FigureOptions) -> bool:
    """Not if it would hide what other measures found."""
    others = {"linear_error", "separation", "lyapunov_history", "megno_history", "section_count"}
    return unless_placed(result, options) and not others & set(result)


def time_panel(look: Look, axes: Axes, result: xr.Dataset, y: Scale) -> Panel:
    x = Scale(look, result.time, side="x")
    axes.set(xlim=x(result.time.values[[0, -1]]))
    return Panel(axes, result, x, y).set_up()


def draw_arms(look: Look, axes: Axes, result: xr.Dataset, name: str) -> tuple[Panel, Keys]:
    """Draws a variable such as "theta" over time, for each arm that moves."""
    arms = [result[f"{name}{arm}"] for arm in moving_arms(result)]
    panel = time_panel(look, axes, result, Scale(look, arms[0], arms, name=shared_name(arms)))
    keys: Keys = {
        f"arm {arm}": panel.plot(result.time, data, color=color, lw=line_width(0.85))
        for arm, data, color in zip("12", arms, look.arm_colors(), strict=False)
    }
    return panel, keys | shade_untrusted(panel, f"{name}1")


def draw_paths(look: Look, axes: Axes, result: xr.Dataset, width: float) -> Keys:
    """Draws the path of each arm's end, and the pendulum at its start."""
    first = result.isel(time=0)
    if limits := range_of(look, "x", result.time):
        result = result.sel(time=slice(*limits))
    for arm in moving_arms(result)[::-1]:
        color = look.arm_colors()[int(arm) - 1]
        axes.plot(result[f"x{arm}"], result[f"y{arm}"], color=color, lw=line_width(width))
    (start,) = axes.plot(*joints_of(first).T, "o-", color=ink(0.8), ms=grown(3.5))
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", adjustable="datalim")
    return {"start": start}


def _draw_energy(page: Page, axes: Axes) -> None:
    result = page.result
    shown = result.energy.assign_attrs(long_name="energy")
    is_conserved = not (has_friction(numbers_of(result)) or config_of(result).is_driven())
    if not is_conserved or not shown[0]:
        page.say(f"relative energy error at the end: {result.energy_error.item():.2g}")
    else:
        shown = abs(shown / shown[0] - 1)
        shown.attrs = {"long_name": "relative energy error", "scale": "log"}
    panel = time_panel(page.look, axes, result, Scale(page.look, shown))
    panel.plot(result.time, shown, color=ink(0.75), lw=line_width(0.7))


def _draw(page: Page) -> str:
    result, look = page.result, page.look
    if page.is_narrow():
        axes = page.new_figure(3.4, 6).subplot_mosaic("A;V;E;P", height_ratios=[3, 3, 2, 6])
    else:
        axes = page.new_figure(10, 5.3).subplot_mosaic(
            "AP;VP;EP", width_ratios=[1.15, 1], height_ratios=[3, 3, 2]
        )
    angles, keys = draw_arms(look, axes["A"], result, "theta")
    draw_arms(look, axes["V"], result, "omega")
    _draw_energy(page, axes["E"])
    axes["E"].set_xlim(axes["A"].get_xlim())
    for name in "AV":
        axes[name].set(xlabel="")
        axes[name].tick_params(labelbottom=False)
    if np.isfinite(flip := float(result.get("flip_time", np.nan))):
        line = axes["A"].axvline(float(angles.x(flip)), color=ink(0.6), ls=":")
        keys[f"first flip, {flip:.4g} s"] = line
    page.whole().keys = keys | draw_paths(look, axes["P"], result, 0.8)
    return "the figure of a trajectory"


_NEEDS = "the trajectory of one start, with its usual variables"
TRAJECTORY = Recipe("trajectory", _NEEDS, _draw, _fits, _is_default)
