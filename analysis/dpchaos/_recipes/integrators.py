"""Cases that differ in their integrator, against the most accurate of them."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._figures.look import grown, ink, line_width
from .._figures.page import Keys, Page, Style
from .._figures.scales import Scale
from .._figures.selection import parts, start_axes
from .._results import STATE, Array, case_of, config_of, numbers_of
from .recipe import Recipe
from .trajectory import has_motion, time_panel


def _fits(result: xr.Dataset) -> bool:
    if not has_motion(result, STATE) or start_axes(result) != ["case"]:
        return False
    cases = parts(result, ["case"], result.sizes["case"])
    alike = all(numbers_of(case) == numbers_of(cases[0]) for case in cases)
    return alike and len(set(map(_integrator, cases))) > 1


def _integrator(case: xr.Dataset) -> tuple[str, float, float]:
    """The method, the step (0 if it is adaptive) and the tolerance."""
    return config_of(case).integrator(case_of(case))


def _most_accurate(cases: list[xr.Dataset]) -> xr.Dataset:
    """Of the smallest step and the smallest tolerance, the one that keeps its energy better."""
    ranked = sorted(cases, key=lambda case: (bool(case.failed), *_integrator(case)[1:]))
    finest = {bool(_integrator(case)[1]): case for case in reversed(ranked)}
    candidates = [finest[is_fixed] for is_fixed in sorted(finest)]
    return min(candidates, key=lambda case: max(case.energy_error.item(), 1e-14))


def _distance(case: xr.Dataset, best: xr.Dataset) -> Array:
    a, b = ({key: each[key].values.tolist() for key in STATE} for each in (case, best))
    return np.array(config_of(case).distances(case_of(case), a, b))


def _draw_orders(axes: Axes, cases: list[xr.Dataset], errors: Array) -> Keys:
    """Error against step, from early in the run, while the errors still scale as a power of it."""
    time = cases[0].time.values
    worst = np.nan_to_num(errors).max(axis=0)
    end = max(min(int(np.argmax(np.append(worst, 1) > 0.01)) - 1, time.size // 10), 1)
    methods, steps, _ = map(np.array, zip(*map(_integrator, cases), strict=True))
    largest = errors[:, : end + 1].max(axis=1)
    shown = (steps > 0) & (largest > 0)
    keys: Keys = {}
    style: Style = {"color": ink(), "mfc": "none", "ms": grown(7)}
    for method in dict.fromkeys(methods[shown]):
        own = shown & (methods == method)
        marker = "x" if method == "rk4" else "o"
        (keys[f"steps of {method}"],) = axes.loglog(steps[own], largest[own], marker, **style)
    if shown.any():
        ends = np.array([steps[shown].min(), steps[shown].max()])
        quartic = largest[shown][steps[shown].argmin()] * (ends / ends[0]) ** 4
        (keys["fourth order"],) = axes.loglog(ends, quartic, ":", color=ink(0.6))
        ticks = np.unique(steps[shown])
        ticks = ticks[:: (ticks.size + 5) // 6]
        axes.set_xticks(ticks, [f"{step:g}" for step in ticks])
        axes.set_xticks([], minor=True)
    axes.set(xlabel="step (s)", ylabel=f"largest distance up to {time[end]:.3g} s (rad)")
    return keys


def _draw(page: Page) -> str:
    result = page.result
    cases = parts(result, ["case"], result.sizes["case"])
    best = _most_accurate(cases)
    cases = [case for case in cases if case is not best]
    errors = np.array([_distance(case, best) for case in cases])
    count = 2 if any(_integrator(case)[1] for case in cases) else 1
    if page.is_narrow():
        axes = page.new_figure(3.4, 2.1 * count).subplots(count, squeeze=False)[:, 0]
    else:
        figure = page.new_figure(4 + 3 * count, 4)
        axes = figure.subplots(1, count, squeeze=False, width_ratios=[3, 2][:count])[0]
    about = {"long_name": f"distance from {best['case'].item()} (rad)", "scale": "log"}
    distance = xr.DataArray(errors, attrs=about)
    panel = time_panel(page.look, axes[0], result, Scale(page.look, distance, side="y"))
    axes[0].yaxis.label.set_parse_math(False)
    settings = sorted({_integrator(case)[1:] for case in cases}, reverse=True)
    colors = page.look.line_colors(len(settings))
    keys = page.whole().keys
    for case, error in zip(cases, errors, strict=True):
        method, dt, tolerance = _integrator(case)
        # The two RK4s lie on top of each other, so one is drawn wide and pale.
        style = {"lw": line_width(2.7), "alpha": 0.35} if method == "odeint-rk4" else {}
        words = case["case"].item() + (" (failed)" if case.failed else "")
        color = colors[settings.index((dt, tolerance))]
        keys[words] = panel.plot(result.time, error, color=color, **style)
    if count > 1:
        keys |= _draw_orders(axes[1], cases, errors)
    return "the figure of integrators"


_NEEDS = "trajectories of cases that differ in their integrator alone"
INTEGRATORS = Recipe("integrators", _NEEDS, _draw, _fits)
