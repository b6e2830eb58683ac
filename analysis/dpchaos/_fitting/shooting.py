"""The fit itself. Chaos defeats one long shot, so each short piece gets a start of its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array
from .guess import Guess, Unusable
from .model import D1, D2, ZEROS, B, C, P, Q, follow, is_physical, mode_frequencies
from .record import Record

OnStep = Callable[[], object]  # Shows progress.
LEAST_IN_PIECE = 5
LEAST_PIECES = 4


class Pieces:
    """Arrays by piece and slot. The slots that a piece does not fill repeat its first sample."""

    def __init__(self, record: Record, length: float) -> None:
        self.record, self.length = record, length
        borders: list[tuple[int, int]] = []
        for run in record.runs(max(length / 2, 2.5 * record.step)):
            number = ((record.time[run] - record.time[run.start]) / length + 1e-6).astype(int)
            cuts = [0]
            for cut in np.flatnonzero(np.diff(number)) + 1:
                if min(cut - cuts[-1], number.size - cut) >= LEAST_IN_PIECE:
                    cuts.append(int(cut))
            borders += pairwise(run.start + cut for cut in [*cuts, number.size])
        borders = [(first, end) for first, end in borders if end - first >= LEAST_IN_PIECE]
        if len(borders) < LEAST_PIECES:
            raise Unusable(f"the record is too short for {LEAST_PIECES} pieces of {length:.3g} s")
        self.first, self.end = np.array(borders).T
        slots = np.arange((self.end - self.first).max())
        self.filled = slots < (self.end - self.first)[:, None]
        self.samples = self.first[:, None] + slots * self.filled
        self.times = record.time[self.samples] - record.time[self.first, None]
        self.angles = record.angles[self.samples]
        # The time from each piece's start to the next one's, if that follows at once.
        adjoins = (self.end[:-1] == self.first[1:]) & (np.diff(record.trial[self.first]) == 0)
        to_next = np.diff(record.time[self.first])
        self.to_next = np.append(np.where(adjoins & (to_next < 2.5 * length), to_next, 0), 0)

    def follow(self, model: Array, starts: Array) -> Array:
        """For any number of sets of starts. The last slot is the next piece's start."""
        times = np.column_stack([self.times, self.to_next])
        sets = starts.size // 4 // len(times)
        states = follow(model, starts.reshape(-1, 4), np.tile(times, (sets, 1)), self.record.step)
        return states.reshape(*starts.shape[:-1], -1, 4)

    def residuals(self, model: Array, states: Array) -> Array:
        misses = wrapped(self.angles - model[ZEROS] - states[..., :-1, :2])
        return np.nan_to_num(misses, nan=np.pi)


class Linear(NamedTuple):
    """The least-squares problem near a solution, with each piece's start eliminated."""

    curvatures: Array  # By piece: the normal matrix of the model,
    slopes: Array  # and its right-hand side.
    own_moves: Array  # Of each start, if the model stays.
    responses: Array  # Of each start to the model.
    across: Array  # The derivatives by the model that no start can make up for, by piece and row.
    leverages: Array  # The variance of the angles at each piece's end, over that of the noise.


