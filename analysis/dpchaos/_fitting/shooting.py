"""The fit itself. Chaos defeats one long shot, so each short piece gets a start of its own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array
from .guess import Guess, Unusable
from .model import FRICTION, REACH, B, C, P, Q, is_physical, swing_time, zeros_of
from .pieces import LEAST_IN_PIECE, Pieces
from .record import Record
from .solution import Freedom, Solution, bounded_move, squares, usual_reach

OnStep = Callable[[], object]  # Shows progress.
_FEWEST_LONG_PIECES = 12


def _improved(now: Solution, free: Array) -> tuple[Solution, float]:
    """One step of Gauss and Newton, and the share of the squares that it has saved."""
    pieces, linear, good = now.pieces, now.linear(free), now.is_good
    move = bounded_move(now.model, free, *linear.sums(good))
    caps = 2 * now.kept.sum(axis=1) * now.worst_rms**2

    def cost(sums: Array, share: float) -> float:
        miss = linear.reach_miss - share * move[REACH]
        return float(np.minimum(sums, caps).sum() + linear.reach_weight * miss**2)

    before = cost(squares(now.residuals, now.kept), 0)
    # A piece that is lost may find its way from where the one before it ends.
    handed_on = np.roll(np.where(pieces.to_next[:, None] > 0, now.states[:, -1], np.nan), 1, 0)
    handed_on = np.where(np.isnan(handed_on), now.starts, handed_on)
    for share in (1, 0.4, 0.1, 0.01, 0):
        model = now.model + share * move
        if not is_physical(model):
            continue
        led = now.starts + share * linear.responses @ move
        choices = np.array([led + linear.own_moves, led + 0.3 * linear.own_moves, led, handed_on])
        states = pieces.follow(model, choices)
        sums = squares(pieces.residuals(model, states), now.kept)
        best = sums.argmin(axis=0), np.arange(len(led))
        after = cost(sums[best], share)
        if after <= before:
            rescued = (sums[best] < 0.5 * squares(now.residuals, now.kept))[~good].any()
            found = replace(now, model=model, starts=choices[best], states=states[best])
            return found, 1 if rescued else 1 - after / (before + 1e-300)
    return now, 0


def _without_stray_frames(now: Solution) -> Solution:
    size = np.linalg.norm(now.residuals, axis=2)
    own = np.nanmedian(np.where(now.pieces.filled, size, np.nan), axis=1, keepdims=True)
    limit = np.maximum(6 * np.maximum(own, np.median(own)), 0.02 * now.pieces.record.spread)
    return replace(now, kept=now.pieces.filled & (size <= limit))


def refine(now: Solution, freedom: Freedom, finely: bool, on_step: OnStep) -> Solution:
    """Until a step gains nothing that the noise would not hide."""
    enough = 0.05 / now.kept.sum() if finely else 0.01
    for _ in range(25):
        before = now.kept
        now, gain = _improved(now, freedom.directions(now.model.size))
        on_step()
        if gain < 0.3:
            now = _without_stray_frames(now)
        if now.rms < 1e-11 or (gain < enough and (now.kept == before).mean() > 1 - enough):
            break
    return now


def _begin(pieces: Pieces, model: Array, at_samples: Array, pace: float) -> Solution:
    starts = at_samples[pieces.first]
    for i in np.flatnonzero(np.isnan(starts).any(axis=1)):
        speed = wrapped(pieces.angles[i, 1] - pieces.angles[i, 0]) / pieces.times[i, 1]
        starts[i] = [*(pieces.angles[i, 0] - zeros_of(model, pieces.files[i])), *speed]
    starts[:, :2] = wrapped(starts[:, :2])
    return Solution(pieces, model, starts, pieces.follow(model, starts), pieces.filled, pace)


def _at_samples(found: Solution, elsewhere: Array) -> Array:
    """The fitted state at each of the record's samples that is in a good piece."""
    states, good = elsewhere.copy(), found.pieces.filled & found.is_good[:, None]
    states[found.pieces.samples[good]] = found.states[:, :-1][good]
    return states


