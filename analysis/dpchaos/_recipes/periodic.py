"""One periodic orbit: its path, its phase portrait and its place on a section of its energy."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._engine import InputError
from .._figures.additions.periodic import mark_orbit
from .._figures.additions.poincare import Poincare
from .._figures.look import grown, ink, line_width
from .._figures.page import Keys, Page
from .._figures.reruns import of_same_pendulum, one_round
from .._figures.scales import Panel, Scale
from .._figures.selection import start_axes
from .._numerics.angles import wrapped
from .._results import STATE, Array
from .recipe import Recipe
from .trajectory import draw_paths


class _Orbit(NamedTuple):
    state: list[float]
    period: float
    stability: float


def _orbit_of(result: xr.Dataset) -> _Orbit | None:
    for prefix, period, stability in (
        ("family_", "family_period", "family_stability"),
        ("bifurcation_", "bifurcation_period", ""),
        ("periodic_", "period", "stability"),
    ):
        if period in result and not result[period].dims:
            state = [result[prefix + name].item() for name in STATE]
            return _Orbit(state, result[period].item(), float(result.get(stability, np.nan)))
    return None


def _fits(result: xr.Dataset) -> bool:
    return not start_axes(result) and _orbit_of(result) is not None


def _in_one_turn(angle: Array, rate: Array) -> tuple[Array, Array]:
    """An arm that turns is drawn from -pi to pi, with a gap in the line where it leaves."""
    if abs(angle[-1] - angle[0]) < np.pi:
        return angle, rate
    angle = wrapped(angle)
    jumps = np.flatnonzero(np.abs(np.diff(angle)) > np.pi) + 1
    return np.insert(angle, jumps, np.nan), np.insert(rate, jumps, np.nan)


def _draw_portrait(page: Page, axes: Axes, motion: xr.Dataset) -> Keys:
    curves = [_in_one_turn(*(motion[name].values for name in STATE[arm::2])) for arm in range(2)]
    angles, rates = map(np.concatenate, zip(*curves, strict=True))
    x = Scale(page.look, motion.theta1, angles, name="angle")
    y = Scale(page.look, motion.omega1, rates, name="angular velocity")
    panel = Panel(axes, motion, x, y).set_up()
    return {
        f"arm {arm}": panel.plot(*curve, color=color, lw=line_width(0.9))
        for arm, curve, color in zip("12", curves, page.look.arm_colors(), strict=True)
    }


def _draw_section(page: Page, axes: Axes, motion: xr.Dataset, orbit: _Orbit) -> Keys:
    """The section is where an arm hangs down or, if it never does, where it moves fastest."""
    arm = 1 if np.ptp(motion.theta1.values) > 0.01 * np.ptp(motion.theta2.values) else 2
    angle, rate = motion[f"theta{arm}"].values, motion[f"omega{arm}"].values
    hangs = np.ptp(np.floor(angle / (2 * np.pi))) > 0
    at = 0.0 if hangs else float(angle[np.abs(rate).argmax()])
    forward = rate.max() > -0.5 * rate.min()
    options = {"arm": arm, "at": at, "direction": "forward" if forward else "backward"}
    crossings = one_round(page.result, orbit.state, orbit.period, {"poincare": options})
    count = max(crossings.section_count.item(), 1)
    measures, energy = {"poincare": options | {"points": 400}}, motion.energy.values[0]
    others = of_same_pendulum(
        page.result, measures, 600 * orbit.period / count, tolerance=1e-9, members=48, energy=energy
    )
    sides = others[f"section_theta{3 - arm}"], others[f"section_p{3 - arm}"]
    x, y = (Scale(page.look, each, name=Poincare().short_name(each)) for each in sides)
    panel = Panel(axes, others, x, y).set_up()
    across, up = (each.values.ravel() for each in sides)
    dots = panel.plot(across, up, ".", color=ink(0.4), ms=grown(1), mew=0, rasterized=True)
    page.say(f"the section is {Poincare().about_points(others, page.look)}")
    return {"48 random starts of its energy": dots} | mark_orbit(panel, crossings, orbit.stability)


def whole_orbit(page: Page) -> xr.Dataset:
    """The trajectory of exactly one period, which the caption then describes."""
    orbit = _orbit_of(page.result)
    if orbit is None or np.isnan(orbit.period):
        if "orbit" in page.result.coords:
            raise InputError("there is no orbit to draw: the family ends before that one")
        raise InputError("there is no orbit to draw: none was found; try a longer duration")
    times = np.linspace(0, orbit.period, 1501).tolist()
    motion = one_round(page.result, orbit.state, orbit.period, {"trajectory": {"times": times}})
    ends = np.array([motion[name].values[[0, -1]] for name in ("x1", "y1", "x2", "y2")])
    if not np.ptp(ends, axis=1).max() < 1e-3 * np.ptp(motion.x2.values):
        raise InputError(
            "this orbit is too unstable to be drawn from one stored state; choose another"
        )
    stability = "" if np.isnan(orbit.stability) else f", stability {orbit.stability:.4g}"
    page.say(f"period {orbit.period:.6g} s, energy {motion.energy.values[0]:.6g} J{stability}")
    return motion


def _draw(page: Page) -> str:
    motion, orbit = whole_orbit(page), _orbit_of(page.result)
    assert orbit
    if page.is_narrow():
        path, portrait, section = page.new_figure(3.4, 7.4).subplots(3)
    else:
        path, portrait, section = page.new_figure(10, 3.3).subplots(1, 3)
    keys = _draw_portrait(page, portrait, motion) | draw_paths(page.look, path, motion, 0.9)
    page.whole().keys = keys | _draw_section(page, section, motion, orbit)
    return "the figure of a periodic orbit"


_NEEDS = "one start of periodic, or a family that is cut at one orbit or bifurcation"
ORBIT = Recipe("orbit", _NEEDS, _draw, _fits)
