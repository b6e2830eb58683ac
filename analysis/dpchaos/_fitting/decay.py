"""How the energy falls over the whole record, and how that of the fitted pendulum does."""

from typing import NamedTuple

import numpy as np

from .._results import Array
from .model import energies, follow
from .solution import Solution

_TWINS = 31


class Decay(NamedTuple):
    """By piece, at its middle, and over the energy of the first. NaN where it does not fit."""

    time: Array
    measured: Array
    modelled: Array  # Of one orbit from the start of each unbroken chain of pieces.
    # The least and the most, with twins of that orbit. In chaos each dies down differently.
    least: Array
    most: Array
    chain_began: Array


def energy_decay(found: Solution) -> Decay:
    pieces, good = found.pieces, found.is_good
    middles = (pieces.end - pieces.first - 1) // 2
    time = pieces.record.time[pieces.first + middles]
    states = found.states[np.arange(time.size), middles]
    measured = np.where(good, energies(found.model, states), np.nan)
    modelled, began = np.full((1 + _TWINS, time.size), np.nan), np.full(time.size, np.nan)
    breaks = np.flatnonzero((pieces.to_next[:-1] == 0) | ~good[:-1] | ~good[1:]) + 1
    offsets = np.outer(np.linspace(0, 2 * found.rms, 1 + _TWINS), [1, -1, 0, 0])
    for chain in np.split(np.arange(time.size), breaks):
        if good[chain[0]]:
            began[chain] = pieces.record.time[pieces.first[chain[0]]]
            times = np.tile(time[chain] - began[chain], (len(offsets), 1))
            orbits = follow(found.model, found.starts[chain[0]] + offsets, times)
            modelled[:, chain] = energies(found.model, orbits)
    first = measured[good][0]
    modelled /= first
    return Decay(
        time, measured / first, modelled[0], modelled.min(axis=0), modelled.max(axis=0), began
    )