@dataclass
class Solution:
    pieces: Pieces
    model: Array
    starts: Array
    states: Array  # As Pieces.follow gives them.
    kept: Array  # The slots that count: all but stray frames.
    pace: float

    @cached_property
    def residuals(self) -> Array:
        return self.pieces.residuals(self.model, self.states)

    @cached_property
    def piece_rms(self) -> Array:
        counts = 2 * self.kept.sum(axis=1)
        return np.asarray(np.sqrt(_squares(self.residuals, self.kept) / counts))

    @cached_property
    def worst_rms(self) -> float:
        """A piece that fits worse than this is not free motion, or has not found its start."""
        return float(max(6 * np.median(self.piece_rms), 0.02 * self.pieces.record.spread))

    @property
    def is_good(self) -> Array:
        return self.piece_rms <= self.worst_rms

    @property
    def used(self) -> Array:
        return np.asarray(self.kept & self.is_good[:, None])

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(self.residuals[self.used] ** 2)))

    def scales(self) -> Array:
        """The natural size of each number of the model."""
        b, c, _, q = self.model[:4]
        return np.array([b, c, max(abs(self.model[P]), q), q, self.pace, b * self.pace, 1, 1])

    def linear(self) -> Linear:
        pieces, count = self.pieces, len(self.starts)
        weights = self.kept[..., None]

        def derivative(states: Array, step: float) -> Array:
            change = np.nan_to_num(states[..., :-1, :2] - self.states[:, :-1, :2])
            return np.asarray((change * weights / step).reshape(count, -1))

        nudges = 1e-7 * pieces.record.spread * np.array([1, 1, self.pace, self.pace])
        nudged = [pieces.follow(self.model, self.starts + each) for each in np.diag(nudges)]
        own = np.stack(list(map(derivative, nudged, nudges)), -1)
        columns = []
        for i, step in enumerate(1e-7 * self.scales()[:6]):
            model = self.model + step * np.eye(8)[i]
            columns.append(derivative(pieces.follow(model, self.starts), step))
        columns += [(weights * arm).reshape(count, -1) for arm in np.eye(2)]
        both = np.stack([*columns, (self.residuals * weights).reshape(count, -1)], -1)
        basis, triangle = np.linalg.qr(own)
        along = basis.swapaxes(1, 2) @ both
        both -= basis @ along
        moves = np.linalg.pinv(triangle) @ along
        products = both[..., :8].swapaxes(1, 2) @ both
        last = 2 * (self.kept * np.arange(self.kept.shape[1])).argmax(axis=1)
        at_end = [(basis[np.arange(count), last + arm] ** 2).sum(axis=1) for arm in range(2)]
        curvatures, slopes, leverages = products[..., :8], products[..., 8], np.mean(at_end, axis=0)
        return Linear(curvatures, slopes, moves[..., 8], -moves[..., :8], both[..., :8], leverages)


def _squares(residuals: Array, kept: Array) -> Array:
    return np.asarray((residuals**2 * kept[..., None]).sum(axis=(-1, -2)))


def solve_within(free: Array, curvature: Array, slope: Array) -> Array:
    """The change of the model, among the combinations of the columns of `free`."""
    matrix = free.T @ curvature @ free
    size = np.sqrt(np.diag(matrix)) + 1e-300
    inverse = np.linalg.inv(matrix / np.outer(size, size) + 1e-13 * np.eye(size.size))
    return np.asarray(free @ (inverse @ (free.T @ slope / size) / size))


def bounded_move(model: Array, free: Array, curvature: Array, slope: Array) -> Array:
    """The best change that leaves no damping below 0."""
    best, least = np.zeros(8), 0.0
    for stopped in ([], [D1], [D2], [D1, D2]):
        move = np.zeros(8)
        move[stopped] = -model[stopped]
        rest = free[:, ~free[stopped].any(axis=0)]
        move += solve_within(rest, curvature, slope - curvature @ move)
        cost = float(move @ curvature @ move / 2 - slope @ move)
        if (model + move)[[D1, D2]].min() >= 0 and cost < least:
            best, least = move, cost
    return best


def _improved(now: Solution, free: Array) -> tuple[Solution, float]:
    """One step of Gauss and Newton, and the share of the squares that it has saved."""
    pieces, linear, good = now.pieces, now.linear(), now.is_good
    move = bounded_move(now.model, free, linear.curvatures[good].sum(0), linear.slopes[good].sum(0))
    caps = 2 * now.kept.sum(axis=1) * now.worst_rms**2
    before = np.minimum(_squares(now.residuals, now.kept), caps).sum()
    # A piece that is lost may find its way from where the one before it ends.
    handed_on = np.roll(np.where(pieces.to_next[:, None] > 0, now.states[:, -1], np.nan), 1, 0)
    handed_on = np.where(np.isnan(handed_on), now.starts, handed_on)
    for share in (1, 0.4, 0.1, 0.01, 0):
        model = now.model + share * move
        if not is_physical(model):
            continue
        led = now.starts + share * linear.responses @ move
        choices = np.array([led + linear.own_moves, led + 0.3 * linear.own_moves, led, handed_on])
        states = [pieces.follow(model, each) for each in choices]
        squares = np.array([_squares(pieces.residuals(model, each), now.kept) for each in states])
        best = squares.argmin(axis=0), np.arange(len(led))
        after = np.minimum(squares[best], caps).sum()
        if after <= before:
            rescued = (squares[best] < 0.5 * _squares(now.residuals, now.kept))[~good].any()
            found = replace(now, model=model, starts=choices[best], states=np.array(states)[best])
            return found, 1 if rescued else 1 - after / (before + 1e-300)
    return now, 0


