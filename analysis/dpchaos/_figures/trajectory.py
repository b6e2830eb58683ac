"""One orbit: its angles, velocities, paths and energy."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._results import STATE, numbers_of
from .selection import start_axes
from .style import (
    ARM_COLORS,
    log_scale,
    new_figure,
    shade_untrusted,
)

ENDS = ("x1", "y1", "x2", "y2")
NEEDS = "the trajectory of one start, with its usual variables"


def has_motion(result: xr.Dataset, names: tuple[str, ...] = (*STATE, *ENDS)) -> bool:
    """Whether it has these variables of a trajectory, at more than one time."""
    is_run = "kind" not in result.attrs
    return is_run and set(names) <= set(result) and result.sizes.get("time", 0) > 1


def fits(result: xr.Dataset) -> bool:
    others = {"linear_error", "separation", "lyapunov_history", "megno_history", "section_count"}
    return (
        has_motion(result)
        and "energy" in result
        and not start_axes(result)
        and not others & set(result)
    )


def draw_arms(axes: Axes, result: xr.Dataset, name: str) -> None:
    for arm, color in enumerate(ARM_COLORS, 1):
        axes.plot(result.time, result[f"{name}{arm}"], color=color, label=f"arm {arm}")
    axes.margins(x=0)
    shade_untrusted(axes, result, f"{name}1")


def draw_paths(axes: Axes, result: xr.Dataset, width: float) -> None:
    for arm in (2, 1):
        axes.plot(result[f"x{arm}"], result[f"y{arm}"], color=ARM_COLORS[arm - 1], lw=width)
    first = result.isel(time=0)
    axes.plot(
        [0, first.x1, first.x2], [0, first.y1, first.y2], "o-", color="0.2", ms=3.5, label="start"
    )
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", adjustable="datalim")


def _draw_energy(axes: Axes, result: xr.Dataset) -> None:
    numbers = numbers_of(result)
    energy = result.energy.values
    if numbers["damping1"] or numbers["damping2"] or not energy[0]:
        axes.plot(result.time, energy, color="0.25")
        axes.set(ylabel="energy (J)")
        axes.set_title(
            f"relative energy error at the end: {result.energy_error.item():.2g}", size=9
        )
        return
    error = np.abs(energy / energy[0] - 1)
    axes.plot(result.time, error, color="0.25", lw=0.8)
    log_scale(axes, error)
    axes.set(ylabel="relative\nenergy error")


def draw(result: xr.Dataset) -> Figure:
    figure = new_figure(result, 10, 5.6)
    axes = figure.subplot_mosaic("AP;VP;EP", width_ratios=[1.15, 1], height_ratios=[3, 3, 2])
    draw_arms(axes["A"], result, "theta")
    draw_arms(axes["V"], result, "omega")
    _draw_energy(axes["E"], result)
    draw_paths(axes["P"], result, 0.9)
    for name, words in {"A": "angle (rad)", "V": "angular velocity (rad/s)"}.items():
        axes[name].sharex(axes["E"])
        axes[name].set(ylabel=words)
        axes[name].tick_params(labelbottom=False)
    axes["E"].set(xlabel="time (s)", xlim=result.time.values[[0, -1]])
    if np.isfinite(flip := float(result.get("flip_time", np.nan))):
        axes["A"].axvline(flip, color="0.4", ls=":", label=f"first flip, {flip:.4g} s")
    if result.failed > 0:
        axes["P"].set_title("the integration failed")
    figure.legend(
        handles=[*axes["A"].get_lines(), *axes["A"].patches, axes["P"].get_lines()[-1]],
        loc="outside lower center",
        ncols=5,
    )
    return figure
