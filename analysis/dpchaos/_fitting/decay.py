"""How the energy falls, and which law of friction would make it fall so."""

from typing import NamedTuple

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import nnls

from .._results import Array
from .model import D1, D2, energies
from .shooting import Solution


class Decay(NamedTuple):
    """Energies are over A, and the means over each piece."""

    measured: Array
    modelled: Array  # As the fitted dampings would lower it.
    viscous_misfit: float  # Of the best viscous law, as a share of the energy that is lost.
    other_misfit: float  # The same, if dry friction and air drag may help.
    other_law: str  # Which of those two then takes more of the loss.


def energy_decay(found: Solution) -> Decay:
    pieces, good = found.pieces, found.is_good
    weights = pieces.filled / pieces.filled.sum(axis=1, keepdims=True)
    states = np.nan_to_num(found.states)
    measured = (energies(found.model, np.ascontiguousarray(states[:, :-1])) * weights).sum(axis=1)

    # The slots that are not filled move to the piece's end, where they take no time.
    at_end = np.column_stack([~pieces.filled, np.ones(len(states), bool)])
    times = np.where(at_end, pieces.to_next[:, None], np.pad(pieces.times, ((0, 0), (0, 1))))
    omega = np.where(at_end[..., None], states[:, -1:, 2:], states[..., 2:])
    speeds = abs(np.stack([omega[..., 0], omega[..., 1] - omega[..., 0]], -1))
    powers = np.concatenate([speeds**2, speeds, abs(omega) ** 3, speeds[..., 1:] ** 3], -1)
    within = cumulative_trapezoid(powers, times[..., None], axis=1, initial=0)
    lost = (within[:, :-1] * weights[..., None]).sum(axis=1)
    lost[1:] += within[:-1, -1].cumsum(axis=0)

    # Each unbroken chain of pieces has its own first energy.
    chain = np.cumsum(np.r_[True, (pieces.to_next[:-1] == 0) | ~good[:-1]])[good]
    rows = np.column_stack([lost, -measured])[good]
    since = rows - rows[np.searchsorted(chain, chain)]
    modelled = np.full(len(states), np.nan)
    modelled[good] = measured[good] + since[:, -1] - since[:, :2] @ found.model[[D1, D2]]

    counts = np.bincount(chain)[chain]
    rows -= np.stack([np.bincount(chain, each)[chain] / counts for each in rows.T], 1)
    sizes = np.linalg.norm(rows, axis=0) + 1e-300
    rows /= sizes
    shares, other = nnls(rows[:, :-1], rows[:, -1], maxiter=1000)
    viscous = nnls(rows[:, :2], rows[:, -1], maxiter=1000)[1]
    law = "dry friction" if shares[2:4].sum() > shares[4:].sum() else "air drag"
    return Decay(np.where(good, measured, np.nan), modelled, viscous, other, law)