def _without_stray_frames(now: Solution) -> Solution:
    size = np.linalg.norm(now.residuals, axis=2)
    own = np.nanmedian(np.where(now.pieces.filled, size, np.nan), axis=1, keepdims=True)
    limit = np.maximum(6 * np.maximum(own, np.median(own)), 0.02 * now.pieces.record.spread)
    return replace(now, kept=now.pieces.filled & (size <= limit))


def refine(now: Solution, free: Array, finely: bool, on_step: OnStep) -> Solution:
    """Until a step gains nothing that the noise would not hide."""
    enough = 0.05 / now.kept.sum() if finely else 0.01
    for _ in range(25):
        before = now.kept
        now, gain = _improved(now, free)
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
        starts[i] = [*(pieces.angles[i, 0] - model[ZEROS]), *speed]
    starts[:, :2] = wrapped(starts[:, :2])
    return Solution(pieces, model, starts, pieces.follow(model, starts), pieces.filled, pace)


def usual_piece(record: Record, guess: Guess) -> float:
    """About three quarters of a swing, or less if that gives fewer than a dozen pieces."""
    swing = min(1.5 * np.pi / mode_frequencies(guess.model)[0], 5 / guess.pace)
    seconds = max(min(swing, record.time.size * record.step / 12), 8 * record.step)
    return float(f"{seconds:.2g}")


def shoot(record: Record, guess: Guess, length: float, on_step: OnStep) -> Solution:
    """Short pieces forgive a rough guess, so it begins with those and doubles their length."""
    if not is_physical(guess.model):
        raise Unusable("no double pendulum moves like this")
    shortest = max(2 / guess.pace, (LEAST_IN_PIECE + 1) * record.step)
    model, at_samples = guess.model, guess.states - np.pad(guess.model[ZEROS], (0, 2))
    for halvings in range(max(round(np.log2(length / shortest)), 0), -1, -1):
        pieces = Pieces(record, length / 2**halvings)
        first = _begin(pieces, model, at_samples, guess.pace)
        found = refine(first, np.eye(8), halvings == 0, on_step)
        model = found.model
        good = pieces.filled & found.is_good[:, None]
        at_samples[pieces.samples[good]] = found.states[:, :-1][good]
    return found


def best_shot(record: Record, guess: Guess, length: float, on_step: OnStep) -> Solution:
    """Noise makes the regression underrate the coupling, so a doubtful fit tries stronger ones."""
    best = shoot(record, guess, length, on_step)
    for share in (0.3, 0.1):
        if best.is_good.all() and best.rms < 1.3 * guess.noise + 0.01 * record.spread:
            break
        model = guess.model.copy()
        coupling = model[C] ** 2 / model[B]
        stronger = (1 - share * (1 - coupling)) / coupling
        model[[B, P, Q]] /= [stronger, np.sqrt(stronger), stronger**1.5]
        other = shoot(record, replace(guess, model=model), length, on_step)
        if np.mean(np.log(other.piece_rms / best.piece_rms)) > -0.01:
            break
        best = other
    return best


def with_length_known(found: Solution, q_over_c: float, on_step: OnStep) -> tuple[Solution, Array]:
    """Fits again with Q / C fixed. Also gives the directions in which the model is then free."""
    free = np.delete(np.eye(8), Q, axis=1)
    free[Q, C] = q_over_c
    linear, good = found.linear(), found.is_good
    curvature = linear.curvatures[good].sum(0)
    move = (q_over_c * found.model[C] - found.model[Q]) * np.eye(8)[Q]
    eased = move + bounded_move(found.model + move, free, curvature, -curvature @ move)
    move = eased if is_physical(found.model + eased) else move
    model, starts = found.model + move, found.starts + linear.responses @ move
    moved = replace(found, model=model, starts=starts, states=found.pieces.follow(model, starts))
    return refine(moved, free, True, on_step), free
