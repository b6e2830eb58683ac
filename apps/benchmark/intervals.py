"""How often each kind of 95% interval holds the truth.

This part needs the package dpchaos, which the peer's Python lacks, so it is a program of its own.
"""

import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import xarray as xr
from harness import ROOT, Array, Config, span, table
from numpy.typing import ArrayLike

import dpchaos

CONFIGS = ROOT / "configs"
QUICK = {"integrator": {"tolerance": 1e-10}}
DURATIONS = (100, 300, 1000)
LONG = 40_000
CHAOTIC, REGULAR = 2, 1


class Trial(NamedTuple):
    """Some intervals, which are NaN where none was given, and what each should hold."""

    low: ArrayLike
    high: ArrayLike
    truth: ArrayLike


def row(name: str, trials: Iterable[Trial]) -> list[str]:
    low, high, truth = np.hstack([np.reshape(np.broadcast_arrays(*t), (3, -1)) for t in trials])
    is_known = ~np.isnan(truth)
    is_given = is_known & ~np.isnan(low)
    covers = ((low <= truth) & (truth <= high))[is_given].mean()
    return [name, f"{is_known.sum():,}", f"{is_given[is_known].mean():.0%}", f"{covers:.1%}"]


def exponents(config: Config, duration: float, transient: float = 0) -> xr.Dataset:
    measure = {"lyapunov": {"duration": duration, "transient": transient}}
    return dpchaos.run(config | QUICK | {"measure": measure})


def of_limit(run: xr.Dataset, truth: xr.DataArray) -> Trial:
    return Trial(run.lyapunov_low, run.lyapunov_high, truth.transpose(*run.lyapunov.dims))


def free_exponents() -> tuple[list[list[str]], float]:
    """Also gives the median width in strong chaos, in units of two standard errors."""
    ratios = [0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1, 2, 3, 10]
    config = {"sweep": {"energy_ratio": ratios}, "ensemble": {"count": 64, "seed": 27}}
    limit = exponents(config, LONG, LONG / 2).lyapunov
    limit = limit.where(limit * LONG / 2 > 18, 0)  # A regular orbit's tangent grows far less.
    is_strong = (limit > 0) & ((limit > 0).mean("member") > 0.9) & (limit.median("member") > 0.5)
    groups = {
        "regular": limit == 0,
        "sticky": (limit > 0) & ~is_strong,
        "strongly chaotic": is_strong,
    }
    runs = [exponents(config, duration) for duration in DURATIONS]
    widths = [
        ((run.lyapunov_high - run.lyapunov_low) / (4 * run.lyapunov_stderr)).where(is_strong)
        for run in runs
    ]
    rows = [
        row(f"Exponents of {name} orbits", (of_limit(run, limit.where(chosen)) for run in runs))
        for name, chosen in groups.items()
    ]
    return rows, float(np.nanmedian(widths))


def damped_exponents() -> Iterator[Trial]:
    """Each orbit comes to rest, where the limit is an eigenvalue of the small-angle equations."""
    mass, stiffness = np.array([[2, 1], [1, 1]]), 9.81 * np.diag([2, 1])
    for upper, lower in (0.01, 0.01), (0.1, 0.1), (0.3, 0), (0, 0.05), (1, 1), (20, 5):
        friction = np.array([[upper + lower, -lower], [-lower, lower]])
        rates = np.vstack([np.eye(4)[2:], -np.linalg.solve(mass, np.hstack([stiffness, friction]))])
        config = {
            "pendulum": {"damping1": upper, "damping2": lower},
            "sweep": {"theta1": span(0.2, 3, 5), "theta2": span(-3, 3, 5)},
        }
        for duration in DURATIONS:
            run = exponents(config, duration)
            yield Trial(run.lyapunov_low, run.lyapunov_high, np.linalg.eigvals(rates).real.max())


def driven_exponents() -> Iterator[Trial]:
    """Rests, cycles and strange attractors. The single arm's chaos is often a long transient."""
    two_arms = {"damping1": 0.3, "damping2": 0.2}
    arm = {"m1": 0.5, "m2": 0.5, "com1": 1, "com2": 0, "inertia1": 0, "inertia2": 1}
    one_arm = arm | {"shape": "rigid", "g": 4, "damping1": 0.2}
    for pendulum, key, most in (
        (two_arms, "shake_y", 0.5),
        (two_arms, "shake_x", 0.5),
        (two_arms, "torque1", 20),
        (one_arm, "shake_y", 0.5),
    ):
        config = {
            "pendulum": pendulum,
            "start": {"theta1": 1, "theta2": 0.5},
            "drive": {"frequency": 4},
            "sweep": {key: span(most / 64, most, 64)},
        }
        limit = exponents(config, LONG, LONG / 2).lyapunov
        yield from (of_limit(exponents(config, duration), limit) for duration in DURATIONS)