def usual_piece(record: Record, guess: Guess) -> float:
    """About three quarters of a swing, or less if that gives fewer than a dozen pieces."""
    swing = min(0.75 * swing_time(guess.model), 5 / guess.pace)
    seconds = max(min(swing, record.time.size * record.step / 12), 8 * record.step)
    return float(f"{seconds:.2g}")


def shoot(
    record: Record, guess: Guess, length: float, freedom: Freedom, on_step: OnStep
) -> Solution:
    """Short pieces forgive a rough guess, so it begins with those and doubles their length."""
    model = guess.model.copy()
    model[REACH] = usual_reach(model)
    if not is_physical(model):
        raise Unusable("no double pendulum moves like this")
    shortest = max(2 / guess.pace, (LEAST_IN_PIECE + 1) * record.step)
    states = guess.states - np.pad(zeros_of(model, record.file), ((0, 0), (0, 2)))
    # One kind of friction is enough to find the motion, and the smooth one is the fastest.
    simple = Freedom(freedom.kinds[:1], True)
    for halvings in range(max(round(np.log2(length / shortest)), 0), -1, -1):
        first = _begin(Pieces(record, length / 2**halvings), model, states, guess.pace)
        found = refine(first, simple, False, on_step)
        model, states = found.model, _at_samples(found, states)
    found.model[REACH] = usual_reach(model)
    return refine(found, freedom._replace(knows_reach=True), False, on_step)


def best_shot(
    record: Record, guess: Guess, length: float, freedom: Freedom, on_step: OnStep
) -> Solution:
    """Noise makes the regression underrate the coupling, so a doubtful fit tries stronger ones."""
    best = shoot(record, guess, length, freedom, on_step)
    for share in (0.3, 0.1):
        if best.is_good.all() and best.rms < 1.3 * guess.noise + 0.01 * record.spread:
            break
        model = guess.model.copy()
        coupling = model[C] ** 2 / model[B]
        stronger = (1 - share * (1 - coupling)) / coupling
        model[[B, P, Q]] /= [stronger, np.sqrt(stronger), stronger**1.5]
        other = shoot(record, replace(guess, model=model), length, freedom, on_step)
        if np.mean(np.log(other.piece_rms / best.piece_rms)) > -0.01:
            break
        best = other
    return best


def lengthened(found: Solution, freedom: Freedom, on_step: OnStep) -> Solution:
    """Longer pieces pin friction down better. They double twice, if the model can follow them."""
    record = found.pieces.record
    states = _at_samples(found, np.full((record.time.size, 4), np.nan))
    most, count = max(1.1 * found.rms, 0.001 * record.spread), found.used.sum()
    for _ in range(2):
        with suppress(Unusable):
            pieces = Pieces(record, 2 * found.pieces.length)
            if pieces.first.size < _FEWEST_LONG_PIECES:
                break
            longer = refine(
                _begin(pieces, found.model, states, found.pace), freedom, False, on_step
            )
            if longer.rms > most or longer.used.sum() < 0.97 * count:
                break
            found, states = longer, _at_samples(longer, states)
    return found


def constrained(
    found: Solution, freedom: Freedom, reach: float | None, on_step: OnStep
) -> Solution:
    """Fits again, from the best model that has no more than this freedom."""
    size, free = found.model.size, freedom.directions(found.model.size)
    move = np.zeros(size)
    if freedom.q_over_c is not None:
        move[Q] = freedom.q_over_c * found.model[C] - found.model[Q]
    if reach is not None:
        move[REACH] = reach - found.model[REACH]
    move[FRICTION] = -found.model[FRICTION] * ~free[FRICTION].any(axis=1)
    linear = found.linear(np.column_stack([free, move]))
    curvature, slope = linear.sums(found.is_good)
    eased = move + bounded_move(found.model + move, free, curvature, slope - curvature @ move)
    move = eased if is_physical(found.model + eased) else move
    model, starts = found.model + move, found.starts + linear.responses @ move
    moved = replace(found, model=model, starts=starts, states=found.pieces.follow(model, starts))
    return refine(moved, freedom, True, on_step)
