"""Maps of the largest exponent, beside heyoka's tangent equations."""

from functools import partial
from typing import Any

import heyoka as hy
import numpy as np
from harness import Array, Config, engine_seconds, run, stored, table
from heyoka_flip import VARIABLES, equations
from work_precision import (
    COST_OVER,
    ERROR_AFTER,
    STARTS,
    SWEEP,
    Point,
    batches,
    cheapest,
    cost_at,
    cost_of,
    in_quad,
    propagate,
    quad_solver,
)

# The metric and the first tangent are those of lib/kernel/neighbours.hpp.
SCALE = np.array([[1], [1], [9.81**-0.5], [9.81**-0.5]])
TANGENT = np.array([[0.1], [0.7], [0.5], [-0.5]]) / SCALE
WITH_TANGENT = np.vstack([STARTS, np.broadcast_to(TANGENT, STARTS.shape)])


def tangent_equations() -> list[tuple[Any, Any]]:
    tangent = hy.make_vars("u1", "u2", "u3", "u4")
    rates = [
        hy.sum([hy.diff(rate, x) * u for x, u in zip(VARIABLES, tangent, strict=True)])
        for _, rate in equations()
    ]
    return equations() + list(zip(tangent, rates, strict=True))


def exponent_of(ends: Array) -> Array:
    return np.asarray(np.log(np.linalg.norm(SCALE * ends[4:], axis=0)) / ERROR_AFTER)


def config(integrator: Config, duration: float) -> Config:
    return {"sweep": SWEEP, "integrator": integrator, "duration": duration, "measure": "lyapunov"}


def renormalised_seconds(candidates: list[Any]) -> float:
    """A tangent left to grow would swamp heyoka's step control. Scaling it back is not timed."""

    def seconds(batch: Any) -> float:
        state, total = WITH_TANGENT, 0.0
        for _ in range(round(COST_OVER / ERROR_AFTER)):
            state, spent = propagate(batch, state, ERROR_AFTER)
            state[4:] /= np.linalg.norm(SCALE * state[4:], axis=0)
            total += spent
        return total

    return min(map(seconds, candidates))


def lyapunov() -> str:
    system = tangent_equations()
    truth = exponent_of(in_quad(quad_solver(system, compact_mode=True), WITH_TANGENT, ERROR_AFTER))
    peer, ours = [], []
    for tolerance in 10.0 ** -np.arange(4, 16, 2):
        candidates = batches(system, tolerance)
        found = exponent_of(propagate(candidates[0], WITH_TANGENT, ERROR_AFTER)[0])
        cost = cost_of(partial(renormalised_seconds, candidates))
        peer.append(Point(tolerance, float(np.median(abs(found - truth))), cost))
    for tolerance in 10.0 ** -np.arange(4, 15, 0.5):
        integrator = {"tolerance": tolerance}
        run(config(integrator, ERROR_AFTER))
        error = float(np.median(abs(stored("lyapunov").ravel() - truth)))
        timed = partial(engine_seconds, config(integrator, COST_OVER))
        ours.append(Point(tolerance, error, cost_of(timed)))
    costs = {error: (cost_at(peer, error), cheapest(ours, error)) for error in (1e-6, 1e-9, 1e-12)}
    rows = [(f"{error:.0e}", *pair, pair[0] / pair[1]) for error, pair in costs.items()]
    return table(["Error of the exponent", "heyoka", "taylor-cartesian", "Times as fast"], rows)
