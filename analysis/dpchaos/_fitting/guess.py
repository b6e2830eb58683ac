"""A first model, by linear regression on the smoothed motion. Nothing is integrated."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d

from .._engine import equation_terms
from .._numerics.angles import wrapped
from .._results import Array
from .model import PHYSICS, REACH, ZEROS, B, C, P, Q
from .record import Record


class Unusable(Exception):
    """The record allows no fit as it was read. The message completes "because"."""


@dataclass(frozen=True)
class Guess:
    model: Array
    states: Array  # At each sample, with the measured angles. NaN where too few lie together.
    pace: float  # The typical angular frequency of the motion.
    noise: float
    misfit: float  # The share of the accelerations that the equations leave unexplained.


def _unwrapped(angles: Array) -> Array:
    """Each step is taken to be like those around it, so it may be more than half a turn."""
    steps = np.diff(angles, axis=0)
    usual = np.unwrap(np.angle(gaussian_filter1d(np.exp(1j * steps), 0.6, axis=0)), axis=0)
    usual -= 2 * np.pi * np.round(np.median(usual, axis=0) / (2 * np.pi))
    usual = np.where(abs(usual) < 5, usual, wrapped(usual))
    return np.concatenate([angles[:1], usual + wrapped(steps - usual)]).cumsum(axis=0)


def _without_spikes(angles: Array) -> Array:
    """A frame that is far from where its four neighbours put it takes that place."""
    angles = angles.copy()
    for _ in range(2):
        misses = np.diff(angles, 4, axis=0) / 6
        size = np.pad(abs(misses), ((1, 1), (0, 0)))
        is_peak = size[1:-1] > np.maximum(size[2:], size[:-2])
        is_spike = is_peak & (size[1:-1] > 6 * np.percentile(size, 90, axis=0))
        angles[2:-2] -= np.where(is_spike, misses, 0)
    return angles


def _noise_and_pace(runs: list[Array], step: float) -> tuple[float, float]:
    roughness = np.concatenate([np.diff(each, 6, axis=0) for each in runs])
    noise = float(np.sqrt(np.mean((1.48 * np.median(abs(roughness), axis=0)) ** 2) / 924))
    lag = 1
    while any(len(each) > 4 * lag for each in runs):
        steps = [each[lag:] - each[:-lag] for each in runs]
        bends = np.concatenate([each[lag:] - each[:-lag] for each in steps])
        bend, move = (np.sqrt(np.mean(each**2)) for each in (bends, np.concatenate(steps)))
        if bend > 12 * noise + 1e-12:
            return noise, float(bend / move / (lag * step))
        lag += 1 + lag // 3
    raise Unusable(
        "the motion is not clearly larger than the noise, or changes too much from one frame to "
        "the next"
    )


def _solve(rows: Array, target: Array) -> tuple[Array, float]:
    """Rows that fit badly, as where a hand holds the pendulum, lose their weight."""
    weights = np.ones(target.size)
    for _ in range(6):
        found = np.linalg.lstsq(rows * weights[:, None], target * weights, rcond=None)[0]
        misses = rows @ found - target
        weights = 1 / np.hypot(1, misses / (2 * np.percentile(abs(misses), 75) + 1e-300))
    return found, float(np.percentile(abs(misses), 90) / (np.percentile(abs(target), 90) + 1e-300))


def _regression(motions: list[Array], width: float) -> tuple[Array, float]:
    """Each motion has the angles and two of their derivatives, at even times."""

    def terms(zeros: Array) -> Array:
        """By row, coefficient and equation. Smoothing the terms keeps the equations true."""
        shift, edge, runs = np.pad(zeros, (0, 4)), int(2 * width) + 1, []
        for motion in motions:
            raw = np.frombuffer(equation_terms((motion - shift).tobytes())).reshape(-1, 7, 2)
            runs.append(gaussian_filter1d(raw, width, axis=0)[edge : -edge : 1 + int(width)])
        return np.concatenate(runs)

    # A sine with an unknown zero is a sum of a sine and a cosine.
    plain = terms(np.zeros(2))
    if len(plain) < 16:
        raise Unusable("too few frames follow each other without a gap")
    zeros = np.zeros(2)
    for arm, turned in enumerate(map(terms, np.pi / 2 * np.eye(2))):
        rows = np.stack([each[:, 1 + i, arm] for i in (P + arm, C) for each in (plain, turned)], 1)
        found = _solve(rows, -plain[:, arm, arm])[0]
        zeros[arm] = np.arctan2(found[1], found[0])
    upright = terms(zeros)
    (c1, p), first = _solve(upright[:, [1 + C, 1 + P], 0], -upright[:, 0, 0])
    (c2, q), second = _solve(upright[:, [1 + C, 1 + Q], 1], -upright[:, 1 + B, 1])
    model = np.r_[np.zeros(REACH), 1, zeros]
    coupling = np.clip(abs(c1 * c2), 1e-6, 0.995)
    shrink = np.sqrt(coupling / abs(c1 * c2))
    model[[B, C, P, Q]] = abs(c1 / c2), abs(c1) * shrink, abs(p), abs(q * c1 / c2)
    if (c1 if abs(c1) > abs(c2) else c2) < 0:  # A counterweight holds the joint above the pivot.
        model[P] *= -1
        model[ZEROS.start] += np.pi
    return model, float(np.hypot(first, second))


def _of_one_file(record: Record) -> Guess:
    step = record.step
    runs = [each for each in record.runs(3.5 * step) if each.stop - each.start > 8]
    if not runs:
        raise Unusable("too few frames follow each other without a gap")
    times = [record.time[each] - record.time[each.start] for each in runs]
    grids = [np.arange(0, each[-1] + 1e-3 * step, step) for each in times]
    even = [
        _without_spikes(make_interp_spline(time, _unwrapped(record.angles[run]))(grid))
        for run, time, grid in zip(runs, times, grids, strict=True)
    ]
    noise, pace = _noise_and_pace([each for each in even if len(each) > 6], step)
    blur = 0.12 / (pace * step)
    fine = int(np.clip(np.ceil(pace * step / 0.15), 1, 8))
    states = np.full((record.time.size, 4), np.nan)
    motions = []
    for run, time, grid, angles in zip(runs, times, grids, even, strict=True):
        if blur > 0.4:
            # Reflecting it in its end points keeps the velocities there.
            pad = int(4 * blur) + 1
            longer = np.pad(angles, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
            angles = gaussian_filter1d(longer, blur, axis=0)[pad:-pad]
        spline = make_interp_spline(grid, angles, min(5, grid.size - 1))
        states[run] = np.hstack([spline(time), spline(time, 1)])
        at = np.arange(0, grid[-1], step / fine)
        motions.append(np.hstack([spline(at, order) for order in range(3)]))
    model, misfit = _regression(motions, 0.4 * fine / (pace * step))
    return Guess(model, states, pace, noise, misfit)


def first_guess(record: Record) -> Guess:
    """Each file has its own zeros, and may have its own rate."""
    files = [_of_one_file(record.part(record.file == each)) for each in np.unique(record.file)]
    best = min(files, key=lambda each: each.misfit)
    model = np.concatenate([best.model[PHYSICS], *(each.model[ZEROS] for each in files)])
    states = np.concatenate([each.states for each in files])
    noise = float(np.sqrt(np.mean([each.noise**2 for each in files])))
    return Guess(model, states, max(each.pace for each in files), noise, best.misfit)
