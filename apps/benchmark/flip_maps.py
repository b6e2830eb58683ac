"""Whole flip maps: against the two yardsticks, under a drive, and on two threads."""

import subprocess
from functools import partial

import heyoka as hy
import numpy as np
from harness import (
    COMMAND,
    PROGRAMS,
    RESULT,
    ROOT,
    Array,
    Config,
    engine_seconds,
    flip_map,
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
from heyoka_flip import GRAVITY_ALONE, VARIABLES, Forces, flip_times
from work_precision import orbit_config

WINDOW = flip_map(span(0.05, 3.1, 256), span(-3.1, 3.1, 256))
WINDOW_ARGUMENTS = ["0.05", "3.1", "-3.1", "3.1", "256", "100"]


def by(method: str) -> Config:
    return WINDOW | {"integrator": {"method": method, "dt": 0.005}}


def instruction_sets() -> list[str]:
    run(WINDOW | {"duration": 0.01})
    best = stored("instruction_set")
    return [best, "avx2"] if best == "avx512" else [best]


def rk4() -> str:
    yardstick = partial(process_seconds, PROGRAMS / "plain_odeint_flip", *WINDOW_ARGUMENTS, "0.005")
    contenders = {"plain Odeint": yardstick}
    for isa in instruction_sets():
        for method in ("rk4", "odeint-rk4"):
            contenders[f"{method}, {isa}"] = partial(run, by(method), "--isa", isa)
    with one_core():
        return race("Flip map, dt 0.005", contenders)


def operations_in_a_step() -> float:
    """Multiplications and FMAs at tolerance 1e-12, from the source. A float counts half."""
    last, first_float = 24, 14

    def of_order(m: int) -> int:
        sums = 6 * ((m - 1) // 2 - 1) + 5 * (m % 2 == 0) + 2
        return 2 * sums + 13 + 10  # Both arms, the mass matrix, and Horner's rule.

    return 190 + sum(of_order(m) / (1 if m < first_float else 2) for m in range(3, last + 1))


def against_heyoka(changes: Config, forces: Forces) -> tuple[list[float], list[Array], Array]:
    """Heyoka's and our seconds and flip times at tolerance 1e-12, and its flip times at 1e-16."""
    ours: Config = WINDOW | changes | {"integrator": {"tolerance": 1e-12}}
    x, y = np.meshgrid(np.linspace(0.05, 3.1, 256), np.linspace(-3.1, 3.1, 256))
    peer = partial(flip_times, x.ravel(), y.ravel(), float(ours["duration"]), forces=forces)
    with one_core():
        seconds = side_by_side(lambda: peer(1e-12)[1], partial(run, ours))
    return seconds, [peer(1e-12)[0], stored("flip_time").ravel()], peer(1e-16)[0]


def taylor() -> str:
    seconds, found, truth = against_heyoka({}, GRAVITY_ALONE)
    rows = [
        (name, t, seconds[0] / t, f"{is_wrong(times, truth).mean():.2%}")
        for name, t, times in zip(("heyoka", "taylor-cartesian"), seconds, found, strict=True)
    ]
    busy = stored("lanes_busy")
    with one_core():
        peak = max(float(subprocess.check_output(PROGRAMS / "peak_fma")) for _ in range(3))
        best = min(engine_seconds(orbit_config({"tolerance": 1e-12}, 200)) for _ in range(5))
    rate = stored("steps") * operations_in_a_step() / best
    header = ["Flip map, tolerance 1e-12", "Seconds", "Times as fast", "Cells off by 0.01 s"]
    return table(header, rows) + (
        f"Lanes busy: {busy:.1%}. The stepper's share of the peak of {peak / 1e9:.1f} G FMA/s: "
        f"{rate / peak:.0%}.\n\n"
    )


def driven_row(name: str, changes: Config, forces: Forces) -> tuple[object, ...]:
    (peer, ours), found, truth = against_heyoka(changes | {"duration": 30.0}, forces)
    errors = (
        f"{np.nanmedian(abs(t - truth)):.1e} s, {is_wrong(t, truth).mean():.3%}" for t in found
    )
    return name, peer, ours, peer / ours, *errors


def driven() -> str:
    wave, omega1 = hy.cos(5.0 * hy.time), VARIABLES[2]
    shaken = {"drive": {"frequency": 5, "shake_y": 0.1}}
    pushed = {"drive": {"frequency": 5, "torque1": 8}, "pendulum": {"damping1": 0.1}}
    rows = [
        driven_row("A shaken pivot", shaken, Forces(gravity=9.81 - 2.5 * wave)),
        driven_row("A torque and friction", pushed, Forces(torque1=8.0 * wave - 0.1 * omega1)),
    ]
    command = (COMMAND, "run", ROOT / "configs/cascade.yaml", "-o", RESULT, "--force", "--quiet")
    cascade = partial(process_seconds, *command)
    alone, both = side_by_side(partial(cascade, "--set", "measure.lyapunov=null"), cascade)
    header = ["Flip map", "heyoka (s)", "dpchaos (s)", "Times as fast", "Its error", "Ours"]
    return table(header, rows) + (
        f"A bifurcation diagram of 2,000 values and 700 periods takes {alone:.2f} s, "
        f"and {both:.2f} s with its exponents.\n\n"
    )


def threads() -> str:
    rows = []
    for name, config in {"rk4": by("rk4"), "taylor-cartesian": WINDOW}.items():
        one, two = side_by_side(*(partial(run, config, "--threads", n) for n in "12"), rounds=7)
        rows.append((name, one, two, one / two))
    return table(["Flip map", "One thread (s)", "Two (s)", "Times as fast"], rows)
