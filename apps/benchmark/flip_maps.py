"""Whole flip maps: against the two yardsticks, and on two threads."""

import subprocess
from collections.abc import Callable
from functools import partial

import numpy as np
from harness import (
    PROGRAMS,
    WINDOW,
    WINDOW_ARGUMENTS,
    Config,
    engine_seconds,
    one_core,
    process_seconds,
    run,
    side_by_side,
    stored,
    table,
)
from heyoka_flip import flip_times
from work_precision import orbit_config


def by(method: str) -> Config:
    return WINDOW | {"integrator": {"method": method, "dt": 0.005}}


def instruction_sets() -> list[str]:
    run(WINDOW | {"duration": 0.01})
    best = stored("instruction_set")
    return [best, "avx2"] if best == "avx512" else [best]


def rk4() -> str:
    yardstick = partial(process_seconds, PROGRAMS / "plain_odeint_flip", *WINDOW_ARGUMENTS, "0.005")
    contenders: dict[str, Callable[[], float]] = {"plain Odeint": yardstick}
    for isa in instruction_sets():
        for method in ("rk4", "odeint-rk4"):
            contenders[f"{method}, {isa}"] = partial(run, by(method), "--isa", isa)
    with one_core():
        times = side_by_side(contenders)
    rows = [(name, seconds, times["plain Odeint"] / seconds) for name, seconds in times.items()]
    return table(["Flip map, dt 0.005", "Seconds", "Times as fast"], rows)


def operations_in_a_step() -> float:
    """Multiplications and FMAs at tolerance 1e-12, from the source. A float counts half."""
    last, first_float = 24, 14

    def of_order(m: int) -> int:
        sums = 6 * ((m - 1) // 2 - 1) + 5 * (m % 2 == 0) + 2
        return 2 * sums + 13 + 10  # Both arms, the mass matrix, and Horner's rule.

    return 190 + sum(of_order(m) / (1 if m < first_float else 2) for m in range(3, last + 1))


def taylor() -> str:
    x, y = np.meshgrid(np.linspace(0.05, 3.1, 256), np.linspace(-3.1, 3.1, 256))
    closest = flip_times(x.ravel(), y.ravel(), 100.0, 1e-16)[0]

    def wrong(times: np.typing.NDArray[np.float64]) -> str:
        agree = np.isclose(times.ravel(), closest, rtol=0, atol=0.01, equal_nan=True)
        return f"{1 - agree.mean():.2%}"

    ours = WINDOW | {"integrator": {"tolerance": 1e-12}}
    with one_core():
        times = side_by_side(
            {
                "heyoka": lambda: flip_times(x.ravel(), y.ravel(), 100.0, 1e-12)[1],
                "taylor-cartesian": partial(run, ours),
            }
        )
        found = {
            "heyoka": flip_times(x.ravel(), y.ravel(), 100.0, 1e-12)[0],
            "taylor-cartesian": stored("flip_time"),
        }
        busy = stored("lanes_busy")
        peak = max(float(subprocess.check_output(PROGRAMS / "peak_fma")) for _ in range(3))
        seconds = min(engine_seconds(orbit_config({"tolerance": 1e-12}, 200)) for _ in range(5))
        rate = stored("steps") * operations_in_a_step() / seconds
    rows = [(name, t, times["heyoka"] / t, wrong(found[name])) for name, t in times.items()]
    return (
        table(
            ["Flip map, tolerance 1e-12", "Seconds", "Times as fast", "Cells off by 0.01 s"], rows
        )
        + f"Lanes busy: {busy:.1%}. The stepper's share of the peak of {peak / 1e9:.1f} G FMA/s: "
        + f"{rate / peak:.0%}.\n\n"
    )


def threads() -> str:
    rows = []
    for name, config in {"rk4": by("rk4"), "taylor-cartesian": WINDOW}.items():
        times = side_by_side({n: partial(run, config, "--threads", n) for n in "12"}, rounds=7)
        rows.append((name, times["1"], times["2"], times["1"] / times["2"]))
    return table(["Flip map", "One thread (s)", "Two (s)", "Times as fast"], rows)
