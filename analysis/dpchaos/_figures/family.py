"""Families of periodic orbits: their periods beside the linear theory, and their stability."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._engine import InputError
from .._results import STATE, Array, config_of
from . import curves
from .chart import Chart, completed
from .look import MOST_NAMED, ink, line_width
from .overview import main_variables
from .page import Keys, Page, Place
from .reruns import of_same_pendulum
from .scales import Panel, Scale, meanings_of
from .selection import parts, squeezed, start_axes

NEEDS = f"the measure family, for at most {MOST_NAMED} starts"
WORDS = "the figure of a family"
TAKES = ("x", "beside")
_MARKERS = {"fold": "s", "pitchfork": "o", "period doubling": "D"}


def fits(result: xr.Dataset) -> bool:
    is_whole = "family_period" in result and {"orbit", "bifurcation"} <= set(result.dims)
    return is_whole and "kind" not in result.attrs and result.failed.size <= MOST_NAMED


def is_best(result: xr.Dataset) -> bool:
    return True


def _origin(start: xr.Dataset) -> str:
    return str(config_of(start).measures()["family"]["from"])


def _with_amplitude(start: xr.Dataset) -> xr.Dataset:
    """A mode swings about hanging rest, which a counterweight puts at an angle of pi."""
    rest = (
        0 if _origin(start) == "start" else np.pi * np.round(start.family_theta1.values[0] / np.pi)
    )
    about = {"units": "rad", "long_name": "amplitude of arm 1"}
    return start.assign(
        {
            f"{prefix}_amplitude": abs(start[f"{prefix}_theta1"] - rest).assign_attrs(about)
            for prefix in ("family", "bifurcation")
        }
    )


def _named_starts(page: Page, results: list[xr.Dataset]) -> dict[str, xr.Dataset]:
    named: dict[str, xr.Dataset] = {}
    for result in results:
        for start in parts(result, start_axes(result), MOST_NAMED):
            mode = "" if _origin(start) == "start" else f"{_origin(start)} mode"
            words = ", ".join(filter(None, (mode, page.look.position(start, start_axes(result)))))
            if start.family_period.isnull().all():
                page.say(f"no orbit was found for {words or 'the start'}")
                continue
            words = words or f"family from {start.family_energy[0].item():.4g} J"
            words += f" ({len(named) + 1})" * (words in named)
            named[words] = _with_amplitude(start)
            end = meanings_of(start.family_end)[int(start.family_end)]
            if start.family_end > 0:
                page.say(f"the {words} ends at {start.family_end_energy.item():.4g} J: {end}")
    if not named:
        raise InputError("there is no family to draw, because no orbit was found to start from")
    return named


def _along(start: xr.Dataset, quantity: str) -> Array:
    """For its orbits, with the bifurcations in their places among them."""
    marks = start.dropna("bifurcation", subset=["bifurcation_energy"])
    values = (
        np.where(
            np.array(meanings_of(marks.bifurcation_kind))[marks.bifurcation_kind.astype(int)]
            == "period doubling",
            -1,
            1,
        )
        if quantity == "stability"
        else marks[f"bifurcation_{quantity}"].values
    )
    places = np.searchsorted(start.orbit.values, marks.bifurcation_orbit.values, "right")
    return np.insert(start[f"family_{quantity}"].values, places, values)


def _stretches(start: xr.Dataset) -> Iterator[tuple[slice, bool]]:
    """The parts of `_along` between bifurcations, and whether each is stable."""
    stability = _along(start, "stability")
    places = np.searchsorted(
        start.orbit.values, start.bifurcation_orbit.dropna("bifurcation"), "right"
    )
    borders = [0, *(places + np.arange(places.size)), stability.size - 1]
    # Each bifurcation changes the stability, so the clearest orbit tells that of all stretches.
    clearest = np.nanargmax(np.abs(np.abs(stability) - 1))
    its_stretch = np.searchsorted(borders[1:-1], clearest)
    for i, (first, last) in enumerate(pairwise(borders)):
        yield (
            slice(first, last + 1),
            (abs(stability[clearest]) < 1 + 1e-8) == ((i - its_stretch) % 2 == 0),
        )


def _draw_family(panels: dict[str, Panel], start: xr.Dataset, quantity: str, color: str) -> Keys:
    keys: Keys = {}
    x = _along(start, quantity)
    kinds = meanings_of(start.bifurcation_kind)
    for name, panel in panels.items():
        y = _along(start, name)
        for i, (part, is_stable) in enumerate(_stretches(start)):
            dashes = "-" if is_stable else "--"
            if name == "period" or y[part].size > 2 or y[part][0] != y[part][-1]:
                panel.plot(x[part], y[part], dashes, color=color)
            keys["stable" if is_stable else "unstable"] = Line2D([], [], ls=dashes, color=ink(0.7))
            if i == 0:
                continue
            kind = kinds[int(start.bifurcation_kind[i - 1])]
            style: dict[str, Any] = {
                "marker": _MARKERS[kind],
                "ms": 4,
                "ls": "",
                "mfc": ink(0),
                "zorder": 3,
            }
            panel.plot(x[part.start], y[part.start], color=color, **style)
            keys[kind] = Line2D([], [], color=ink(0.7), **style)
    return keys


def _draw_linear_theory(panel: Panel, start: xr.Dataset, color: str) -> Keys:
    """The period of the normal mode, if the family begins or ends as one."""
    modes = of_same_pendulum(start, {"duration": 1e-9, "measure": "linear"})
    lowest = start.family_period[start.family_energy.argmin("orbit")].item()
    for frequency in modes.mode_frequency.values:
        if abs(frequency * lowest / (2 * np.pi) - 1) < 0.01 and start.family_amplitude.min() < 0.3:
            style: dict[str, Any] = {"ls": ":", "lw": line_width(0.8)}
            panel.axes.axhline(float(panel.y(2 * np.pi / frequency)), color=color, **style)
            return {"linear theory": Line2D([], [], color=ink(0.7), **style)}
    return {}


def _set_up_stability(page: Page, axes: Axes, values: Array) -> None:
    """Linear in the stable band, and logarithmic outside it."""
    axes.axhspan(-1, 1, color=ink(0.08), lw=0, zorder=0)
    axes.set_yscale("symlog", linthresh=1, linscale=0.7)
    low, high = max(min(np.nanmin(values), -1), -1e3), min(max(np.nanmax(values), 1), 1e3)
    ticks = [each for each in (-100, -10, -1, 1, 10, 100) if 1.5 * low <= each <= 1.5 * high]
    axes.set_yticks(ticks, [f"{each}".replace("-", "−") for each in ticks])
    axes.set_yticks([], minor=True)
    axes.set_ylim(1.5 * low, 1.5 * high)
    page.say("stabilities beyond 1,500 are cut off" * bool(np.nanmax(abs(values)) > 1500))


def _over_energy(result: xr.Dataset, like: xr.Dataset) -> xr.Dataset:
    """A sweep of energy shells, with its axis in J."""
    axis = next((each for each in start_axes(result) if each.startswith("shell_")), None)
    if axis is None or set(start_axes(result)) - {axis, "member"}:
        raise InputError(
            f"beside a family go up to {MOST_NAMED} others, or a sweep of energy shells alone"
        )
    if config_of(result).pendulum_text() != config_of(like).pendulum_text():
        raise InputError("the energy shells must be those of the family's own pendulum")
    energies = result.initial_energy.max([each for each in result.failed.dims if each != axis])
    about = {"units": "J", "long_name": "energy"}
    return result.assign_coords({axis: (axis, energies.values, about)}).rename(
        {axis: "shell_energy"}
    )


def draw(page: Page) -> None:
    look = page.look
    others = [squeezed(each) for each in look.take("beside", ())]
    starts = _named_starts(page, [page.result, *filter(fits, others)])
    shells = [_over_energy(each, page.result) for each in others if not fits(each)]
    asked = look.take("x", "energy")
    quantity = asked.removeprefix("family_")
    if shells and quantity != "energy":
        raise InputError("beside energy shells, x must be energy")
    if quantity not in ("energy", "amplitude", *STATE):
        raise InputError("a family's x is energy, amplitude or a part of its state; or also give y")
    if quantity == "amplitude" and any(
        each.family_omega1.fillna(0).any() for each in starts.values()
    ):
        raise InputError("orbits that never come to rest have no amplitude; leave out x")
    if len({config_of(each).pendulum_text() for each in starts.values()}) > 1:
        page.say("the families are of different pendulums")

    width = 3.4 if page.is_narrow() else 6.5
    heights = [3, 2] + [2] * len(shells)
    figure = page.new_figure(width, sum(heights) * (0.62 if page.is_narrow() else 0.85))
    all_axes = figure.subplots(len(heights), height_ratios=heights)

    def values(name: str) -> Array:
        return np.concatenate([each[f"family_{name}"].values for each in starts.values()])

    def scale(name: str, **options: Any) -> Scale:
        return Scale(look, next(iter(starts.values()))[f"family_{name}"], values(name), **options)

    x = scale(quantity, option="x_range")
    panels = {
        "period": Panel(all_axes[0], page.result, x, scale("period", option="y_range")).set_up(),
        "stability": Panel(
            all_axes[1], page.result, x, Scale(look, page.result.family_stability, [-1, 1])
        ).set_up(),
    }
    keys: Keys = {}
    marks: Keys = {}
    for (words, start), color in zip(starts.items(), look.line_colors(len(starts)), strict=True):
        keys[words] = Line2D([], [], color=color)
        marks |= _draw_family(panels, start, quantity, color)
        marks |= _draw_linear_theory(panels["period"], start, color)
    in_view = (
        slice(None)
        if x.limits is None
        else (x.limits[0] <= values(quantity)) & (values(quantity) <= x.limits[1])
    )
    if np.isfinite(values("period")[in_view]).sum() < 2:
        raise InputError(
            "fewer than two stored orbits are in the x-range; widen it, or use more points"
        )
    if x.limits and not look.has("y_range"):
        periods = panels["period"].y(values("period")[in_view])
        all_axes[0].set_ylim(np.nanmin(periods) * 0.97, np.nanmax(periods) * 1.03)
    _set_up_stability(page, all_axes[1], values("stability")[in_view])
    look.colors_taken = len(starts)
    for axes, result in zip(all_axes[2:], shells, strict=True):
        place = Place(None, [axes])
        chart = completed(Chart(result, "shell_energy", (main_variables(result)[0],)))
        curves.draw(page, place, chart, [result])
        axes.set_xscale("linear")
        axes.set_xlim(all_axes[0].get_xlim())
        marks |= place.keys
    whole = page.whole()
    whole.keys = keys | marks
    whole.share("x")
    figure.align_ylabels()
