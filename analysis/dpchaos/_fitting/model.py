"""The numbers that are fitted, and the engine's motion for them.

A model is an array of B, C, P, Q, d1 and d2, each over A, and then the measured values of the two
angles at which the model's are 0.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from .. import _engine
from .._results import STATE, Array, in_memory

B, C, P, Q, D1, D2 = range(6)
ZEROS = slice(6, 8)
STANDARD_GRAVITY = 9.81


def coefficients(model: Array) -> list[float]:
    return [1.0, *model[:6]]


def is_physical(model: Array) -> bool:
    return bool(
        np.isfinite(model).all()
        and 1e-20 < model[Q] < 1e20
        and model[C] > 1e-8
        and model[B] < 1e8
        and model[C] ** 2 < (1 - 1e-5) * model[B]
    )


def mode_frequencies(model: Array) -> Array:
    return np.array(_engine.mode_frequencies(coefficients(model)))


def energies(model: Array, states: Array) -> Array:
    """Over A."""
    return np.frombuffer(_engine.energies(coefficients(model), states.tobytes())).reshape(
        states.shape[:-1]
    )


def run_model(
    model: Array, starts: Array, measure: Mapping[str, Any], most_steps: float
) -> xr.Dataset:
    """A start that takes more steps than that has flown off, and fails."""
    pendulum = _engine.pendulum_with(coefficients(model), model[Q] / model[C], 0.5, None)
    rows = np.clip(np.nan_to_num(starts), -1e6, 1e6).tobytes()
    config = _engine.Config.build(
        "rigid",
        pendulum,
        measure,
        starts=rows,
        tolerance=1e-12,
        max_steps=int(most_steps),
        in_angles=True,
        verify=False,  # A model is far less exact than its integration.
    )
    return in_memory(config, 0, lambda _: None)[0]


def follow(model: Array, starts: Array, times: Array, step: float) -> Array:
    """The states by start, time and component. Each start has its own row of times, from 0.

    The engine samples all starts at the same times, so others are interpolated. Multiples of `step`
    need not be.
    """
    duration = max(times.max(), step)
    pace = max(np.percentile(abs(starts[:, 2:]), 99), mode_frequencies(model)[0])
    is_even = abs(times / step - np.round(times / step)).max() < 1e-4
    every = step if is_even else max(min(step, 0.05 / pace), step / 16)
    count = int(duration / every + 1e-4) + 2
    trajectory = {"every": every, "duration": (count - 1) * every, "variables": STATE}
    result = run_model(model, starts, {"trajectory": trajectory}, 100 + 10 * duration / step)
    before = np.minimum((times / every + 1e-4).astype(int), count - 2)
    s = times / every - before
    states = np.empty((*times.shape, 4))
    for arm in range(2):
        (angle0, angle1), (rate0, rate1) = (
            [np.take_along_axis(result[name].values, before + i, 1) for i in range(2)]
            for name in STATE[arm::2]
        )
        # Hermite's cubic through both ends.
        slope = (angle1 - angle0) / every
        second, third = 3 * slope - 2 * rate0 - rate1, rate0 + rate1 - 2 * slope
        states[..., arm] = angle0 + every * s * (rate0 + s * (second + s * third))
        states[..., arm + 2] = rate0 + s * (2 * second + 3 * s * third)
    return states
