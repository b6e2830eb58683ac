"""How many pixels are wrong, and what checking them and computing them precisely costs."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import heyoka as hy
import numpy as np
import zooms
from harness import (
    DOUBLE_DOUBLE,
    Array,
    Config,
    engine_seconds,
    fractal,
    is_wrong,
    one_core,
    run,
    side_by_side,
    stored,
    table,
)
from heyoka_flip import VARIABLES, equations
from work_precision import QUAD, STARTS, in_quad, orbit_config, quad_solver

SIDE = 256
IN_QUAD = 1500  # Cells drawn at random; the latest trusted flips come on top.
MAP = fractal(SIDE, 100)
METHODS: dict[str, Config] = {
    "rk4, dt 0.01": {"dt": 0.01},
    "rk4, dt 0.005": {"dt": 0.005},
    "rk4, dt 0.001": {"dt": 0.001},
    "taylor-cartesian, 1e-8": {"tolerance": 1e-8},
    "taylor-cartesian, 1e-13": {},
    "taylor-cartesian, 1e-16": {"tolerance": 1e-16},
}


def quad_flips(angles: Array) -> Array:
    events = [hy.t_event(angle**2 - QUAD(np.pi) ** 2, fp_type=QUAD) for angle in VARIABLES[:2]]
    solver = quad_solver(equations(), t_events=events, compact_mode=True)
    times = []
    for theta1, theta2 in angles:
        solver.time, solver.state[:] = QUAD(0), np.array([theta1, theta2, 0, 0]).astype(QUAD)
        solver.reset_cooldowns()
        ended = solver.propagate_until(QUAD(100))[0] == hy.taylor_outcome.time_limit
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
        is_reference = integrator is DOUBLE_DOUBLE
        seconds = min(engine_seconds(config) for _ in range(1 if is_reference else 3))
        wrong = is_wrong(stored("flip_time"), truth)
        shares = f"{wrong[possible].mean():.2%}", f"{wrong[sure & (truth > 10)].mean():.1%}"
        verified = "", ""
        if not is_reference:
            times, trusted = flips({"integrator": integrator})
            missed = is_wrong(times, truth)[trusted & possible].sum()
            verified = f"{trusted[possible].mean():.2%}", str(missed)
        rows.append((name, seconds, *shares, *verified))
    header = ["Method", "Seconds", "Wrong", "Wrong after 10 s"]
    header += ["Trusted with `verify`", "Trusted but wrong"]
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
    return wrong_pixels() + zooms.trusted_cells() + zooms.costs() + against_quad()


def precision() -> str:
    duration, some = 5.0, STARTS[:, ::24]
    solver = quad_solver(equations(), 1e-30, compact_mode=False)

    def peer() -> float:
        began = time.perf_counter()
        in_quad(solver, some, duration)
        return (time.perf_counter() - began) / len(some.T)

    def ours() -> float:
        return engine_seconds(orbit_config(DOUBLE_DOUBLE, duration)) / len(STARTS.T)

    checks = {"false": False, "true": True, "refine": "refine"}
    with one_core():
        quad, double_double = side_by_side(peer, ours)
        times = side_by_side(*(partial(run, MAP | {"verify": how}) for how in checks.values()))
    steppers = {"heyoka, quad": quad, "taylor-cartesian, double-double": double_double}
    speeds = [(name, round(1e6 * t / duration), quad / t) for name, t in steppers.items()]
    costs = [(name, t, t / times[0]) for name, t in zip(checks, times, strict=True)]
    header = ["Tolerance 1e-30", "µs per simulated second", "Times as fast"]
    return table(header, speeds) + table(["`verify`", "Seconds", "Cost"], costs)
