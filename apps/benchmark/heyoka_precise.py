"""Single orbits by heyoka with more digits than doubles have, for unit point masses and lengths."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import heyoka as hy
import numpy as np
from harness import Array
from heyoka_flip import VARIABLES, equations

# The bits of x86's long double, of quad precision at three tolerances, and of MPFR's numbers.
LADDER = (64, 75, 94, 113, 128, 144, 160, 176, 192, 230)


def _number_of(bits: int) -> Callable[[float], Any]:
    """The cheapest type that has so many bits."""
    if bits <= 113:
        return np.longdouble if bits <= 64 else hy.real128
    return lambda value: hy.real(value, bits)


@cache
def _solver(bits: int, with_flips: bool) -> Any:
    number = _number_of(bits)
    kind = type(number(0.0))
    events = [hy.t_event(angle**2 - number(np.pi) ** 2, fp_type=kind) for angle in VARIABLES[:2]]
    return hy.taylor_adaptive(
        equations(),
        [number(0.0)] * 4,
        tol=number(2.0 ** (1 - bits)),
        t_events=events if with_flips else [],
        fp_type=kind,
    )


def _follow(bits: int, with_flips: bool, angles: Array, duration: float) -> tuple[Any, float]:
    """From rest. Returns the solver, and the seconds that it took without compilation."""
    solver, number = _solver(bits, with_flips), _number_of(bits)
    began = time.perf_counter()
    solver.time = number(0.0)
    solver.state[:] = [number(float(each)) for each in (*angles, 0, 0)]
    if with_flips:
        solver.reset_cooldowns()
    solver.propagate_until(number(duration))
    return solver, time.perf_counter() - began


def flip_time(angles: Array, duration: float, bits: int) -> tuple[float, float]:
    """NaN if there is no flip, and the seconds that it took."""
    solver, seconds = _follow(bits, True, angles, duration)
    return float(solver.time) if float(solver.time) < duration else np.nan, seconds


def final_state(angles: Array, duration: float, bits: int) -> tuple[Array, float]:
    solver, seconds = _follow(bits, False, angles, duration)
    return np.array([float(value) for value in solver.state]), seconds
