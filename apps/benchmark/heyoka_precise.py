"""Single orbits by heyoka in arbitrary precision, for unit point masses and lengths."""

import time
from typing import Any

import heyoka as hy
import numpy as np
from harness import Array
from heyoka_flip import VARIABLES, equations


def _solver(bits: int, with_flips: bool) -> Any:
    top = hy.real(np.pi, bits)
    events = [hy.t_event(angle**2 - top**2, fp_type=hy.real) for angle in VARIABLES[:2]]
    return hy.taylor_adaptive(
        equations(),
        [hy.real(0, bits)] * 4,
        t_events=events if with_flips else [],
        fp_type=hy.real,
        prec=bits,
    )


def _follow(solver: Any, angles: Array, duration: float) -> Any:
    """From rest, and returns how it ended."""
    solver.time = hy.real(0, solver.prec)
    solver.state[:] = [hy.real(float(each), solver.prec) for each in (*angles, 0, 0)]
    if solver.with_events:
        solver.reset_cooldowns()
    return solver.propagate_until(hy.real(duration, solver.prec))[0]


def flip_times(starts: Array, duration: float, bits: int) -> Array:
    solver = _solver(bits, True)
    return np.array(
        [
            np.nan
            if _follow(solver, each, duration) == hy.taylor_outcome.time_limit
            else float(solver.time)
            for each in starts
        ]
    )


def final_states(starts: Array, duration: float, bits: int) -> tuple[Array, float]:
    """And the seconds that each start took, without compilation."""
    solver, states = _solver(bits, False), []
    began = time.perf_counter()
    for each in starts:
        _follow(solver, each, duration)
        states.append([float(value) for value in solver.state])
    return np.array(states), (time.perf_counter() - began) / len(starts)
