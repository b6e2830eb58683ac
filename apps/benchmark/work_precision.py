"""Cost against error for each stepper alone, beside heyoka's batch mode."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import heyoka as hy
import numpy as np
from harness import (
    ISA,
    OUTPUT,
    Array,
    Config,
    batch_widths,
    engine_seconds,
    run,
    span,
    stored,
    table,
)
from heyoka_flip import WIDEST, equations
from matplotlib.figure import Figure

SIDE, ERROR_AFTER, COST_OVER = 24, 5.0, 50.0
QUAD = hy.real128
TAYLORS = ("taylor", "taylor-cartesian")
SWEEP = {"theta1": span(1.5, 3, SIDE), "theta2": span(1.5, 3, SIDE)}
ANGLES = np.meshgrid(np.linspace(1.5, 3, SIDE), np.linspace(1.5, 3, SIDE))
STARTS = np.array([*(each.ravel() for each in ANGLES), *np.zeros((2, SIDE**2))])


class Point(NamedTuple):
    setting: float
    error: float
    cost: float  # µs per simulated second


def cost_of(timed: Callable[[], float]) -> float:
    return 1e6 * min(timed() for _ in range(3)) / (SIDE**2 * COST_OVER)


def quad_solver(system: Any, tolerance: float = 1e-24, **options: Any) -> Any:
    return hy.taylor_adaptive(
        system, np.zeros(len(system), QUAD), tol=QUAD(tolerance), fp_type=QUAD, **options
    )


def in_quad(solver: Any, starts: Array, duration: float) -> Array:
    ends = []
    for start in starts.T:
        solver.time, solver.state[:] = QUAD(0), start.astype(QUAD)
        solver.propagate_until(QUAD(duration))
        ends.append(solver.state.astype(float))
    return np.array(ends).T


def batches(system: Any, tolerance: float) -> list[Any]:
    return [
        hy.taylor_adaptive_batch(system, np.zeros((len(system), n)), tol=tolerance, fast_math=True)
        for n in batch_widths(WIDEST)
    ]


def propagate(batch: Any, starts: Array, duration: float) -> tuple[Array, float]:
    """The end states, and the seconds spent inside heyoka."""
    ends, seconds = [], 0.0
    for piece in np.split(starts, starts.shape[1] // batch.batch_size, axis=1):
        batch.set_time(0.0)
        batch.state[:] = piece
        began = time.perf_counter()
        batch.propagate_until(duration)
        seconds += time.perf_counter() - began
        ends.append(batch.state.copy())
    return np.hstack(ends), seconds


def batch_cost(candidates: list[Any], starts: Array) -> float:
    return cost_of(lambda: min(propagate(each, starts, COST_OVER)[1] for each in candidates))


def orbit_config(integrator: Config, duration: float) -> Config:
    return {
        "sweep": SWEEP,
        "integrator": integrator | {"max_energy_error": 1e30},
        "measure": {"trajectory": {"duration": duration, "every": duration}},
    }


def curves() -> dict[str, list[Point]]:
    truth = in_quad(quad_solver(equations(), compact_mode=True), STARTS, ERROR_AFTER)

    def error(ends: Array) -> float:
        return float(np.median(np.abs(ends - truth).max(axis=0)))

    def ours(method: str, key: str, setting: float) -> Point:
        integrator = {"method": method, key: setting}
        run(orbit_config(integrator, ERROR_AFTER))
        ends = [stored(name)[..., -1].ravel() for name in ("theta1", "theta2", "omega1", "omega2")]
        timed = partial(engine_seconds, orbit_config(integrator, COST_OVER))
        return Point(setting, error(np.array(ends)), cost_of(timed))

    found: dict[str, list[Point]] = {name: [] for name in ("heyoka", *TAYLORS)}
    for exponent in range(4, 17):
        candidates = batches(equations(), 10.0**-exponent)
        ends = propagate(candidates[0], STARTS, ERROR_AFTER)[0]
        found["heyoka"].append(Point(10.0**-exponent, error(ends), batch_cost(candidates, STARTS)))
        for factor in (1, 0.5, 0.2) if exponent < 14 else (1,):
            for method in TAYLORS:
                found[method].append(ours(method, "tolerance", factor * 10.0**-exponent))
    for method in ("rk4", "odeint-rk4"):
        found[method] = [ours(method, "dt", 0.02 / 2**k) for k in range(9)]
    return found


def cost_at(points: list[Point], error: float) -> float:
    """Interpolated, and with no point that a cheaper one beats."""
    front = [p for p in points if not any(q.error < p.error and q.cost < p.cost for q in points)]
    logs = np.log(sorted((p.error, p.cost) for p in front))
    return float(np.exp(np.interp(np.log(error), logs[:, 0], logs[:, 1], left=np.nan)))


def cheapest(points: list[Point], error: float) -> float:
    """Of the measured points with at most this error."""
    return min((p.cost for p in points if p.error <= error), default=np.nan)


def draw(found: dict[str, list[Point]]) -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    for (name, points), marker in zip(found.items(), "soD^v", strict=True):
        axes.loglog(
            [p.error for p in points], [p.cost for p in points], marker=marker, ms=4, label=name
        )
    axes.set(xlabel="median state error after 5 s", ylabel="cost (µs per simulated second)")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(OUTPUT / f"work-precision-{ISA.get()}.png", dpi=120)


def steppers() -> str:
    found = curves()
    draw(found)
    everything = [(name, *point) for name, points in found.items() for point in points]
    header = ["Method", "Tolerance or dt", "Error", "µs per simulated second"]
    (OUTPUT / f"work-precision-{ISA.get()}.md").write_text(table(header, everything))
    rows = []
    for error in (1e-4, 1e-7, 1e-11):
        *fixed, peer = (cost_at(found[name], error) for name in ("rk4", "odeint-rk4", "heyoka"))
        taylor = [cheapest(found[name], error) for name in TAYLORS]
        rows.append((f"{error:.0e}", *fixed, peer, *taylor, peer / taylor[1]))
    return table(
        ["Error", "rk4", "odeint-rk4", "heyoka", *TAYLORS, "heyoka / taylor-cartesian"], rows
    )
