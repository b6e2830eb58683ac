"""One periodic orbit: its path, its phase portrait and its place on a section of its energy."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._engine import InputError
from .._numerics.angles import wrapped
from .._results import STATE, Array
from .additions.periodic import mark_orbit
from .additions.poincare import Poincare
from .look import ink, line_width
from .page import Keys, Page
from .reruns import of_same_pendulum, one_round
from .scales import Panel, Scale
from .selection import start_axes
from .trajectory import draw_paths

NEEDS = "one start of periodic, or a family that is cut at one orbit or bifurcation"
WORDS = "the figure of a periodic orbit"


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


def fits(result: xr.Dataset) -> bool:
    return "kind" not in result.attrs and not start_axes(result) and _orbit_of(result) is not None


def is_best(result: xr.Dataset) -> bool:
    return True


def _in_one_turn(angle: Array, rate: Array) -> tuple[Array, Array]:
    """An arm that turns is drawn from -pi to pi, with a gap in the line where it leaves."""
    if abs(angle[-1] - angle[0]) < np.pi:
        return angle, rate
    angle = wrapped(angle)
    jumps = np.flatnonzero(np.abs(np.diff(angle)) > np.pi) + 1
    return np.insert(angle, jumps, np.nan), np.insert(rate, jumps, np.nan)


def _draw_portrait(page: Page, axes: Axes, motion: xr.Dataset) -> Keys:
    curves = [
        _in_one_turn(motion[f"theta{arm}"].values, motion[f"omega{arm}"].values) for arm in "12"
    ]
    x, y = (
        Scale(
            page.look, motion[STATE[2 * i]], np.concatenate([each[i] for each in curves]), name=name
        )
        for i, name in enumerate(("angle", "angular velocity"))
    )
    panel = Panel(axes, motion, x, y).set_up()
    return {
        f"arm {arm}": panel.plot(*curve, color=color, lw=line_width(0.9))
        for arm, curve, color in zip("12", curves, page.look.arm_colors(), strict=True)
    }


def _draw_section(page: Page, axes: Axes, motion: xr.Dataset, orbit: _Orbit) -> Keys:
    """Through a hanging arm if the orbit passes there, and otherwise through its fastest motion."""
    arm = 1 if np.ptp(motion.theta1.values) > 0.01 * np.ptp(motion.theta2.values) else 2
    angle, rate = motion[f"theta{arm}"].values, motion[f"omega{arm}"].values
    hangs = np.ptp(np.floor(angle / (2 * np.pi))) > 0
    at = 0.0 if hangs else float(angle[np.abs(rate).argmax()])
    forward = rate.max() > -0.5 * rate.min()
    options = {"arm": arm, "at": f"{at!r} rad", "direction": "forward" if forward else "backward"}
    crossings = one_round(page.result, orbit.state, orbit.period, {"poincare": options})
    count = max(crossings.section_count.item(), 1)
    others = of_same_pendulum(
        page.result,
        {
            "ensemble": {"count": 48, "energy": motion.energy.values[0]},
            "integrator": {"tolerance": 1e-9},
            "duration": 600 * orbit.period / count,
            "measure": {"poincare": options | {"points": 400}},
        },
    )
    names = (f"section_theta{3 - arm}", f"section_p{3 - arm}")
    x, y = (
        Scale(page.look, others[name], name=Poincare().short_name(others[name])) for name in names
    )
    panel = Panel(axes, others, x, y).set_up()
    dots = panel.plot(
        others[names[0]].values.ravel(),
        others[names[1]].values.ravel(),
        ".",
        color=ink(0.4),
        ms=1,
        mew=0,
        rasterized=True,
    )
    page.say(f"the section is {Poincare().about_points(others, page.look)}")
    return {"48 random starts of its energy": dots} | mark_orbit(panel, crossings, orbit.stability)


def draw(page: Page) -> None:
    orbit = _orbit_of(page.result)
    if orbit is None or np.isnan(orbit.period):
        is_family = "orbit" in page.result.coords
        cause = (
            "the family ends before that one"
            if is_family
            else "none was found; try a longer duration"
        )
        raise InputError(f"there is no orbit to draw: {cause}")
    times = np.linspace(0, orbit.period, 1501)
    motion = one_round(page.result, orbit.state, orbit.period, {"trajectory": {"times": times}})
    ends = np.array([motion[name].values[[0, -1]] for name in ("x1", "y1", "x2", "y2")])
    if not np.ptp(ends, axis=1).max() < 1e-3 * np.ptp(motion.x2.values):
        raise InputError(
            "this orbit is too unstable to be drawn from one stored state; choose another"
        )
    stability = "" if np.isnan(orbit.stability) else f", stability {orbit.stability:.4g}"
    page.say(f"period {orbit.period:.6g} s, energy {motion.energy.values[0]:.6g} J{stability}")
    if page.is_narrow():
        path, portrait, section = page.new_figure(3.4, 7.4).subplots(3)
    else:
        path, portrait, section = page.new_figure(10, 3.3).subplots(1, 3)
    keys = _draw_portrait(page, portrait, motion) | draw_paths(page.look, path, motion, 0.9)
    page.whole().keys = keys | _draw_section(page, section, motion, orbit)