def chaotic_fractions() -> Iterator[Trial]:
    """Small ensembles on each shell of the transition, against a large one that runs far longer."""

    def fractions(count: int, seed: int, options: Config) -> xr.Dataset:
        shells = {"energy": [7.5, 10, 12.5, 15, 20]}
        config = {"sweep": shells, "ensemble": {"count": count, "seed": seed}}
        return dpchaos.run(config | QUICK | {"measure": {"chaos": options}})

    truth = fractions(600, 0, {"periods": 40_000}).chaotic_fraction
    for seed in range(1, 9):
        for options in [{}, *({"duration": duration} for duration in DURATIONS)]:
            run = fractions(100, seed, options)
            yield Trial(run.chaotic_fraction_low, run.chaotic_fraction_high, truth)


def sobol_indices(measure: str, variable: str) -> Iterator[Trial]:
    def study(count: int, seed: int) -> xr.Dataset:
        overrides = [f"ensemble.count={count}", f"ensemble.seed={seed}", f"measure={measure}"]
        return dpchaos.sensitivity(CONFIGS / "what-matters.yaml", variable, overrides=overrides)

    truth = study(100_000, 0)
    for seed, count in enumerate([32, 256, 1024, 4096] * 8, 1):
        found = study(count, seed)
        for name in f"{variable}_first_order", f"{variable}_total_order":
            yield Trial(found[f"{name}_low"], found[f"{name}_high"], truth[name])


def uncertainty_exponents() -> Iterator[Trial]:
    def trial(fit: xr.Dataset, truth: float) -> Trial:
        reach = 1.96 * fit.exponent_stderr
        return Trial(fit.exponent - reach, fit.exponent + reach, truth)

    # Without gravity, a light arm 2 leaves arm 1 turning evenly, so the boundary is straight.
    straight = {
        "pendulum": {"g": 0, "m2": 1e-9},
        "start": {"omega1": 1},
        "sweep": {"theta1": [1.5, 2.5], "theta2": [-0.5, 0.5]},
        "measure": {"flip": {"duration": 1, "arm": 1}},
    }
    for seed in range(60):
        yield trial(dpchaos.uncertainty_exponent(straight, [0.003, 0.01, 0.03, 0.1], seed=seed), 1)
    basins = CONFIGS / "basins.yaml"
    truth = dpchaos.uncertainty_exponent(basins, pairs=4000).exponent.item()
    for seed in range(1, 41):
        yield trial(dpchaos.uncertainty_exponent(basins, pairs=200, seed=seed), truth)


def open_ended_verdicts() -> str:
    onset = CONFIGS / "chaos-onset.yaml"
    usual = dpchaos.run(onset)
    limit = usual.verdict_time.max("member").max().item()
    longer = dpchaos.run(onset, overrides=["measure.chaos.periods=20000"])
    whole = dpchaos.run(onset, overrides=[f"duration={limit}"])
    is_regular: Array = usual.verdict.values == REGULAR
    late = (longer.verdict.values == CHAOTIC)[is_regular]
    return table(
        [
            "Regular in chaos-onset.yaml",
            "Chaotic in ten times as long",
            "Cost, over all to the limit",
        ],
        [[late.size, f"{late.sum()} ({late.mean():.1%})", usual.wall_time / whole.wall_time]],
    )


def main() -> None:
    warnings.simplefilter("ignore")  # They say that an interval is withheld, which is counted.
    rows, width = free_exponents()
    horizon = "{divergence: {against: start, metric: angles, threshold: 0.5}}"
    times = "{times: [0.5, 1, 2, 3, 4, 6, 8, 12]"
    rows += [
        row("Exponents of damped orbits", damped_exponents()),
        row("Exponents of driven orbits", driven_exponents()),
        row("Chaotic fractions", chaotic_fractions()),
        row("Sobol' indices of a horizon", sobol_indices(horizon, "divergence_time")),
        row("Sobol' indices of a position", sobol_indices(f"{{trajectory: {times}}}}}", "x2")),
        row(
            "Sobol' indices of a separation",
            sobol_indices(f"{{divergence: {times}, against: start}}}}", "separation"),
        ),
        row("Uncertainty exponents", uncertainty_exponents()),
    ]
    print(table(["Interval", "Trials", "Given", "Of those, holding the truth"], rows), end="")
    print(f"In strong chaos, the median interval is {width:.2f} times two standard errors.\n")
    print(open_ended_verdicts(), end="")


if __name__ == "__main__":
    main()
