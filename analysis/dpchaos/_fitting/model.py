"""The numbers that are fitted, and the engine's motion for them.

A model is an array. First come B, C, P and Q, the two dampings, the two dry frictions and the two
drags times l1^3, each over A. Then comes l2 / l1, which says where the drag on arm 2 acts. Last,
for each file, come the measured values of the two angles at which the model's are 0.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from .. import _engine
from .._results import Array, in_memory

B, C, P, Q, D1, D2, F1, F2, K1, K2, REACH = range(11)
FRICTION = slice(D1, REACH)
PHYSICS, ZEROS = slice(REACH + 1), slice(REACH + 1, None)
KINDS = {"viscous": [D1, D2], "dry": [F1, F2], "air": [K1, K2]}
STANDARD_GRAVITY = 9.81


def numbers_of(kinds: Iterable[str]) -> list[int]:
    return [number for kind in kinds for number in KINDS[kind]]


def zeros_of(model: Array, files: Array) -> Array:
    """By arm, after the axes of `files`."""
    return np.asarray(model[ZEROS].reshape(-1, 2)[files])


def is_physical(model: Array) -> bool:
    return bool(
        np.isfinite(model).all()
        and 1e-20 < model[Q] < 1e20
        and model[C] > 1e-8
        and model[B] < 1e8
        and model[C] ** 2 < (1 - 1e-5) * model[B]
        and model[REACH] > 0
    )


def mode_frequencies(model: Array) -> Array:
    return np.array(_engine.mode_frequencies(list(model[PHYSICS])))


def swing_time(model: Array) -> float:
    """The period of the slow mode."""
    return float(2 * np.pi / mode_frequencies(model)[0])


def energies(model: Array, states: Array) -> Array:
    """Over A."""
    found = _engine.energies(list(model[PHYSICS]), np.ascontiguousarray(states).tobytes())
    return np.frombuffer(found).reshape(states.shape[:-1])


def _rows(starts: Array) -> bytes:
    return bytes(np.clip(np.nan_to_num(starts), -1e6, 1e6).tobytes())


def exponents(model: Array, starts: Array, swings: float) -> Array:
    """Of the orbits without friction, so that each keeps the energy of its start."""
    free = model[PHYSICS].copy()
    free[FRICTION] = 0
    pendulum = _engine.pendulum_with(list(free), 1, model[Q] / model[C], 0.5, None)
    # The first swings only turn the displacement towards the direction in which it grows.
    swing = swing_time(model)
    lyapunov = {"duration": (swings + 2) * swing, "transient": 2 * swing}
    config = _engine.Config.build(
        "rigid",
        pendulum,
        {"lyapunov": lyapunov},
        starts=_rows(starts),
        tolerance=1e-9,
        max_steps=1e5,
    )
    return np.ravel(in_memory(config, 0, lambda _: None)[0].lyapunov.values)


def _followed(model: Array, starts: Array, times: Array, directions: Sequence[int]) -> Array:
    most_steps = 1000 + 3000 * times.max() / swing_time(model)
    found = _engine.follow_pieces(
        list(model[PHYSICS]), _rows(starts), times.astype(float).tobytes(), directions, most_steps
    )
    return np.frombuffer(found).reshape(len(starts), len(directions) or 1, times.shape[1], -1)


def follow(model: Array, starts: Array, times: Array) -> Array:
    """The states by start, time and component. Each start has a row of times that never fall."""
    return _followed(model, starts, times, [])[:, 0].copy()


def derivatives(model: Array, starts: Array, times: Array, numbers: Sequence[int]) -> Array:
    """Of the angles: by start, time and arm, and last by the start's four numbers and these."""
    # Friction changes its way at events, which the engine looks for only where it is above 0.
    model, rough = model.copy(), [each for each in numbers if F1 <= each <= K2]
    model[rough] = np.maximum(model[rough], 1e-30)
    directions = [0, 1, 2, 3, *(4 + each for each in numbers)]
    return np.moveaxis(_followed(model, starts, times, directions), 1, -1)
