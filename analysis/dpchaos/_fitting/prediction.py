"""How long the model stays with motion that it was not fitted to."""

from typing import NamedTuple

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array
from .errors import Errors
from .model import exponents, follow, is_physical, swing_time, zeros_of

THRESHOLD = 0.1  # rad, in either angle.
_MOST_TRIES = 48
_LEADS = 400  # At which the errors are stored.
_SWINGS = 40  # Over which an exponent is found.
_CHAOTIC_GROWTH = 8  # Its logarithm in that time. A regular orbit's neighbours part far less.


class Prediction(NamedTuple):
    piece: int
    began: float  # The time of the last sample that it knew.
    samples: Array  # Those that it predicts.
    angles: Array
    error: Array  # The larger of the two.
    horizon: float
    has_parted: bool  # If not, it held to its last sample, and the horizon is at least that.


class Chaos(NamedTuple):
    """The part of the record that is chaotic."""

    pieces: Array  # A mask.
    exponent: float  # The median, in 1/s.
    horizon: float  # The median of the predictions that begin there, or NaN.
    is_horizon_known: bool
    allowed: float  # By that exponent and the error of the starts.


class Predictions(NamedTuple):
    each: list[Prediction]
    leads: Array
    errors: Array  # By prediction and lead: the largest so far.
    median: float
    is_median_known: bool  # If not, it is at least that.
    exponents: Array  # By piece: of the model at that energy, in 1/s.
    start_error: float  # What the noise leaves unknown of each start, in rad.
    chaos: Chaos | None


def _predict(errors: Errors, kinds: list[str], piece: int, longest: float) -> Prediction | None:
    """From the end of a piece, with a model that has seen nothing of what it then predicts."""
    found = errors.found
    pieces, record = found.pieces, found.pieces.record
    first, known = pieces.first[piece], pieces.end[piece] - 1
    trial_end = np.searchsorted(record.trial, record.trial[first], "right")
    reach = np.searchsorted(record.time[known:trial_end], record.time[known] + longest)
    samples = np.arange(known + 1, known + reach)
    if samples.size < 5:
        return None
    unseen = (pieces.first > first) & (pieces.first <= samples[-1])
    if (found.is_good & ~unseen).sum() < 2:
        return None
    move = errors.move_without(unseen, kinds)
    model, start = found.model + move, found.starts[piece] + errors.linear.responses[piece] @ move
    if not is_physical(model):
        return None
    times = record.time[samples] - record.time[first]
    angles = follow(model, start[None], times[None])[0, :, :2]
    misses = abs(wrapped(record.angles[samples] - zeros_of(model, pieces.files[piece]) - angles))
    error = np.nan_to_num(misses.max(axis=1), nan=np.pi)
    # One stray frame is no parting.
    error = np.median([np.r_[error[0], error[:-1]], error, np.r_[error[1:], error[-2]]], axis=0)
    parted = np.flatnonzero(error > THRESHOLD)
    began = record.time[known]
    horizon = record.time[samples[parted[0] if parted.size else -1]] - began
    return Prediction(piece, began, samples, angles, error, horizon, parted.size > 0)


def _median_horizon(each: list[Prediction]) -> tuple[float, bool]:
    """By Kaplan and Meier's estimate, which allows for predictions that ran out of record."""
    holding = 1.0
    ordered = sorted(each, key=lambda one: (one.horizon, not one.has_parted))
    for i, one in enumerate(ordered):
        holding *= 1 - one.has_parted / (len(ordered) - i)
        if holding <= 0.5 + 1e-9:
            return one.horizon, True
    return ordered[-1].horizon, False


def predict(errors: Errors, kinds: list[str]) -> Predictions | None:
    """Nothing if the record is too short to spare any of it."""
    found = errors.found
    pieces, record = found.pieces, found.pieces.record
    swing = swing_time(found.model)
    longest = min(30 * swing, 0.6 * record.time.size * record.step)
    trial_ends = record.time[np.searchsorted(record.trial, record.trial[pieces.first], "right") - 1]
    left = np.minimum(trial_ends - record.time[pieces.end - 1], longest) * found.is_good
    able = np.flatnonzero(left >= 0.5 * left.max())
    chosen = able[np.unique(np.linspace(0, able.size - 1, _MOST_TRIES).round().astype(int))]
    each = [one for piece in chosen if (one := _predict(errors, kinds, piece, longest))]
    if not each:
        return None
    leads = np.linspace(0, left.max(), _LEADS + 1)[1:]
    curves = ((record.time[one.samples] - one.began, one.error) for one in each)
    table = [np.interp(leads, x, np.maximum.accumulate(y), right=np.nan) for x, y in curves]
    start_error = found.rms * float(np.sqrt(np.median(errors.linear.leverages[chosen])))
    rates = np.where(found.is_good, exponents(found.model, found.starts, _SWINGS), np.nan)
    is_chaotic = rates * _SWINGS * swing > _CHAOTIC_GROWTH
    chaos = None
    if is_chaotic.sum() > 1:
        exponent = float(np.median(rates[is_chaotic]))
        there = [one for one in each if is_chaotic[one.piece]]
        horizon, is_known = _median_horizon(there) if there else (np.nan, False)
        allowed = np.log(THRESHOLD / start_error) / exponent
        # Chaos that ends before the errors have grown sets no limit.
        is_limit = 0 < allowed < np.inf and not horizon > 2 * allowed
        chaos = Chaos(is_chaotic, exponent, horizon, is_known, allowed if is_limit else np.nan)
    return Predictions(
        each, leads, np.array(table), *_median_horizon(each), rates, start_error, chaos
    )
