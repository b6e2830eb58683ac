"""Whole flip maps: against the two yardsticks, under a drive, and on two threads."""

from collections.abc import Callable
from functools import cache, partial

import heyoka as hy
import heyoka_precise
import numpy as np
from harness import (
    DEFAULT,
    PROGRAMS,
    REFERENCE,
    Array,
    Config,
    batch_widths,
    flip_map,
    fractal,
    is_wrong,
    one_core,
    process_seconds,
    race,
    run,
    side_by_side,
    span,
    stored,
    table,
)
from heyoka_flip import GRAVITY_ALONE, VARIABLES, WIDEST, Forces, flip_times

WINDOW = flip_map(span(0.05, 3.1, 256), span(-3.1, 3.1, 256))
WINDOW_ARGUMENTS = ["0.05", "3.1", "-3.1", "3.1", "256", "100"]
TOLERANCES = 10.0 ** -np.arange(11, 17)


def by(method: str) -> Config:
    return WINDOW | {"integrator": {"method": method, "dt": 0.005}}


def rk4() -> str:
    yardstick = partial(process_seconds, PROGRAMS / "plain_odeint_flip", *WINDOW_ARGUMENTS, "0.005")
    ours = {method: partial(run, by(method)) for method in ("rk4", "odeint-rk4")}
    return race("Flip map, dt 0.005", {"plain Odeint": yardstick} | ours)


def our_flips(config: Config) -> Array:
    run(config)
    return np.ravel(stored("flip_time"))


@cache
def starts() -> Array:
    """The map's own, because a last bit decides the late flips."""
    run(WINDOW | {"duration": 0.01})
    return np.reshape(np.meshgrid(stored("start_theta1"), stored("start_theta2")), (2, -1))


class Heyoka:
    """Its flip times at each tolerance, in the batch that is fastest on a fifth of the map."""

    def __init__(self, duration: float, forces: Forces = GRAVITY_ALONE) -> None:
        def seconds(lanes: int) -> float:
            part = starts()[:, ::5]
            return min(
                flip_times(part[0], part[1], duration, 1e-14, forces, lanes)[1] for _ in range(3)
            )

        self.lanes = min(batch_widths(WIDEST), key=seconds)
        self._solve = partial(
            flip_times, starts()[0], starts()[1], duration, forces=forces, lanes=self.lanes
        )
        self.times = {tolerance: self._solve(tolerance)[0] for tolerance in TOLERANCES}

    def seconds(self, tolerance: float) -> float:
        return self._solve(tolerance)[1]

    def loosest_tolerance(self, errors: dict[float, float], our_error: float) -> float:
        """With an error that is at most a tenth above ours, or above its own least."""
        allowed = 1.1 * max(our_error, min(errors.values()))
        return max(tolerance for tolerance, error in errors.items() if error <= allowed)

    def name(self, tolerance: float) -> str:
        return f"heyoka, {tolerance:.0e}, {self.lanes} lanes"


@cache
def cost_of_mending(cell: int, truth: float) -> float:
    """The seconds of heyoka's cheapest attempt that gets a cell right. Those that fail are not
    counted, although no user could know them in advance. `truth` is infinite for no flip."""
    for bits in heyoka_precise.LADDER:
        found, seconds = heyoka_precise.flip_time(starts()[:, cell], 100, bits)
        if np.isclose(np.nan_to_num(found, nan=np.inf), truth, rtol=0, atol=0.01):
            return seconds
    raise SystemExit(f"heyoka never agrees with the reference for the start {starts()[:, cell]}")


def flips() -> str:
    truth, peer = our_flips(WINDOW | REFERENCE), Heyoka(100)
    wrong = {tolerance: is_wrong(times, truth) for tolerance, times in peer.times.items()}
    unchecked, checked = (is_wrong(our_flips(WINDOW | how), truth).mean() for how in ({}, DEFAULT))
    equal = peer.loosest_tolerance({key: cells.mean() for key, cells in wrong.items()}, unchecked)
    tightest, endless = TOLERANCES[-1], np.nan_to_num(truth, nan=np.inf)
    mending = sum(cost_of_mending(cell, endless[cell]) for cell in np.flatnonzero(wrong[tightest]))
    contenders: dict[tuple[str, float], Callable[[], float]] = {
        (peer.name(equal), wrong[equal].mean()): partial(peer.seconds, equal),
        ("dpchaos, unchecked", unchecked): partial(run, WINDOW),
        ("dpchaos, by default", checked): partial(run, WINDOW | DEFAULT),
        ("heyoka, with more digits where it was wrong", 0): lambda: (
            peer.seconds(tightest) + mending
        ),
    }
    seconds = side_by_side(*contenders.values(), rounds=5)
    rows = [
        (name, t, f"{share:.2%}", seconds[0] / t, seconds[-1] / t)
        for (name, share), t in zip(contenders, seconds, strict=True)
    ]
    header = ["Flip map", "Seconds", "Wrong cells", "Times as fast as the first", "As the last"]
    return table(header, rows)


