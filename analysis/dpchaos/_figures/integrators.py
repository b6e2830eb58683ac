"""Cases that differ in their integrator, against the most accurate of them."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._results import STATE, Array, case_of, config_of, numbers_of
from .selection import parts, start_axes
from .style import (
    PALETTE,
    add_legend,
    log_scale,
    new_figure,
)
from .trajectory import has_motion

NEEDS = "trajectories of cases that differ in their integrator alone"


def fits(result: xr.Dataset) -> bool:
    if not has_motion(result, STATE) or start_axes(result) != ["case"]:
        return False
    cases = list(parts(result, ["case"], result.sizes["case"]))
    alike = all(numbers_of(case) == numbers_of(cases[0]) for case in cases)
    return alike and len(set(map(_integrator, cases))) > 1


def _integrator(case: xr.Dataset) -> tuple[str, float, float]:
    return config_of(case).integrator(case_of(case))


def _most_accurate(cases: list[xr.Dataset]) -> xr.Dataset:
    """Of the smallest step and the smallest tolerance, the one that keeps its energy better."""
    ranked = sorted(cases, key=lambda case: (bool(case.failed), *_integrator(case)[1:]))
    finest = {bool(_integrator(case)[1]): case for case in reversed(ranked)}
    return min(
        (finest[fixed] for fixed in sorted(finest)),
        key=lambda case: max(case.energy_error.item(), 1e-14),
    )


def _distance(case: xr.Dataset, best: xr.Dataset) -> Array:
    a, b = ({key: each[key].values.tolist() for key in STATE} for each in (case, best))
    return np.array(config_of(case).distances(case_of(case), a, b))


def _draw_orders(
    axes: Axes, cases: list[xr.Dataset], errors: Array, markers: dict[str, str]
) -> None:
    """Early in the run, before any error has grown out of the range where it scales."""
    time = cases[0].time.values
    worst = np.nan_to_num(errors).max(axis=0)
    end = max(min(int(np.argmax(np.append(worst, 1) > 0.01)) - 1, time.size // 10), 1)
    methods, steps, _ = map(np.array, zip(*map(_integrator, cases), strict=True))
    largest = errors[:, : end + 1].max(axis=1)
    shown = (steps > 0) & (largest > 0)
    for method in dict.fromkeys(methods[shown]):
        own = shown & (methods == method)
        axes.loglog(
            steps[own], largest[own], markers[method], color="0.1", mfc="none", ms=8, label=method
        )
    if shown.any():
        ends = np.array([steps[shown].min(), steps[shown].max()])
        anchor = largest[shown][steps[shown].argmin()]
        axes.loglog(ends, anchor * (ends / ends[0]) ** 4, ":", color="0.4", label="fourth order")
        ticks = np.unique(steps[shown])
        ticks = ticks[:: (ticks.size + 5) // 6]
        axes.set_xticks(ticks, [f"{step:g}" for step in ticks])
        axes.set_xticks([], minor=True)
        axes.legend()
    axes.set(xlabel="step (s)", ylabel=f"largest distance up to {time[end]:.3g} s (rad)")


def draw(result: xr.Dataset) -> Figure:
    cases = list(parts(result, ["case"], result.sizes["case"]))
    best = _most_accurate(cases)
    cases = [case for case in cases if case is not best]
    errors = np.array([_distance(case, best) for case in cases])
    stepped = any(_integrator(case)[1] for case in cases)
    figure = new_figure(result, 10 if stepped else 7, 4.4 + 0.2 * (len(cases) // 4))
    axes = figure.subplots(1, 1 + stepped, squeeze=False, width_ratios=[3, 2][: 1 + stepped])[0]
    settings = sorted({_integrator(case)[1:] for case in cases}, reverse=True)
    entries = []
    for case, error in zip(cases, errors, strict=True):
        method, dt, tolerance = _integrator(case)
        color = PALETTE[settings.index((dt, tolerance)) % len(PALETTE)]
        # The two RK4s lie on top of each other.
        look = {"lw": 3, "alpha": 0.35} if method == "odeint-rk4" else {}
        entries.append(
            (
                axes[0].plot(result.time, error, color=color, **look)[0],
                case["case"].item() + " (failed)" * bool(case.failed),
            )
        )
    log_scale(axes[0], errors)
    axes[0].set(xlabel="time (s)", xlim=result.time.values[[0, -1]])
    axes[0].set_ylabel(f"distance from {best['case'].item()} (rad)", parse_math=False, wrap=True)
    if stepped:
        _draw_orders(axes[1], cases, errors, {"rk4": "x", "odeint-rk4": "o"})
    add_legend(figure, entries, loc="outside lower center", ncols=4)
    return figure
