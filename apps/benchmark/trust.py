"""Whether the values that dpchaos stores by default are right, and what that costs."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import heyoka_precise
import numpy as np
from harness import (
    DEFAULT,
    REFERENCE,
    Array,
    Config,
    engine_seconds,
    flip_map,
    fractal,
    is_wrong,
    run,
    span,
    stored,
    table,
)
from zooms import zooms

STATE = ("theta1", "theta2", "omega1", "omega2")
TAU = 9.81**-0.5

METHODS: dict[str, Config] = {
    "rk4, dt 0.01": {"dt": 0.01},
    "rk4, dt 0.005": {"dt": 0.005},
    "rk4, dt 0.001": {"dt": 0.001},
    "taylor-cartesian, 1e-8": {"tolerance": 1e-8},
    "taylor-cartesian, 1e-13": {},
    "taylor-cartesian, 1e-16": {"tolerance": 1e-16},
}
PENDULUMS: dict[str, Config] = {
    "Unit point masses": {},
    "Rods": {"pendulum": {"shape": "rod"}, "duration": 60},
    "A light arm 2": {"pendulum": {"m2": 0.05, "l2": 0.5}, "duration": 60},
    "Dry friction and drag": {"pendulum": {"friction1": 0.01, "friction2": 0.004, "drag2": 2e-4}}
    | flip_map(span(0.01, 3.14, 150), span(-3.14, 3.14, 300)),
    "Damping": {"pendulum": {"damping1": 0.005, "damping2": 0.002}},
    "A drive": {"drive": {"frequency": 3, "shake_x": 0.02, "torque1": 1}, "duration": 50},
}
# The other half of a map without a drive is the mirror image of this one.
HALF_MAP = flip_map(span(0.01, 3.14, 300), span(-3.14, 3.14, 600))
RELEASES: Config = {"sweep": {"theta1": span(0.1, 3.1, 100), "theta2": span(-3.1, 3.1, 100)}}
BASINS: Config = {
    "pendulum": {"shape": "rigid", "m1": 0.5, "m2": 0.5, "com1": 1, "com2": 0, "inertia1": 0}
    | {"inertia2": 1, "g": 1, "damping1": 0.1},
    "drive": {"frequency": 1, "torque1": 1.75},
    "sweep": {"theta1": span(-3.1, 3.1, 100), "omega1": span(-3, 3, 100)},
    "duration": 3000,
    "measure": "attractor",
}


def unchecked_flips() -> str:
    whole = fractal(256, 100)
    run(whole | REFERENCE)
    truth, possible = stored("flip_time"), stored("flip_outcome") < 2
    rows = []
    for name, integrator in METHODS.items():
        config = whole | {"integrator": integrator}
        seconds = min(engine_seconds(config) for _ in range(3))
        wrong = is_wrong(stored("flip_time"), truth)[possible].mean()
        run(config | {"verify": True})
        trusted = possible & (stored("flip_trusted") == 1)
        missed = is_wrong(stored("flip_time"), truth)[trusted].sum()
        rows.append((name, seconds, f"{wrong:.2%}", f"{trusted[possible].mean():.2%}", missed))
    header = ["Method", "Seconds", "Wrong", "Trusted with `verify: true`", "Trusted but wrong"]
    return table(header, rows) + f"{possible.sum():,} cells can flip.\n\n"


def judge_events(config: Config, measure: str, timed: str, others: Sequence[str]) -> Array:
    """Counts the starts, and those that are refined, withheld, wrong and without a reference. The
    last number is the largest error of a time, over its bound."""
    found = []
    for how in (REFERENCE, DEFAULT):
        run(config | how)
        values = np.array([stored(name) for name in (timed, *others)])
        found.append((values, stored(f"{measure}_trusted") == 1))
    (truths, is_known), (values, is_kept) = found
    wrong = is_wrong(values, truths).any(axis=0) & is_kept & is_known
    bound = stored(f"{timed}_error")
    closest = np.nanmax(
        (abs(values[0] - truths[0]) / np.where(bound > 1e-7, bound, np.inf)), initial=0
    )
    counts = (np.ones_like(wrong), stored(f"{measure}_refined"), ~is_kept, wrong, ~is_known)
    return np.array([*(each.sum() for each in counts), closest])


def judge_trajectories(config: Config) -> Array:
    found = []
    for how in (REFERENCE, DEFAULT):
        run(config | how)
        found.append(
            np.array([stored(name) for name in STATE]) * np.reshape([1, 1, TAU, TAU], (4, 1, 1, 1))
        )
    errors = np.linalg.norm(found[1] - found[0], axis=0)
    bound = stored("trajectory_error_bound")
    closest = np.nanmax(np.nanmax(errors, axis=-1) / np.where(bound > 1e-7, bound, np.inf))
    gone = [np.isnan(each).any(axis=(0, -1)) for each in found]
    counts = (
        np.ones_like(bound),
        stored("trajectory_refined"),
        gone[1],
        (errors > 0.01).any(axis=-1),
        gone[0],
    )
    return np.array([*(each.sum() for each in counts), closest])


def default_values() -> str:
    flips = partial(judge_events, measure="flip", timed="flip_time", others=["flip_arm"])
    tallies = {f"Flips: {name.lower()}": flips(HALF_MAP | each) for name, each in PENDULUMS.items()}
    windows = np.array([flips(each) for each in zooms()])
    tallies[f"Flips: {len(windows)} zooms"] = np.append(
        windows[:, :-1].sum(axis=0), windows[:, -1].max()
    )
    motion = {"duration": 40, "measure": {"trajectory": {"every": 2, "variables": STATE}}}
    tallies["Trajectories of 40 s"] = judge_trajectories(RELEASES | motion)
    twins = {"duration": 60, "measure": {"divergence": {"perturb": {"theta1": 1e-13}}}}
    tallies["Divergence times"] = judge_events(
        RELEASES | twins, "divergence", "divergence_time", []
    )
    fates = ["rotation1", "attractor_theta1", "attractor_omega1"]
    tallies["Basins"] = judge_events(BASINS, "attractor", "settling_time", fates)
    rows = [
        (name, *(f"{int(count):,}" for count in each[:-1]), float(each[-1]))
        for name, each in tallies.items()
    ]
    header = ["", "Starts", "Got more digits", "Withheld", "Wrong", "No reference"]
    return table([*header, "Largest error over its bound"], rows)


def reference_against_heyoka() -> str:
    """On cells that needed more digits, and among them on those that flip last."""
    run(HALF_MAP | DEFAULT)
    hard = np.flatnonzero(stored("flip_refined"))
    latest = hard[np.argsort(-np.nan_to_num(stored("flip_time").ravel()[hard]))[:4]]
    cells = np.union1d(latest, np.random.default_rng(1).choice(hard, 12, replace=False))
    grid = np.meshgrid(stored("start_theta1"), stored("start_theta2"))
    starts = np.column_stack([each.ravel()[cells] for each in grid])
    at_rest = np.pad(starts, ((0, 0), (0, 2))).tolist()
    run({"starts": at_rest, "duration": 100, "measure": "flip"} | REFERENCE)
    times = stored("flip_time")
    peer = partial(heyoka_precise.flip_time, duration=100, bits=230)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        truth = np.array([found for found, _ in pool.map(peer, starts)])
    row = (cells.size, is_wrong(times, truth).sum(), np.nanmax(abs(times - truth)))
    return table(
        ["Reference cells against heyoka with 230 bits", "Wrong", "Largest difference (s)"], [row]
    )


def trust() -> str:
    return unchecked_flips() + default_values() + reference_against_heyoka()


def cheapest_right_orbit(angles: Array, truth: Array) -> float:
    """The seconds of heyoka with the fewest bits that end within 0.01 of the truth after 100 s."""
    for bits in heyoka_precise.LADDER:
        state, seconds = heyoka_precise.final_state(angles, 100, bits)
        if np.linalg.norm((state - truth) * [1, 1, TAU, TAU]) < 0.01:
            return seconds
    raise SystemExit(f"heyoka never agrees with dpchaos for the start {angles}")


def precision() -> str:
    """Chaotic orbits that are right for 100 s. heyoka is timed on every 51st of them."""
    sweep = {"theta1": span(2, 2.2, 16), "theta2": span(-0.3, -0.1, 16)}
    config = {"sweep": sweep, "duration": 100, "measure": {"trajectory": {"every": 1}}} | DEFAULT
    ours = min(run(config) for _ in range(2)) / 256
    starts = np.reshape(np.meshgrid(stored("start_theta1"), stored("start_theta2")), (2, -1)).T
    ends = np.array([stored(name)[..., -1].ravel() for name in STATE]).T
    peer = float(np.mean(list(map(cheapest_right_orbit, starts[::51], ends[::51]))))
    row = (peer, ours, peer / ours, np.mean(stored("trusted_until") == 100))
    return table(["heyoka (s a start)", "dpchaos", "Times as fast", "Share right to 100 s"], [row])