def driven_row(name: str, changes: Config, forces: Forces) -> tuple[object, ...]:
    config = WINDOW | changes | {"duration": 30.0}
    truth, peer = our_flips(config | REFERENCE), Heyoka(30, forces)
    errors = {key: float(np.nanmedian(abs(times - truth))) for key, times in peer.times.items()}
    our_error = float(np.nanmedian(abs(our_flips(config) - truth)))
    equal = peer.loosest_tolerance(errors, our_error)
    theirs, *ours = side_by_side(
        partial(peer.seconds, equal), partial(run, config), partial(run, config | DEFAULT)
    )
    return name, peer.name(equal), errors[equal], our_error, theirs, *(theirs / t for t in ours)


def driven() -> str:
    wave, omega1 = hy.cos(5.0 * hy.time), VARIABLES[2]
    shaken = {"drive": {"frequency": 5, "shake_y": 0.1}}
    pushed = {"drive": {"frequency": 5, "torque1": 8}, "pendulum": {"damping1": 0.1}}
    rows = [
        driven_row("A shaken pivot", shaken, Forces(gravity=9.81 - 2.5 * wave)),
        driven_row("A torque and friction", pushed, Forces(torque1=8.0 * wave - 0.1 * omega1)),
    ]
    header = ["Flip map", "Peer", "Its error (s)", "Ours", "Its seconds"]
    return table([*header, "Times as fast, unchecked", "By default"], rows)


def friction() -> str:
    """The three kinds take about the same share of the energy."""
    kinds = {
        "viscous": {"damping1": 0.015, "damping2": 0.006},
        "dry": {"friction1": 0.03, "friction2": 0.012},
        "air": {"drag1": 0.003, "drag2": 0.001},
    }
    kinds["dry and air"] = kinds["dry"] | kinds["air"]
    maps = {
        name: partial(run, WINDOW | DEFAULT | {"pendulum": keys}) for name, keys in kinds.items()
    }
    times = side_by_side(*maps.values())
    return table(
        ["Friction", "Seconds", "Cost"],
        [(name, t, t / times[0]) for name, t in zip(maps, times, strict=True)],
    )


def questions() -> str:
    """The bare integration stores one angle at its end."""
    measures: dict[str, Config] = {"bare": {"trajectory": {"every": 10, "variables": ["theta1"]}}}
    for kind, formula in [
        ("mean", "kinetic_energy"),
        ("least", "tension2"),
        ("most", "theta2"),
        ("count", "tension2 < 0"),
    ]:
        measures[f"{kind}: {formula}"] = {"observe": {"answer": {kind: formula}}}
    maps = [
        partial(run, WINDOW | DEFAULT | {"duration": 10, "measure": each})
        for each in measures.values()
    ]
    times = side_by_side(*maps, rounds=5)
    return table(
        ["Question", "Seconds", "Cost"],
        [(name, t, t / times[0]) for name, t in zip(measures, times, strict=True)],
    )


def threads() -> str:
    """On the map of configs/flip-fractal.yaml, as whole processes."""

    def on_one_core(config: Config) -> float:
        with one_core():
            return run(config)

    rows = []
    for name, how in {"By default": DEFAULT, "rk4": {"integrator": {"dt": 0.005}}}.items():
        config = fractal(1024, 100) | how
        one, two = side_by_side(
            partial(on_one_core, config), partial(run, config, "--threads", "2"), rounds=5
        )
        rows.append((name, one, two, one / two))
    return table(["Flip map, 1024²", "One thread (s)", "Two (s)", "Times as fast"], rows)
