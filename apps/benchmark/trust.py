"""How many pixels are wrong, and what checking them and computing them precisely costs."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import heyoka as hy
import numpy as np
import zooms
from harness import (
    DOUBLE_DOUBLE,
    Array,
    Config,
    engine_seconds,
    is_wrong,
    one_core,
    run,
    side_by_side,
    span,
    stored,
    table,
)
from heyoka_flip import VARIABLES, equations
from work_precision import STARTS, orbit_config

SIDE = 256
IN_QUAD = 1500  # Cells drawn at random; the latest trusted flips come on top.
MAP: Config = {
    "sweep": {"theta1": span(-np.pi, np.pi, SIDE), "theta2": span(-np.pi, np.pi, SIDE)},
    "duration": 100,
    "measure": "flip",
}
METHODS: dict[str, Config] = {
    "rk4, dt 0.01": {"dt": 0.01},
    "rk4, dt 0.005": {"dt": 0.005},
    "rk4, dt 0.001": {"dt": 0.001},
    "taylor-cartesian, 1e-8": {"tolerance": 1e-8},
    "taylor-cartesian, 1e-13": {},
    "taylor-cartesian, 1e-16": {"tolerance": 1e-16},
}


def quad_solver(tolerance: float, **options: Any) -> Any:
    quad = hy.real128
    return hy.taylor_adaptive(
        equations(), np.zeros(4, quad), tol=quad(tolerance), fp_type=quad, **options
    )


def quad_flips(angles: Array) -> Array:
    quad = hy.real128
    events = [hy.t_event(angle**2 - quad(np.pi) ** 2, fp_type=quad) for angle in VARIABLES[:2]]
    solver = quad_solver(1e-24, t_events=events, compact_mode=True)
    times = []
    for theta1, theta2 in angles:
        solver.time, solver.state[:] = quad(0), np.array([theta1, theta2, 0, 0]).astype(quad)
        solver.reset_cooldowns()
        ended = solver.propagate_until(quad(100))[0] == hy.taylor_outcome.time_limit
        times.append(np.nan if ended else float(solver.time))
    return np.array(times)


def flips(config: Config) -> tuple[Array, Array]:
    run(MAP | {"verify": True} | config)
    return stored("flip_time"), stored("flip_trusted") == 1


def wrong_pixels() -> str:
    truth, sure = flips({"integrator": DOUBLE_DOUBLE})
    possible = sure & (stored("flip_outcome") != 2)
    rows = []
    for name, integrator in (METHODS | {"taylor-cartesian, double-double": DOUBLE_DOUBLE}).items():
        config = MAP | {"integrator": integrator}
        seconds = min(
            engine_seconds(config) for _ in range(1 if integrator is DOUBLE_DOUBLE else 3)
        )
        wrong = is_wrong(stored("flip_time"), truth)
        row = [
            name,
            seconds,
            f"{wrong[possible].mean():.2%}",
            f"{wrong[sure & (truth > 10)].mean():.1%}",
            "",
            "",
        ]
        if integrator is not DOUBLE_DOUBLE:
            times, trusted = flips({"integrator": integrator})
            row[4:] = (
                f"{trusted[possible].mean():.2%}",
                str(is_wrong(times, truth)[trusted & possible].sum()),
            )
        rows.append(row)
    header = [
        "Method",
        "Seconds",
        "Wrong",
        "Wrong after 10 s",
        "Trusted with `verify`",
        "Trusted but wrong",
    ]
    return (
        table(header, rows)
        + f"{possible.sum():,} cells can flip; {(~sure).sum()} have no sure reference.\n\n"
    )


def against_quad() -> str:
    found = {
        name: flips({"integrator": METHODS[name]})
        for name in ("rk4, dt 0.005", "taylor-cartesian, 1e-13")
    }
    # The other half is the mirror image, and on the rim heyoka's events start on their root.
    eligible = np.zeros((SIDE, SIDE), bool)
    eligible[1 : SIDE // 2, 1:-1] = True
    eligible &= stored("flip_outcome") != 2
    cells = np.random.default_rng(1).choice(np.flatnonzero(eligible), IN_QUAD, replace=False)
    for times, trusted in found.values():
        cells = np.union1d(
            cells, np.argsort(-np.where(eligible & trusted, np.nan_to_num(times), 0), None)[:20]
        )
    axis = stored("start_theta1")
    angles = np.column_stack([axis[cells % SIDE], axis[cells // SIDE]])
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        truth = np.concatenate(list(pool.map(quad_flips, np.array_split(angles, 2))))
    rows = []
    for name, (times, trusted) in found.items():
        kept = trusted.flat[cells]
        rows.append((name, kept.sum(), is_wrong(times.flat[cells], truth)[kept].sum()))
    return table(["Against heyoka in quad precision", "Trusted cells", "Wrong"], rows)


def trust() -> str:
    return wrong_pixels() + zooms.trusted_cells() + zooms.costs(MAP) + against_quad()


def precision() -> str:
    quad, duration = hy.real128, 5.0
    solver = quad_solver(1e-30, compact_mode=False)
    some = STARTS.T[::24]

    def peer() -> float:
        began = time.perf_counter()
        for start in some:
            solver.time, solver.state[:] = quad(0), start.astype(quad)
            solver.propagate_until(quad(duration))
        return (time.perf_counter() - began) / len(some)

    def ours() -> float:
        return engine_seconds(orbit_config(DOUBLE_DOUBLE, duration)) / len(STARTS.T)

    with one_core():
        steppers = side_by_side({"heyoka, quad": peer, "taylor-cartesian, double-double": ours})
        checks = side_by_side(
            {
                str(how).lower(): partial(run, MAP | {"verify": how})
                for how in (False, True, "refine")
            }
        )
    return table(
        ["Tolerance 1e-30", "µs per simulated second", "Times as fast"],
        [
            (name, round(1e6 * t / duration), steppers["heyoka, quad"] / t)
            for name, t in steppers.items()
        ],
    ) + table(
        ["`verify`", "Seconds", "Cost"],
        [(name, t, t / checks["false"]) for name, t in checks.items()],
    )
